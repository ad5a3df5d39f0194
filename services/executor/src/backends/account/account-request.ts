import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import { hasRepeatedName, type JsonObject, objectOf, parseJson } from '#contracts/json';
import { foldName, readingsOf } from '#contracts/json-names';
import type { Provider } from '#contracts/provider';
import { fieldsOf } from '#policy/http/request-target';
import type { Upload } from '../../calls/upload.js';
import { headersThatMatter, kindOfContent } from './headers.js';

const PREVIEW_BYTES = 4096;
/** Reading a body holds up the whole executor, for a time that grows with its fields rather than its bytes. */
const MAX_FIELDS = 20_000;

/** What will be sent, but for the credential. */
export interface AccountRequest {
  method: string;
  url: URL;
  headers: Record<string, string>;
  upload: Upload;
}

/** The request as conditions and approvers see it. Two requests with the same arguments are the same call. */
export function argumentsOf(request: AccountRequest, provider: Provider, maxDepth: number): JsonObject {
  const { method, url, headers } = request;
  const content = contentOf(request, maxDepth);
  const decoded = provider.base64Fields.flatMap((field) => decodedAt(content.body, field.split('/')));
  return {
    method,
    url: url.href,
    ...(decoded.length > 0 && { decoded: Object.fromEntries(decoded) }),
    host: url.host,
    path: url.pathname,
    query: fieldsOf(url.search.slice(1)),
    headers: headersThatMatter(headers),
    ...content,
  };
}

/** `body` is null for what cannot be read, so that a condition on it fails rather than finds nothing. */
function contentOf({ headers, upload: { whole } }: AccountRequest, maxDepth: number): JsonObject {
  if (!whole) return { body: null };
  if (whole.length === 0) return {};
  const facts = { bodyBytes: whole.length, bodyDigest: hash('sha256', whole) };
  if (!isUtf8(whole)) return { body: null, preview: whole.toString('utf8', 0, PREVIEW_BYTES), ...facts };
  const text = whole.toString();
  const body = headers['content-encoding'] ? undefined : parsedBody(text, headers['content-type'], maxDepth);
  return body ? { body, ...facts } : { body: null, text, ...facts };
}

/** Nothing for a text that the provider could read in another way. */
export function parsedBody(
  text: string,
  contentType: string | undefined,
  maxDepth: number,
): object | undefined {
  const kind = kindOfContent(contentType);
  if (
    kind === 'other' ||
    text.split(kind === 'form' ? /[&;]/ : /,\s*(?:["[{\d-]|true|false|null)|[[{]/, MAX_FIELDS + 1).length >
      MAX_FIELDS
  )
    return undefined;
  const looksLikeJson = /^\s*[[{]/.test(text);
  // Some servers read JSON whatever its type says.
  if (kind === 'form') return looksLikeJson ? undefined : fieldsOf(text);
  if (!looksLikeJson) return undefined;
  try {
    const value = parseJson(text, maxDepth) as object;
    return hasRepeatedName(text, value) ? undefined : value;
  } catch {
    return undefined;
  }
}

/** The base64 under a path, in every spelling that the provider might take for it, each named as it is spelt. */
function decodedAt(value: unknown, [wanted, ...deeper]: string[], path: string[] = []): [string, string][] {
  if (wanted === undefined)
    return typeof value === 'string' ? [[path.join('/'), Buffer.from(value, 'base64').toString()]] : [];
  const folded = foldName(wanted);
  return Object.entries(objectOf(value))
    .filter(([name]) => readingsOf(name).includes(folded))
    .flatMap(([name, member]) => decodedAt(member, deeper, [...path, name]));
}
