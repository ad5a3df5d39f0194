import { isObject } from '#contracts/json';

/** The part of OpenAPI 3.0's schema language that zod writes. */
export interface JsonSchema {
  type?: string;
  format?: string;
  enum?: unknown[];
  nullable?: boolean;
  default?: unknown;
  description?: string;
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: boolean | JsonSchema;
  oneOf?: JsonSchema[];
}

export type ScalarName = 'String' | 'Int' | 'Float' | 'Boolean' | 'ID' | 'DateTime' | 'JSON';

/** What GraphQL can say of a value. Lengths, patterns and the like are left to REST's validation. */
export type Shape =
  | { kind: 'scalar'; name: ScalarName }
  | { kind: 'enum'; values: string[] }
  | { kind: 'list'; item: Slot }
  | { kind: 'map'; entry: ObjectShape }
  | ObjectShape;

export interface ObjectShape {
  kind: 'object';
  fields: Record<string, Slot>;
  /** It may have fields that the schema does not name. */
  isOpen?: boolean;
}

export interface Slot {
  shape: Shape;
  isOptional: boolean;
  description?: string;
}

const FIELD_NAME = /^[a-z]\w*$/i;
const ENUM_VALUE = /^[a-z][\w-]*$/i;
/** An audit chain can outgrow GraphQL's 32-bit Int. A Float holds its places and its length exactly. */
const LARGE_INTEGER = /sequence|^records$/i;

const scalar = (name: ScalarName): Shape => ({ kind: 'scalar', name });
const sentences = (...parts: (string | false | undefined)[]): string | undefined =>
  parts.filter(Boolean).join('. ') || undefined;

export function enumValueName(value: string): string {
  return value.toUpperCase().replaceAll('-', '_');
}

/** Equal for two shapes exactly if one named type can stand for both. */
export function fingerprintOf(shape: Shape): string {
  return JSON.stringify(shape, (key, value: unknown) =>
    key === 'description' && !isObject(value) ? undefined : value,
  );
}

export function slotOf(schema: JsonSchema, isRequired = true, name = ''): Slot {
  const shape = shapeOf(schema, name);
  const takesNull = schema.nullable === true || !(schema.type ?? schema.oneOf);
  // Values such as "24h" cannot be those of an enum.
  const choices = shape.kind === 'scalar' && schema.enum && `One of ${JSON.stringify(schema.enum)}`;
  return { shape, isOptional: !isRequired || takesNull, description: sentences(schema.description, choices) };
}

function shapeOf(schema: JsonSchema, name: string): Shape {
  if (schema.oneOf?.every(({ properties }) => properties)) return merged(schema.oneOf);
  switch (schema.type) {
    case 'string':
      if (schema.enum?.every((value) => ENUM_VALUE.test(String(value))))
        return { kind: 'enum', values: (schema.enum as string[]).toSorted() };
      return scalar(schema.format === 'uuid' ? 'ID' : schema.format === 'date-time' ? 'DateTime' : 'String');
    case 'integer':
      return scalar(LARGE_INTEGER.test(name) ? 'Float' : 'Int');
    case 'number':
      return scalar('Float');
    case 'boolean':
      return scalar('Boolean');
    case 'array':
      return { kind: 'list', item: slotOf(schema.items ?? {}) };
    case 'object':
      // An endpoint's operation is mostly JSON Schema, and as a type would make a whole provider cost too much.
      return name === 'operation' ? scalar('JSON') : objectShapeOf(schema);
    default:
      return scalar('JSON');
  }
}

function objectShapeOf({ properties = {}, required = [], additionalProperties }: JsonSchema): Shape {
  const names = Object.keys(properties);
  const others = typeof additionalProperties === 'object' ? additionalProperties : undefined;
  if (names.length > 0 && names.every((name) => FIELD_NAME.test(name))) {
    const fields = names.map(
      (name) => [name, slotOf(properties[name]!, required.includes(name), name)] as const,
    );
    return { kind: 'object', fields: Object.fromEntries(fields), isOpen: others && true };
  }
  if (!others?.type) return scalar('JSON');
  // GraphQL has no maps, so one is a list of its entries.
  const fields = { key: slotOf({ type: 'string' }), value: slotOf(others) };
  return { kind: 'map', entry: { kind: 'object', fields } };
}

/** GraphQL has no input unions. One object with the fields of all variants is written just as REST's JSON is. */
function merged(variants: JsonSchema[]): Shape {
  const tagOf = (variant: JsonSchema, name: string): string[] =>
    (variant.properties![name]?.enum ?? []) as string[];
  const names = [...new Set(variants.flatMap(({ properties }) => Object.keys(properties!)))];
  const tag = names.find((name) => variants.every((variant) => tagOf(variant, name).length === 1));
  if (!tag) return scalar('JSON');

  const properties = names.map((name): [string, JsonSchema] => {
    const having = variants.filter((variant) => name in variant.properties!);
    const schemas = having.map((variant) => variant.properties![name]!);
    const tags = having.flatMap((variant) => tagOf(variant, tag));
    if (name === tag) return [name, { type: 'string', enum: tags }];
    const only = having.length < variants.length && `With ${tag} ${tags.map(enumValueName).join(' or ')}`;
    const description = sentences(only, schemas[0]!.description);
    const nullable = schemas.some((schema) => schema.nullable);
    const isAlike = new Set(schemas.map((schema) => fingerprintOf(shapeOf(schema, name)))).size === 1;
    return [name, { ...(isAlike && schemas[0]), nullable, description }];
  });
  return objectShapeOf({
    properties: Object.fromEntries(properties),
    required: names.filter((name) => variants.every(({ required }) => required?.includes(name))),
  });
}
