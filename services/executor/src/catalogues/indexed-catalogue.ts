import {
  type About,
  type Catalogue,
  type ListKind,
  listKinds,
  type UpstreamProtocol,
} from '#contracts/catalogue';
import { digestJson, type JsonObject } from '#contracts/json';
import { Pace } from '#contracts/large-json/pace';
import { hasExtension, takesTaskCalls, TASKS_EXTENSION } from '#contracts/mcp/extensions';
import { implementation, LATEST_LEGACY_REVISION } from '#contracts/mcp/protocol';
import { exposedName } from '#contracts/names';
import { Item } from './item.js';
import { UriIndex } from './uri-index.js';

/** Parsed JSON can take this many times its bytes. */
const PARSED_FACTOR = 16;

/** What a call needs to know of a catalogue. A call can last long, and must not keep all the definitions in memory. */
export class CatalogueHead {
  readonly protocol: UpstreamProtocol;
  /** Of a 2026 upstream that also has the older era: its head there, and the tools that only one of the two has. */
  readonly legacy?: { head: CatalogueHead; ownTools: Set<string>; missingTools: Set<string> };
  private readonly offers: Record<'resources' | 'prompts' | 'tools' | 'logging' | 'tasks', boolean>;

  constructor(
    readonly label: string,
    { dialect, capabilities }: Pick<About, 'dialect' | 'capabilities'>,
    hasTasks = dialect.transport === 'stateless'
      ? hasExtension(capabilities, TASKS_EXTENSION)
      : takesTaskCalls(capabilities),
  ) {
    const has = (name: string): boolean => capabilities[name] !== undefined;
    this.protocol = dialect;
    this.offers = {
      resources: has('resources'),
      prompts: has('prompts'),
      tools: has('tools'),
      logging: has('logging'),
      tasks: hasTasks,
    };
    const { legacy } = dialect;
    this.legacy = legacy && {
      head: new CatalogueHead(label, { dialect: legacy.protocol, capabilities }, legacy.hasTasks),
      ownTools: new Set(legacy.ownTools),
      missingTools: new Set(legacy.missingTools),
    };
  }

  has(capability: keyof CatalogueHead['offers']): boolean {
    return this.offers[capability];
  }
}

type Index = Record<ListKind, Map<string, Item>>;

/** A connection's catalogue, indexed for look-ups. It never changes: a newer catalogue takes its place. */
export class IndexedCatalogue {
  readonly head: CatalogueHead;
  /** By the upstream's own name or URI. */
  readonly items = {} as Index;
  /** By the name on /mcp. */
  readonly exposed: Pick<Index, 'tools' | 'prompts'>;
  /** The tools to which a shape has given a name, by that. */
  readonly renamed: Map<string, Item>;
  readonly uris: UriIndex;
  /** Whether any of its tools belongs to an MCP App. */
  readonly hasApp: boolean;
  /** The bytes of each list's definitions. */
  readonly listBytes = {} as Record<ListKind, number>;
  /** About how much memory it takes. */
  readonly size: number;

  constructor(
    readonly label: string,
    readonly about: About,
    items: Partial<Record<ListKind, Item[]>>,
    readonly digest: string,
    /** Set if shapes have made it from another. */
    readonly unshaped?: IndexedCatalogue,
  ) {
    this.head = new CatalogueHead(label, about);
    const { dialect, serverInfo, capabilities, instructions = '' } = about;
    this.size =
      PARSED_FACTOR * JSON.stringify([dialect.legacy, serverInfo, capabilities]).length +
      2 * instructions.length;
    for (const kind of listKinds) {
      const some = items[kind] ?? [];
      this.items[kind] = new Map(some.map((item) => [item.target.name, item]));
      this.listBytes[kind] = some.reduce((sum, { bytes }) => sum + bytes.length, 0);
      this.size += some.reduce((sum, { size }) => sum + size, 0);
    }
    const expose = (some: Item[] = []): Map<string, Item> =>
      new Map(some.map((item) => [item.exposedName, item]));
    this.exposed = { tools: expose(items.tools), prompts: expose(items.prompts) };
    this.renamed = new Map(
      (items.tools ?? []).filter(({ shaping }) => shaping?.name).map((item) => [item.shaping!.name!, item]),
    );
    const apps = (items.tools ?? []).flatMap(({ app }) => app ?? []);
    this.hasApp = apps.length > 0;
    // A server need not list the pages of its apps.
    const uris = [...this.items.resources.keys(), ...apps.flatMap(({ page }) => page ?? [])];
    this.uris = new UriIndex(uris, this.items.resourceTemplates.keys());
  }
}

/** It keeps nothing of the catalogue's memory, and takes over the items that are unchanged since `previous`. */
export async function indexCatalogue(
  label: string,
  catalogue: Catalogue,
  digest: string,
  previous?: IndexedCatalogue,
): Promise<IndexedCatalogue> {
  const pace = new Pace();
  const changeIds = new Map(catalogue.changes.map(({ name, id }) => [name, id]));
  const items: Partial<Record<ListKind, Item[]>> = {};
  for (const kind of listKinds) {
    const known = previous?.label === label ? previous.items[kind] : undefined;
    items[kind] = await pace.map(catalogue[kind], (definition) => {
      const changeId = kind === 'tools' ? changeIds.get(definition.name) : undefined;
      const same = known?.get(definition.name);
      if (same && same.changeId === changeId && same.bytes.equals(definition.bytes)) return same;
      const name = kind === 'tools' || kind === 'prompts' ? exposedName(label, definition.name) : '';
      return new Item(kind, definition, name, changeId);
    });
  }
  const { dialect, serverInfo, capabilities, instructions } = catalogue;
  return new IndexedCatalogue(label, { dialect, serverInfo, capabilities, instructions }, items, digest);
}

/** Of tools that Toolgate itself defines. */
export function ownCatalogue(
  label: string,
  name: string,
  definitions: (JsonObject & { name: string })[],
): IndexedCatalogue {
  const about: About = {
    dialect: { transport: 'stateless', revision: LATEST_LEGACY_REVISION, stateful: false },
    serverInfo: { name, version: implementation.version },
    capabilities: { tools: {} },
  };
  const tools = definitions.map(
    (tool) =>
      new Item(
        'tools',
        { name: tool.name, bytes: Buffer.from(JSON.stringify(tool)) },
        exposedName(label, tool.name),
      ),
  );
  return new IndexedCatalogue(label, about, { tools }, digestJson(definitions));
}
