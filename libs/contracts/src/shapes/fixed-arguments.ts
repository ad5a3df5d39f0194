import { ToolgateError } from '../errors.js';
import { foldName, readingsOf } from '../json-names.js';
import { JsonText } from '../json-text.js';
import { isObject, type JsonObject, objectOf, parseJson, sortedJson } from '../json.js';
import type { ConnectionKind } from '../state.js';
import type { ToolShape } from '../tool-shape.js';

const PLAIN = /^[a-z0-9]*$/i;
/** What a reader may skip: invisible characters, and the brackets before a name. */
const SKIPPED = /^[[\]\s]+|\p{Default_Ignorable_Code_Point}/gu;

const compatible = (name: string): string => name.normalize('NFKC').replace(SKIPPED, '');

/** Names, in every spelling that a lenient reader could take for one of them. */
export class Spellings {
  private readonly folded: Set<string>;

  constructor(names: string[]) {
    this.folded = new Set(names.flatMap((name) => [foldName(name), foldName(compatible(name))]));
  }

  has(name: string): boolean {
    if (PLAIN.test(name)) return this.folded.has(foldName(name));
    // A JavaScript server that merges the object takes over whatever is under "__proto__".
    if (name === '__proto__') return true;
    const plain = compatible(name);
    // ASP.NET and MongoDB read "owner.id" as a field of "owner".
    const [parent = ''] = plain.split('.', 1);
    return [name, plain, parent].flatMap(readingsOf).some((reading) => this.folded.has(reading));
  }
}

const known = new WeakMap<ToolShape, FixedArguments>();

/** The arguments of a tool that its caller cannot choose, or such fields of one object among them. */
export class FixedArguments {
  /** The objects in which only some fields are fixed. */
  readonly merged = new Map<string, FixedArguments>();
  private readonly spellings: Spellings;

  private constructor(
    readonly values: JsonObject,
    merges: (name: string) => boolean,
  ) {
    this.spellings = new Spellings(Object.keys(values));
    for (const [name, value] of Object.entries(values)) {
      if (merges(name) && isObject(value) && Object.keys(value).length > 0)
        this.merged.set(name, new FixedArguments(value, () => true));
    }
  }

  /** A value is fixed whole. Only within an operation's `body` do objects merge with the caller's. */
  static of(values: JsonObject, kind: ConnectionKind): FixedArguments {
    return new FixedArguments(values, (name) => kind === 'account' && name === 'body');
  }

  static ofShape(shape: ToolShape | undefined, kind: ConnectionKind): FixedArguments | undefined {
    if (!shape?.fixedArguments) return undefined;
    if (!known.has(shape)) known.set(shape, this.of(objectOf(parseJson(shape.fixedArguments)), kind));
    return known.get(shape);
  }

  /** Whether the caller has no say under this name. */
  withholds(name: string): boolean {
    return !this.merged.has(name) && this.spellings.has(name);
  }

  /** The caller's arguments with the fixed ones, and without any other spelling of those. It is `given` itself if that is so already. */
  putInto(given: JsonObject): JsonObject {
    if (this.faultIn(given) === undefined) return given;
    const free = Object.entries(given).filter(([name]) => !this.spellings.has(name));
    const fixed = Object.entries(this.values).map(([name, value]): [string, unknown] => {
      const fields = this.merged.get(name);
      const part = given[name];
      if (fields && part instanceof JsonText && part.isObject)
        throw new ToolgateError(
          'request_too_large',
          `"${name}" has fixed fields, and too many values to add them.`,
        );
      // A copy, since every call of the tool gets these.
      return [name, fields ? fields.putInto(objectOf(part)) : parseJson(JSON.stringify(value))];
    });
    return Object.fromEntries([...free, ...fixed]);
  }

  /** The path of a fixed argument that is missing, has another value, or comes in another spelling too. */
  faultIn(given: JsonObject): string | undefined {
    for (const [name, value] of Object.entries(this.values)) {
      const [fields, part] = [this.merged.get(name), given[name]];
      if (!Object.hasOwn(given, name) || part instanceof JsonText) return name;
      const inner = fields?.faultIn(objectOf(part));
      if (inner !== undefined) return `${name}.${inner}`;
      if (!fields && (part === undefined || sortedJson(part) !== sortedJson(value))) return name;
    }
    return Object.keys(given).find((name) => !Object.hasOwn(this.values, name) && this.spellings.has(name));
  }
}
