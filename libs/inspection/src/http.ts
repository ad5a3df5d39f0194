import { compactJson } from '#contracts/large-json/compact-json';
import { HEADER_NAME } from '#contracts/names';
import type { HttpHeaders } from '#contracts/providers/proxy';
import type { Content } from './content/content.js';
import { FormContent } from './content/form.js';
import { JsonContent } from './content/json.js';
import { beginsAsText, isText, TextContent } from './content/text.js';
import type { Inspector } from './inspector.js';
import { inspectValue } from './messages.js';

const BODY = { step: 'body' };
const MAX_JSON_DEPTH = 1000;
/** In any other, the same bytes would be other letters to their reader. */
const OTHER_CHARSET = /charset\s*=(?!\s*"?(utf-?8|us-ascii|iso-8859-\d+|windows-125\d)\b)/i;

export interface Body {
  bytes: Buffer;
  /** False if these are only its beginning, or a range of it. */
  isWhole: boolean;
}

export async function inspectHeaders<Headers extends HttpHeaders>(
  inspector: Inspector,
  headers: Headers,
): Promise<Headers> {
  const { 'content-length': length, ...shown } = headers;
  const passed = await inspectValue(inspector, shown, 'headers', Infinity);
  if (passed === shown) return headers;
  const kept = Object.entries(passed).filter(([name]) => HEADER_NAME.test(name));
  return { ...Object.fromEntries(kept), ...(length && { 'content-length': length }) } as Headers;
}

/** Returns the redacted body, or undefined if it stays as it is. One that cannot be inspected has no part that could be kept. */
export async function inspectBody(
  inspector: Inspector,
  { bytes, isWhole }: Body,
  headers: HttpHeaders,
): Promise<Buffer | undefined> {
  if (isWhole && bytes.length === 0) return undefined;
  const type = String(headers['content-type'] ?? '');
  const isPlain =
    String(headers['content-encoding'] ?? 'identity') === 'identity' && !OTHER_CHARSET.test(type);
  if (isWhole && isPlain && isText(bytes)) return inspector.read(await contentOf(bytes, type));
  const isBinary = isPlain && !/^text\/|json|urlencoded/i.test(type) && (isWhole || !beginsAsText(bytes));
  inspector.blocking('redact').noteUnreadable(BODY, { isBinary });
  return undefined;
}

/** Some servers read JSON whatever its type says. */
async function contentOf(bytes: Buffer, type: string): Promise<Content> {
  const mayBeJson = /^[\s\uFEFF]*([[{"]|$)/.test(bytes.toString('utf8', 0, 64));
  const json = mayBeJson && (await compactJson(Buffer.from(bytes), MAX_JSON_DEPTH).catch(() => undefined));
  if (json) return new JsonContent(json, BODY);
  return /^application\/x-www-form-urlencoded/i.test(type)
    ? new FormContent(bytes, BODY)
    : new TextContent(bytes, BODY);
}
