import { isObject, type JsonObject, objectOf } from '#contracts/json';
import type { References } from './references.js';
import { textsOf } from './text.js';

const TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'];
const BYTES_TYPE = /^(application\/(octet-stream|pdf|zip)|image\/|audio\/|video\/)/;
const KEYWORDS = [
  ...['description', 'default', 'enum', 'format', 'pattern', 'readOnly', 'uniqueItems', 'multipleOf'],
  ...['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'],
  ...['minLength', 'maxLength', 'minItems', 'maxItems'],
];

/** One level of a schema of any dialect, with its `$ref` followed and its `allOf` merged. Its parts are still as given. */
export interface FlatSchema {
  /** Missing if any will do. */
  types?: string[];
  keywords: JsonObject;
  properties: Map<string, unknown>;
  required: Set<string>;
  additional?: unknown;
  items?: unknown;
  /** Of `anyOf`, or of `oneOf`: once a schema has been cut, a value may fit more than one. */
  choices?: unknown[];
}

const ANYTHING: FlatSchema = { keywords: {}, properties: new Map(), required: new Set() };

/** Flattens each schema once, however often it is referred to. */
export class FlatSchemas {
  private readonly known = new WeakMap<object, FlatSchema>();

  constructor(private readonly references: References) {}

  of(schema: unknown): FlatSchema {
    if (!isObject(schema)) return ANYTHING;
    const known = this.known.get(schema);
    if (known) return known;
    // A schema that is a part of its own `allOf` adds nothing there.
    this.known.set(schema, ANYTHING);
    try {
      const flat = this.flatten(schema);
      this.known.set(schema, flat);
      return flat;
    } catch (error) {
      this.known.delete(schema);
      throw error;
    }
  }

  private flatten(schema: JsonObject): FlatSchema {
    const own = ownPartOf(schema);
    const parts = [
      ...(typeof schema.$ref === 'string' ? [this.references.target(schema.$ref)] : []),
      ...(Array.isArray(schema.allOf) ? (schema.allOf as unknown[]) : []),
      ...(own.choices?.length === 1 ? own.choices : []),
    ];
    if (own.choices?.length === 1) own.choices = undefined;
    const flat = parts.reduce<FlatSchema>((sum, part) => merged(sum, this.of(part)), own);
    if (schema.nullable !== true && schema['x-nullable'] !== true) return flat;
    const { enum: values } = flat.keywords;
    return {
      ...flat,
      types: flat.types && [...new Set([...flat.types, 'null'])],
      keywords: Array.isArray(values) ? { ...flat.keywords, enum: [...values, null] } : flat.keywords,
      choices: flat.choices && [...flat.choices, { type: 'null' }],
    };
  }
}

function ownPartOf(schema: JsonObject): FlatSchema {
  const keywords = Object.fromEntries(
    KEYWORDS.filter((key) => key in schema).map((key) => [key, schema[key]]),
  );
  if ('const' in schema) keywords.enum = [schema.const];
  for (const [flag, bound] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ] as const)
    if (schema[flag] === true) Object.assign(keywords, { [flag]: schema[bound], [bound]: undefined });

  const { type, contentEncoding, contentMediaType, items, patternProperties, additionalProperties } = schema;
  const named = textsOf([type].flat()).map((each) => each.toLowerCase().replace(/^file$/, 'string'));
  if (contentEncoding === 'base64' || schema.format === 'byte') keywords.format = 'base64';
  else if (type === 'file' || (typeof contentMediaType === 'string' && BYTES_TYPE.test(contentMediaType)))
    keywords.format = 'binary';
  const implied = isObject(schema.properties)
    ? 'object'
    : items
      ? 'array'
      : keywords.format === 'binary' && 'string';
  const choices = [schema.anyOf, schema.oneOf].find((list) => Array.isArray(list) && list.length > 0);
  const isKnown = named.length > 0 && named.every((each) => TYPES.includes(each));
  return {
    types: isKnown ? [...new Set(named)] : implied ? [implied] : undefined,
    keywords,
    properties: new Map(Object.entries(objectOf(schema.properties))),
    required: new Set(textsOf(schema.required)),
    // Each of these speaks only of what its dropped companion leaves over.
    additional: patternProperties ? undefined : additionalProperties,
    items: schema.prefixItems ? undefined : items,
    choices: choices as unknown[] | undefined,
  };
}

/** Where the two differ, the first wins, which can only be looser than both together. */
function merged(first: FlatSchema, second: FlatSchema): FlatSchema {
  const both = (one: unknown, other: unknown): unknown =>
    one && other && one !== other ? { allOf: [other, one] } : (one ?? other);
  const properties = new Map(second.properties);
  for (const [name, schema] of first.properties) properties.set(name, both(schema, properties.get(name)));
  const common = commonTypes(first.types, second.types);
  const values = [first, second].map(({ keywords }) => keywords.enum).filter(Array.isArray);
  return {
    types: common?.length === 0 ? first.types : common,
    keywords: {
      ...second.keywords,
      ...first.keywords,
      ...(values.length === 2 && { enum: [...new Set(values[0]).intersection(new Set(values[1]))] }),
    },
    properties,
    required: first.required.union(second.required),
    additional: first.additional ?? second.additional,
    items: both(first.items, second.items),
    choices: first.choices ?? second.choices,
  };
}

export function commonTypes(one?: string[], other?: string[]): string[] | undefined {
  if (!one || !other) return one ?? other;
  const fits = (type: string, types: string[]): boolean =>
    types.includes(type) || (type === 'integer' && types.includes('number'));
  return [...new Set([...one, ...other])].filter((type) => fits(type, one) && fits(type, other));
}
