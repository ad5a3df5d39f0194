import { createHash } from 'node:crypto';
import { type JsonObject, objectOf } from '#contracts/json';
import { textOfJson } from '#contracts/json-text';
import type { OperationBody } from '#contracts/providers/operation';
import { badArgument, BODY } from './arguments.js';
import { type File, fileOf, standsForBytes } from './bytes.js';
import { itemsOf, membersOf, pairsOf, textOf } from './styles.js';

const MAX_PARTS = 1000;
const MEDIA_TYPE = /^[\w.+-]+\/[\w.+-]+(; ?[\w-]+=[\w.-]+)*$/;

interface Part extends File {
  field: string;
}

/** The boundary is a digest of the parts. So no part can hold it, and a repeated call is the same request. */
export function multipartOf(body: OperationBody, fields: JsonObject): { type: string; bytes: Buffer } {
  const order = Object.keys(objectOf(body.schema.properties));
  const place = (name: string): number => (order.includes(name) ? order.indexOf(name) : order.length);
  const given = membersOf(fields);
  if (given.flatMap(([, value]) => value).length > MAX_PARTS)
    throw badArgument(BODY, `can have at most ${MAX_PARTS} parts`);
  const parts = given
    .sort(([one], [other]) => place(one) - place(other))
    .flatMap(([name, value]) => partsOf(body, name, value))
    .map((part) => [Buffer.from(headOf(part)), part.bytes]);
  const digest = parts.flat().reduce((sum, piece) => sum.update(piece), createHash('sha256'));
  const boundary = digest.digest('hex').slice(0, 48);
  const framed = parts.flatMap((part) => [Buffer.from(`--${boundary}\r\n`), ...part, Buffer.from('\r\n')]);
  return {
    type: `${body.type.split(';', 1)[0]!}; boundary=${boundary}`,
    bytes: Buffer.concat([...framed, Buffer.from(`--${boundary}--\r\n`)]),
  };
}

export function isFileField(schema: JsonObject): boolean {
  const options = [schema, ...[schema.anyOf ?? []].flat().map(objectOf)];
  return options.some((option) => standsForBytes(option) || standsForBytes(objectOf(option.items)));
}

function partsOf({ schema, encoding = {} }: OperationBody, field: string, value: unknown): Part[] {
  const key = `${BODY}.${field}`;
  const properties = objectOf(schema.properties);
  const { type: types, ...styled } = Object.hasOwn(encoding, field) ? encoding[field]! : {};
  const type = types
    ?.split(',')
    .map((each) => each.trim())
    .find((each) => MEDIA_TYPE.test(each));
  if (isFileField(objectOf(properties[field])))
    return itemsOf(value).map((item) => {
      const file = fileOf(key, item);
      const named = { name: file.name || field, type: file.type ?? type ?? 'application/octet-stream' };
      return { field, bytes: file.bytes, ...named };
    });
  if (styled.style !== undefined || styled.explode !== undefined)
    return pairsOf({ ...styled, key, name: field, value }, Object.keys(properties), (text) => text).map(
      ([name, text]) => ({ field: name, bytes: Buffer.from(text) }),
    );
  if (type?.includes('json') && typeof value !== 'string')
    return [{ field, type, bytes: Buffer.from(textOfJson(value)) }];
  return itemsOf(value).map((item) => {
    const text = textOf(item);
    const isJson = typeof item !== 'string' && /^[[{]/.test(text);
    return { field, type: isJson ? 'application/json' : type, bytes: Buffer.from(text) };
  });
}

function headOf({ field, name, type }: Part): string {
  if (field === '' || /["\\\p{Cc}]/u.test(field + (name ?? '')))
    throw badArgument(
      `${BODY}.${field}`,
      'needs a name, and a file name, without quotes, backslashes or control characters',
    );
  const disposition = `Content-Disposition: form-data; name="${field}"${name ? `; filename="${name}"` : ''}`;
  return `${disposition}\r\n${type ? `Content-Type: ${type}\r\n` : ''}\r\n`;
}
