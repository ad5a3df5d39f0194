// Some vendors describe their requests only by the types of their SDK.
import ts from 'typescript';
import { BYTES, objectSchema, reference, STRING } from './parts.mjs';

const { TypeFlags: Type } = ts;
/** By the name of a type. */
const KNOWN = { Blob: BYTES, Buffer: BYTES, Stream: BYTES, FileData: BYTES, Decimal: STRING, Date: STRING };

export class TypeReader {
  /** What the references in its schemas point to. */
  document = { components: { schemas: {} } };
  #names = new Map();

  constructor(files) {
    this.program = ts.createProgram(files, { strict: true, module: ts.ModuleKind.NodeNext, types: ['node'] });
    this.checker = this.program.getTypeChecker();
  }

  /** The nodes of a file that pass the test, such as `ts.isMethodDeclaration`. */
  find(file, test) {
    const found = [];
    const visit = (node) => void (test(node) ? found.push(node) : node.forEachChild(visit));
    visit(this.program.getSourceFile(file));
    return found;
  }

  /** The schema of the object that a type stands for, with its properties in place. */
  argumentsOf(type) {
    return this.#merged(membersOf([type]).filter(isObject));
  }

  /** The objects of a union become one that takes what any of them takes. That is looser, and far smaller. */
  #schemaOf(types) {
    const members = membersOf(types);
    if (members.some(({ flags }) => flags & (Type.Any | Type.Unknown))) return {};
    const known = members.filter(knownOf);
    const lists = members.filter((type) => !knownOf(type) && this.checker.isArrayLikeType(type));
    const objects = members.filter((type) => isObject(type) && ![...known, ...lists].includes(type));
    const has = (flags) => members.some((type) => partsOf(type).some((part) => part.flags & flags));
    const words = members.filter((type) => type.isStringLiteral()).map(({ value }) => value);
    const choices = new Set([
      ...known.map(knownOf),
      objects.length > 0 && this.#referenceTo(objects),
      lists.length > 0 && {
        type: 'array',
        items: this.#schemaOf(lists.map((list) => list.getNumberIndexType())),
      },
      // Known words are worth listing even where any other text is taken too.
      (has(Type.String) ? words.some(Boolean) : words.length > 0) && { ...STRING, enum: words },
      has(Type.String | Type.TemplateLiteral | Type.BigInt) && STRING,
      has(Type.NumberLike) && { type: 'number' },
      has(Type.BooleanLike) && { type: 'boolean' },
      has(Type.Null) && !words.includes('') && { type: 'null' },
    ]);
    const anyOf = [...choices].filter(Boolean);
    return anyOf.length > 1 ? { anyOf } : (anyOf[0] ?? {});
  }

  #referenceTo(objects) {
    const key = objects
      .map(({ id }) => id)
      .sort()
      .join();
    if (!this.#names.has(key)) {
      const name = `T${this.#names.size}`;
      this.#names.set(key, name);
      this.document.components.schemas[name] = this.#merged(objects);
    }
    return reference(this.#names.get(key));
  }

  #merged(objects) {
    const typeOf = (symbol) => this.checker.getTypeOfSymbol(symbol);
    const symbols = objects.flatMap((type) => type.getProperties());
    const usable = symbols.filter((symbol) => membersOf([typeOf(symbol)]).length > 0);
    const groups = [...Map.groupBy(usable, ({ name }) => name)];
    const isRequired = ({ flags }) => !(flags & ts.SymbolFlags.Optional);
    const values = objects.map((type) => type.getStringIndexType()).filter(Boolean);
    const others = membersOf(values).length > 0 && { additionalProperties: this.#schemaOf(values) };
    return {
      ...objectSchema(
        Object.fromEntries(groups.map(([name, group]) => [name, this.#schemaOf(group.map(typeOf))])),
        groups
          .filter(([, group]) => group.filter(isRequired).length === objects.length)
          .map(([name]) => name),
      ),
      ...others,
    };
  }
}

function membersOf(types) {
  const members = types.flatMap((type) => (type.isUnion() ? type.types : [type]));
  return [...new Set(members)].filter(({ flags }) => !(flags & (Type.Undefined | Type.Never)));
}

const partsOf = (type) => (type.isIntersection() ? type.types : [type]);
const isObject = (type) => partsOf(type).every(({ flags }) => flags & (Type.Object | Type.NonPrimitive));

function knownOf({ aliasSymbol, symbol }) {
  const name = (aliasSymbol ?? symbol)?.name;
  return Object.hasOwn(KNOWN, name) ? KNOWN[name] : undefined;
}
