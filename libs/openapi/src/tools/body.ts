import { isObject, type JsonObject, objectOf } from '#contracts/json';
import { writeJson } from '#contracts/json-text';
import type { OperationBody } from '#contracts/providers/operation';
import { badArgument, BODY } from './arguments.js';
import { FILE_HINT, fileOf, standsForBytes } from './bytes.js';
import { checkShape } from './check-shape.js';
import { isFileField, multipartOf } from './multipart.js';
import { itemsOf, membersOf, pairsOf, readable, textOf } from './styles.js';

type Kind = 'json' | 'form' | 'multipart' | 'bytes' | 'text';

/** The schema of the argument `body`. What Toolgate cannot write from fields, such as XML, is given as text. */
export function bodySchemaOf(body: OperationBody): JsonObject {
  const { schema, type } = body;
  const kind = kindOf(body);
  const described = (base: JsonObject, hint?: string): JsonObject =>
    withHint({ ...base, description: body.description ?? schema.description }, hint);
  if (kind === 'bytes') return described({ type: 'string', contentEncoding: 'base64' }, `${type}, in base64`);
  if (kind === 'text')
    return described(schema.type === 'string' ? schema : { type: 'string' }, `Sent as ${type}`);
  if (kind !== 'multipart' || !isObject(schema.properties)) return described(schema);
  const fields = Object.entries(schema.properties).map(([name, field]) => [
    name,
    isObject(field) && isFileField(field) ? withHint(field, FILE_HINT) : field,
  ]);
  return described({ ...schema, properties: Object.fromEntries(fields) });
}

export function contentOf(body: OperationBody, value: unknown): { type: string; bytes: Buffer } {
  const kind = kindOf(body);
  const typeOr = (other: string): string => (body.type.includes('*') ? other : body.type);
  checkShape(BODY, value, bodySchemaOf(body), kind === 'form' || kind === 'multipart');
  if (kind === 'json') return { type: typeOr('application/json'), bytes: Buffer.concat(writeJson(value)) };
  if (kind === 'text')
    return { type: typeOr('text/plain'), bytes: Buffer.from(readable(BODY, value) as string) };
  if (kind === 'bytes') {
    const { type = 'application/octet-stream', bytes } = fileOf(BODY, value);
    return { type: typeOr(type), bytes };
  }
  if (!isObject(readable(BODY, value))) throw badArgument(BODY, 'must be an object');
  if (kind === 'multipart') return multipartOf(body, objectOf(value));
  return { type: body.type, bytes: Buffer.from(formOf(body, objectOf(value))) };
}

function withHint({ description: own, ...schema }: JsonObject, hint?: string): JsonObject {
  const description = [own, hint].filter((text) => typeof text === 'string').join('\n');
  return description ? { ...schema, description } : schema;
}

export function kindOf({ type, schema }: OperationBody): Kind {
  const isString = schema.type === 'string';
  if (/^application\/x-www-form-urlencoded/i.test(type) && !isString) return 'form';
  if (/^multipart\//i.test(type) && !isString) return 'multipart';
  if (/^[^;]*[/+]json *(;|$)/i.test(type)) return schema.format === 'binary' ? 'bytes' : 'json';
  if (standsForBytes(schema)) return 'bytes';
  return type.includes('*') && !isString ? 'json' : 'text';
}

function formOf({ schema, encoding = {} }: OperationBody, fields: JsonObject): string {
  const declared = Object.keys(objectOf(schema.properties));
  const encode = (text: string): string => new URLSearchParams({ '': text }).toString().slice(1);
  const pairs = membersOf(fields).flatMap(([name, value]) => {
    const { type, style, explode } = Object.hasOwn(encoding, name) ? encoding[name]! : {};
    if (style !== undefined || explode !== undefined)
      return pairsOf({ key: `${BODY}.${name}`, name, value, style, explode }, declared, encode);
    // Without a style a field goes by its media type, which for an object is JSON.
    const items = type?.includes('json') ? [value] : itemsOf(value);
    return items.map((item) => [encode(name), encode(textOf(item))]);
  });
  return pairs.map((pair) => pair.join('=')).join('&');
}
