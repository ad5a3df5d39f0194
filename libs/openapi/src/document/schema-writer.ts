import { isObject, type JsonObject } from '#contracts/json';
import { commonTypes, type FlatSchema, type FlatSchemas } from './flat-schema.js';
import { proseOf } from './text.js';
import { constraintsOf, enumOf } from './value-keywords.js';

/** How much of a schema is written. */
export interface Detail {
  /** Levels of named properties. */
  depth: number;
  /** The length of the description of an argument or of a body's own field. */
  prose: number;
  /** The same for what lies deeper. */
  nestedProse: number;
  enumValues: number;
  /** Only names, types and what is required. */
  isBare?: boolean;
}

/** Lists and choices do not count as depth, so each level may have this many. */
const NESTING_PER_LEVEL = 2;
/** Some clients take a field called `$ref` for a reference, and objects take `__proto__` for their prototype. */
const UNWRITABLE_NAME = /^(\$ref|__proto__)$|[\p{Cc}\p{Cs}\p{Default_Ignorable_Code_Point}]|^.{201}/su;
/** These say no more than the type. */
const PLAIN_FORMAT = /^(u?int\d*|integer|long|float|double|number|string|text|boolean|password|binary)$/;

/** Thrown as soon as the limit is passed, so that the work is bounded however far a schema would expand. */
export const TOO_LARGE = new Error('The schemas are too large.');

/** Writes self-contained JSON Schema 2020-12. Whatever it leaves out makes the result looser, never stricter. */
export class SchemaWriter {
  private readonly above: FlatSchema[] = [];

  constructor(
    private readonly schemas: FlatSchemas,
    private readonly detail: Detail,
    private bytesLeft: number,
  ) {}

  /** `choiceOf` is the schema among whose choices this one is. */
  write(given: unknown, level = 0, choiceOf?: FlatSchema): JsonObject {
    const flat = this.schemas.of(given);
    const all = commonTypes(flat.types, choiceOf?.types);
    const types = all?.some(isStructure) ? all.filter((type) => type !== 'null') : all;
    const isCut =
      this.above.length > NESTING_PER_LEVEL * this.detail.depth + 1 ||
      this.above.some((each) => isSame(each, flat));
    const schema = this.valuePartOf(flat, types, level);
    this.spend(JSON.stringify(schema).length);

    this.above.push(flat);
    if (types?.includes('array')) schema.items = isCut ? {} : this.write(flat.items, level);
    if (types?.includes('object') && !isCut && level < this.detail.depth)
      Object.assign(schema, this.objectPartOf(flat, level, choiceOf));
    const anyOf = isCut ? undefined : this.choicesOf({ ...flat, types }, level);
    this.above.pop();

    if (!types)
      return anyOf?.length === 1 ? { ...anyOf[0], ...schema } : { ...schema, ...(anyOf && { anyOf }) };
    const isSingle = types.filter((type) => type !== 'null').length < 2;
    const whole = isSingle ? { ...schema, ...(anyOf && { anyOf }) } : splitByType(schema, types, flat);
    // Gemini refuses a list of types for a list or an object. For a whole argument, null means to leave it out.
    return types.length < all!.length && this.above.length > 0 ? orNull(whole) : whole;
  }

  private valuePartOf({ keywords }: FlatSchema, types: string[] | undefined, level: number): JsonObject {
    const { prose, nestedProse, enumValues, isBare } = this.detail;
    const isBytes = keywords.format === 'binary' && types?.includes('string');
    const values = isBytes || types?.some(isStructure) ? undefined : enumOf(keywords.enum, types, enumValues);
    const description = [
      proseOf(keywords.description, level <= 1 ? prose : nestedProse),
      isBare ? undefined : hintOf(keywords.format),
    ].filter(Boolean);
    return {
      ...(types && { type: types.length === 1 ? types[0] : types }),
      ...(description.length > 0 && { description: description.join(' ') }),
      ...(values && { enum: values }),
      ...(isBytes ? { contentEncoding: 'base64' } : !isBare && constraintsOf(keywords, types)),
    };
  }

