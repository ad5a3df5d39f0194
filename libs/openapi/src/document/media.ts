import { type JsonObject, objectOf } from '#contracts/json';
import type { OperationBody } from '#contracts/providers/operation';
import { BadOperation } from './faults.js';
import type { FlatSchemas } from './flat-schema.js';
import type { ApiOperation } from './operations.js';
import { serializationOf } from './parameters.js';
import type { References } from './references.js';
import { textsOf } from './text.js';

/** With its schema and description still as the document has them. */
export type GivenBody = Omit<OperationBody, 'schema' | 'description'> & {
  schema: unknown;
  description?: unknown;
};

const [JSON_TYPE, FORM, MULTIPART] = [
  'application/json',
  'application/x-www-form-urlencoded',
  'multipart/form-data',
];
const BYTES = 'application/octet-stream';
const MEDIA_TYPE = /^(?=.{1,200}$)[\w.+*-]+\/[\w.+*-]+( ?;[ -~]*)?$/;
const IS_JSON = /^[^;]*[/+]json *(;|$)/i;
const IS_FORM = /^(application\/x-www-form-urlencoded|multipart\/form-data)/i;
const IS_TEXT = /^text\/|[/+-](xml|yaml|ndjson|jsonl|graphql|sql|jwt)\b/i;
/** Kubernetes offers JSON Patch first, with the schema of a merge patch. */
const PREFERRED = [
  /^application\/json *(;|$)/i,
  /^application\/merge-patch\+json/i,
  IS_JSON,
  /^(\*|application)\/\*/,
  /^application\/x-www-form-urlencoded/i,
  /^multipart\/form-data/i,
  /./,
];

function preferredOf(types: string[]): string | undefined {
  const valid = types.filter((type) => MEDIA_TYPE.test(type));
  return PREFERRED.map((pattern) => valid.find((type) => pattern.test(type))).find(Boolean);
}

/** Swagger 2's body and form parameters, as OpenAPI 3 would have them. */
export function swaggerBodyOf(declared: JsonObject[], consumes: unknown): JsonObject | undefined {
  const types = textsOf(consumes);
  const body = declared.find((each) => each.in === 'body');
  if (body) return { ...body, content: { [preferredOf(types) ?? JSON_TYPE]: { schema: body.schema } } };
  const fields = declared.filter((each) => each.in === 'formData');
  if (fields.length === 0) return undefined;
  const byName = (valueOf: (field: JsonObject) => unknown): JsonObject =>
    Object.fromEntries(fields.map((field) => [field.name as string, valueOf(field)]));
  const required = fields.filter((field) => field.required === true).map(({ name }) => name);
  const offers = (type: string): boolean => types.some((each) => each.startsWith(type));
  const hasFile = fields.some(({ type, items }) => type === 'file' || objectOf(items).type === 'file');
  const media = {
    schema: { type: 'object', properties: byName((field) => field), required },
    encoding: byName((field) => serializationOf(field, 'query')),
  };
  const type = hasFile || (offers(MULTIPART) && !offers(FORM)) ? MULTIPART : FORM;
  return { required: required.length > 0, content: { [type]: media } };
}

export function bodyOf(method: string, given: JsonObject, schemas: FlatSchemas): GivenBody | undefined {
  const content = objectOf(given.content);
  const offered = preferredOf(Object.keys(content));
  if (!offered) return undefined;
  if (method === 'GET' || method === 'HEAD') {
    if (given.required === true) throw new BadOperation(`it needs a body, which a ${method} cannot have`);
    return undefined;
  }
  const { schema, encoding } = objectOf(content[offered]);
  const { keywords, types } = schemas.of(schema);
  const isBytes = keywords.format === 'binary';
  // Spring writes "*/*" for what takes JSON.
  const isJsonRange = !isBytes && /^(\*|application)\/\*/.test(offered);
  const type = isJsonRange
    ? JSON_TYPE
    : offered.replace(/^text\/\*.*/, 'text/plain').replace(/^[^;]*\*.*/, BYTES);
  const common = { type, ...(given.required === true && { required: true }), description: given.description };
  if (IS_JSON.test(type)) return { ...common, schema };
  if (IS_FORM.test(type) && !types?.includes('string'))
    return { ...common, schema: { allOf: [{ type: 'object' }, schema] }, ...encodingOf(objectOf(encoding)) };
  // Toolgate writes no other format, so the caller gives the whole text or its bytes.
  const isText = !isBytes && (IS_TEXT.test(type) || types?.includes('string'));
  const whole = {
    type: 'string',
    description: `The whole body, as ${type}.`,
    ...(!isText && { format: 'binary' }),
  };
  return { ...common, schema: isText && types?.includes('string') ? schema : whole };
}

function encodingOf(given: JsonObject): Pick<OperationBody, 'encoding'> {
  const entries = Object.entries(given).flatMap(([name, each]) => {
    const { contentType } = objectOf(each);
    const types = typeof contentType === 'string' ? contentType.split(/ *, */) : [];
    const type = types.find((one) => MEDIA_TYPE.test(one) && !one.includes('*'));
    // Swagger 2's fields come here already translated.
    const serialization =
      objectOf(each).style === 'tabDelimited' ? each : serializationOf(objectOf(each), 'query');
    const encoding = { ...objectOf(serialization), ...(type && { type }) };
    return Object.keys(encoding).length > 0 && name && name !== '__proto__'
      ? [[name, encoding] as const]
      : [];
  });
  return entries.length > 0 ? { encoding: Object.fromEntries(entries) } : {};
}

/** The media type of a successful answer. A fault in the answers costs no operation, since nothing else of them is used. */
export function acceptOf(
  { definition }: ApiOperation,
  produces: unknown,
  references: References,
): string | undefined {
  const offered = Object.entries(objectOf(definition.responses))
    .filter(([status]) => status.startsWith('2'))
    .flatMap(([, response]) => {
      try {
        return Object.keys(objectOf(references.follow(response).content));
      } catch {
        return [];
      }
    });
  return preferredOf([...offered, ...textsOf(produces)].filter((type) => !type.includes('*')));
}
