import { isUtf8 } from 'node:buffer';
import type { JsonObject } from '#contracts/json';
import { JsonText } from '#contracts/json-text';
import { compactJson } from '#contracts/large-json/compact-json';
import { SMALL_JSON_BYTES } from '#contracts/large-json/outline';
import { quoteBase64, quoteText } from '#contracts/large-json/quote-json';
import type { HttpAnswer } from '../../calls/call.js';
import { isPagingHeader, pagingOf } from './paging.js';

/** Those that a model can act on. */
const SHOWN_HEADER =
  /^(content-(type|range)|location|link|etag|retry-after|dropbox-api-result)$|rate-?limit|(^|-)next|total/;
/** A larger body is more than a model reads, and is not given a second time. */
const MAX_STRUCTURED_BYTES = 256 * 1024;
/** Some clients' parsers refuse a whole message that is nested much deeper. */
const MAX_STRUCTURED_DEPTH = 64;

/** A provider's answer as the result of a tool: the status and headers first, then the body as it came. */
export async function toolResultOf(
  { status, headers }: HttpAnswer,
  body: Buffer,
  url: URL,
  hasFailed = false,
): Promise<JsonObject> {
  const shown = Object.entries(headers).filter(([name]) => SHOWN_HEADER.test(name) || isPagingHeader(name));
  const lines = shown.map(([name, value]) => `${name}: ${String(value)}`);
  if (status === 401) lines.push('If other endpoints answer 401 too, the account must be connected again.');
  const mimeType = String(headers['content-type'] ?? 'application/octet-stream').split(';', 1)[0]!;
  const content: JsonObject[] = [{ type: 'text', text: [`HTTP ${status}`, ...lines].join('\n') }];
  if (!isText(body)) {
    const data = await quoteBase64(body);
    const resource = { uri: url.origin + url.pathname, mimeType, blob: data };
    content.push(
      mimeType.startsWith('image/') ? { type: 'image', mimeType, data } : { type: 'resource', resource },
    );
  } else if (body.length > 0) content.push({ type: 'text', text: await quoteText([body]) });
  const isError = status >= 400 || hasFailed;
  // A client may show its model the structured content in place of the rest, and an image cannot be in there.
  if (content[1]?.type === 'image') return { content, isError };
  const about = { status, headers: Object.fromEntries(shown), paging: pagingOf(headers, url) };
  return { content, structuredContent: { ...about, ...(await structuredBody(body, mimeType)) }, isError };
}

async function structuredBody(body: Buffer, mimeType: string): Promise<JsonObject> {
  if (body.length === 0) return {};
  if (body.length > MAX_STRUCTURED_BYTES || !isText(body))
    return { note: `The body has ${body.length} bytes, and is only in the result's content.` };
  const mayBeJson = /json/i.test(mimeType) || /^\s*[[{]/.test(body.toString('latin1', 0, 100));
  // It is compacted in place, so it gets a copy.
  const json =
    mayBeJson && (await compactJson(Buffer.from(body), MAX_STRUCTURED_DEPTH).catch(() => undefined));
  return { body: json ? new JsonText(json) : await quoteText([body]) };
}

/** A large body with NUL in it would grow up to sixfold as text, and is no text anyway. */
function isText(body: Buffer): boolean {
  return isUtf8(body) && (body.length <= SMALL_JSON_BYTES || !body.includes(0));
}