  private objectPartOf(flat: FlatSchema, level: number, choiceOf?: FlatSchema): JsonObject {
    const [properties, required]: [JsonObject, string[]] = [{}, []];
    let isWhole = true;
    for (const name of new Set([...flat.properties.keys(), ...flat.required])) {
      const given = flat.properties.get(name);
      if (
        given === false ||
        this.schemas.of(given ?? choiceOf?.properties.get(name)).keywords.readOnly === true
      )
        continue;
      if (UNWRITABLE_NAME.test(name)) {
        isWhole = false;
        continue;
      }
      this.spend(name.length + 4);
      properties[name] = this.write(given, level + 1);
      if (flat.required.has(name)) required.push(name);
    }
    // Authors mean the fields of a schema and those of its choices to add up.
    const isClosed = isWhole && !flat.choices && !choiceOf?.properties.size;
    const others = isObject(flat.additional) && isClosed ? this.write(flat.additional, level + 1) : undefined;
    return {
      ...(Object.keys(properties).length > 0 && { properties }),
      ...(required.length > 0 && { required }),
      ...(flat.additional === false && isClosed && { additionalProperties: false }),
      ...(others && Object.keys(others).length > 0 && { additionalProperties: others }),
    };
  }

  private choicesOf(flat: FlatSchema, level: number): JsonObject[] | undefined {
    const written = (flat.choices ?? [])
      .filter((choice) => commonTypes(this.schemas.of(choice).types, flat.types)?.length !== 0)
      .map((choice) => this.write(choice, level, flat))
      .flatMap((each) => (Object.keys(each).join() === 'anyOf' ? (each.anyOf as JsonObject[]) : [each]));
    const distinct = new Map(written.map((each) => [JSON.stringify(each), each]));
    const saysNothing = distinct.has('{}') || distinct.has(JSON.stringify({ type: flat.types?.join() }));
    return distinct.size === 0 || saysNothing ? undefined : [...distinct.values()];
  }

  private spend(bytes: number): void {
    if ((this.bytesLeft -= bytes) < 0) throw TOO_LARGE;
  }
}

function isStructure(type: string): boolean {
  return type === 'array' || type === 'object';
}

function orNull({ description, ...schema }: JsonObject): JsonObject {
  return { ...(description !== undefined && { description }), anyOf: [schema, { type: 'null' }] };
}

/** A reference has a flat schema of its own, with the very parts of its target. */
function isSame(one: FlatSchema, other: FlatSchema): boolean {
  const partOf = ({ properties, items, choices }: FlatSchema): unknown =>
    properties.values().next().value ?? items ?? choices;
  if (one.properties.size !== other.properties.size || one.choices !== other.choices) return false;
  if (partOf(one) === undefined || partOf(one) !== partOf(other)) return false;
  return [...one.properties].every(([name, schema]) => other.properties.get(name) === schema);
}

/** Ajv refuses a format that was not registered, and Gemini most, so a model is told in words. */
function hintOf(format: unknown): string | undefined {
  if (typeof format !== 'string' || !/^[\w-]{1,30}$/.test(format) || PLAIN_FORMAT.test(format))
    return undefined;
  return `Format: ${format}.`;
}

/** Strict validators take a list of types only to add `null`. */
function splitByType(schema: JsonObject, types: string[], { keywords }: FlatSchema): JsonObject {
  const { description, enum: values, items, properties, required, additionalProperties } = schema;
  const parts: Record<string, JsonObject> = {
    array: { items },
    object: { properties, required, additionalProperties },
  };
  const anyOf = types.map((type) => ({
    type,
    ...(keywords.format !== 'binary' && constraintsOf({ ...schema, default: undefined }, [type])),
    ...parts[type],
  }));
  return JSON.parse(JSON.stringify({ description, enum: values, anyOf })) as JsonObject;
}
