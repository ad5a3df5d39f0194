import { unescape } from 'node:querystring';
import type { JsonObject } from '#contracts/json';
import { badArgument } from './arguments.js';

export const FILE_HINT =
  'A file in base64, or with its type and name as data:image/png;name=a.png;base64,iVBO... or data:text/csv;name=a.csv,TEXT';

const DATA_URL = /^data:([\w.+-]+\/[\w.+-]+)?((?:;[^;,]{1,800}){0,5}),/;

export interface File {
  bytes: Buffer;
  type?: string;
  name?: string;
}

export function standsForBytes({ contentEncoding, format, anyOf }: JsonObject): boolean {
  if (contentEncoding === 'base64' || format === 'binary') return true;
  return Array.isArray(anyOf) && anyOf.some((option: JsonObject | null) => option && standsForBytes(option));
}

/** From base64 or a data URL. */
export function fileOf(key: string, value: unknown): File {
  if (typeof value !== 'string') throw badArgument(key, 'must be a string in base64');
  const [start, type, attributes = ''] = DATA_URL.exec(value) ?? [];
  const content = value.slice(start?.length);
  const name = /;(?:file)?name=([^;]*)/.exec(attributes)?.[1];
  const about = { type, name: name && unescape(name) };
  if (start && !attributes.endsWith(';base64')) return { ...about, bytes: Buffer.from(unescape(content)) };
  // Node skips what is not base64, and would send other bytes than were meant.
  if (/[^\w+/=\r\n-]|=[^=\r\n]/.test(content)) throw badArgument(key, 'must be in base64, or a data: URL');
  return { ...about, bytes: Buffer.from(content, 'base64') };
}
