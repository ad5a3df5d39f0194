import { $RefParser } from '@apidevtools/json-schema-ref-parser';
import { isObject, type JsonObject, objectOf } from '#contracts/json';
import { BadOperation } from './faults.js';
import { MAX_DOCUMENT_BYTES, parseDocument } from './parse.js';

/** Fetches an http(s) URL, and says where redirects have led. It must apply the egress guard. */
export type Load = (url: string) => Promise<{ content: string | Uint8Array; url: string }>;

export interface Source {
  /** Where the document came from, after redirects. */
  documentUrl?: string;
  /** Without it, no reference to another document is followed. */
  load?: Load;
}

const MAX_DOCUMENTS = 500;
const LOADS_AT_ONCE = 6;
const MAX_HOPS = 50;
/** The library only looks up pointers in a document that it is handed. It never reads a file or a URL. */
const LOOK_UP_ONLY = { resolve: { external: false, file: false, http: false } };

type LookUp = (fragment: string) => unknown;

class NotLoaded extends BadOperation {
  constructor(readonly url: string) {
    super('it refers to another document');
  }
}

/** Follows `$ref` on demand, so that a broken one harms only what uses it, and nothing is ever expanded or fetched in vain. */
export class References {
  /** A string says why the document could not be had. */
  private readonly others = new Map<string, LookUp | string>();
  private readonly targets = new Map<string, unknown>();
  /** Of the other documents together. */
  loadedBytes = 0;

  static async of(document: JsonObject, source: Source = {}): Promise<References> {
    return new References(await lookUpIn(document), source);
  }

  private constructor(
    private readonly own: LookUp,
    private readonly source: Source,
  ) {}

  /** What a reference points at, which may be a reference again. */
  target(ref: string): unknown {
    if (!this.targets.has(ref)) this.targets.set(ref, this.find(ref));
    return this.targets.get(ref);
  }

  /** A path item, parameter, body or the like. What stands beside `$ref` wins. */
  follow(value: unknown): JsonObject {
    let object = objectOf(value);
    for (let hops = 0; typeof object.$ref === 'string'; hops++) {
      const { $ref, ...beside } = object;
      if (hops === MAX_HOPS) throw broken($ref, 'leads in a circle');
      object = { ...objectOf(this.target($ref)), ...beside };
    }
    return object;
  }

  /** Runs `read` on each item, and again once a document that it lacked has been loaded. */
  async readEach<Item, Value>(items: Item[], read: (item: Item) => Value): Promise<(Value | BadOperation)[]> {
    const results: (Value | BadOperation)[] = [];
    for (let pending = [...items.keys()]; pending.length > 0;) {
      for (const at of pending) results[at] = attempt(() => read(items[at]!));
      pending = pending.filter((at) => results[at] instanceof NotLoaded);
      const urls = new Set(pending.map((at) => (results[at] as NotLoaded).url)).values();
      const lane = async (): Promise<void> => {
        for (const url of urls) this.others.set(url, await this.fetch(url));
      };
      await Promise.all(Array.from({ length: LOADS_AT_ONCE }, lane));
    }
    return results;
  }

  private find(ref: string): unknown {
    const [address = '', fragment = ''] = ref.split(/#(.*)/s);
    const lookUp = address ? this.documentAt(address, ref) : this.own;
    let found: unknown;
    try {
      found = lookUp(fragment);
    } catch {
      // The reason is given below.
    }
    if (!isObject(found) && typeof found !== 'boolean') throw broken(ref, 'leads nowhere');
    if (objectOf(found).$ref === ref) throw broken(ref, 'leads in a circle');
    return found;
  }

  private documentAt(address: string, ref: string): LookUp {
    const { documentUrl, load } = this.source;
    const url = URL.parse(address, documentUrl);
    if (!url) throw broken(ref, 'is in another file. Bundle the document, or import it from its URL');
    if (!/^https?:$/.test(url.protocol)) throw broken(ref, 'is not an http or https URL');
    if (documentUrl && url.href === URL.parse(documentUrl)?.href) return this.own;
    if (!load) throw broken(ref, 'is in another document');
    const other = this.others.get(url.href);
    if (other === undefined) throw new NotLoaded(url.href);
    if (typeof other === 'string') throw broken(ref, `could not be loaded: ${other}`);
    return other;
  }

  private async fetch(url: string): Promise<LookUp | string> {
    const tooLarge = `the documents are larger than ${MAX_DOCUMENT_BYTES} bytes together`;
    if (this.others.size >= MAX_DOCUMENTS) return `at most ${MAX_DOCUMENTS} other documents are read`;
    if (this.loadedBytes > MAX_DOCUMENT_BYTES) return tooLarge;
    this.others.set(url, 'it is being loaded');
    let loaded;
    try {
      loaded = await this.source.load!(url);
    } catch (error) {
      return (error as Error).message.replace(/\.$/, '');
    }
    if ((this.loadedBytes += loaded.content.length) > MAX_DOCUMENT_BYTES) return tooLarge;
    try {
      return await lookUpIn(withAbsoluteReferences(objectOf(parseDocument(loaded.content)), loaded.url));
    } catch {
      // The parser's message would quote what the address answered.
      return 'it is not JSON or YAML';
    }
  }
}

function attempt<Value>(read: () => Value): Value | BadOperation {
  try {
    return read();
  } catch (error) {
    if (error instanceof BadOperation) return error;
    return new BadOperation(error instanceof RangeError ? 'it is nested too deeply' : 'it is malformed');
  }
}

function broken(ref: string, reason: string): BadOperation {
  return new BadOperation(`the $ref "${ref.slice(0, 200)}" ${reason}`);
}

async function lookUpIn(document: JsonObject): Promise<LookUp> {
  const parser = new $RefParser();
  // Without these, "#/components" means the same everywhere, as authors expect even beneath an `$id`.
  const plain = { ...document, openapi: undefined, $schema: undefined, $id: undefined };
  await parser.parse('https://document.invalid/', plain, LOOK_UP_ONLY);
  const schemas = Object.values(objectOf(objectOf(document.components).schemas ?? document.$defs));
  return (fragment) =>
    /^(\/|%2f|$)/i.test(fragment)
      ? parser.$refs.get(`#${fragment}`, LOOK_UP_ONLY)
      : schemas.find((schema) => objectOf(schema).$anchor === fragment);
}

/** A part of another document then means the same wherever it is used. */
function withAbsoluteReferences(document: JsonObject, url: string): JsonObject {
  const all = new Set<object>([document]);
  for (const each of all) {
    if (isObject(each) && typeof each.$ref === 'string')
      each.$ref = URL.parse(each.$ref, url)?.href ?? each.$ref;
    for (const value of Object.values(each)) if (typeof value === 'object' && value) all.add(value as object);
  }
  return document;
}
