import type { HttpHeaders } from '#contracts/providers/proxy';

const HOP_BY_HOP = 'connection|keep-alive|te|trailer|transfer-encoding|upgrade|proxy-.*';
const OURS = '(x-)?toolgate-.*|toolgate[^a-z\\d]identity';

/** Credentials, and what describes the way to Toolgate or could make a server route the request elsewhere. */
const NOT_SENT = new RegExp(
  `^(${HOP_BY_HOP}|${OURS}|authorization|cookie2?|host|expect|accept-encoding|origin|referer|via|forwarded|` +
    'x-forwarded-.*|x-real-ip|x-(original|rewrite)-.*|x-host|sec-.*|http2-settings)$',
);

/** What a browser would apply to Toolgate's own origin. */
const NOT_RETURNED = new RegExp(
  `^(${HOP_BY_HOP}|${OURS}|set-cookie2?|access-control-.*|alt-svc|strict-transport-security|clear-site-data|nel|report-to)$`,
);

/** SDKs vary these from one try to the next, and they do not change what a request does. */
const OF_ATTEMPT =
  /^(user-agent|date|content-length|accept-language|trace(parent|state)|baggage|sentry-trace|idempotency-key|(x-|client-)request-id|retry-attempt|x-goog-api-client|x-stripe-client-.*|x-stainless-retry-count)$/;

export function headersToSend(
  headers: Record<string, string>,
  credentialHeader?: string,
): Record<string, string> {
  return endToEnd(headers, (name) => {
    // Some servers read an underscore or a dot as a hyphen, and would then parse the body as another type.
    const read = name.replace(/[_.]/g, '-');
    return NOT_SENT.test(read) || name === credentialHeader || (read !== name && read.startsWith('content-'));
  });
}

export function headersToReturn(headers: HttpHeaders): HttpHeaders {
  return endToEnd(headers, (name) => NOT_RETURNED.test(name));
}

/** Those that an approval covers. */
export function headersThatMatter(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !OF_ATTEMPT.test(name)));
}

export function kindOfContent(contentType: string | string[] = ''): 'json' | 'form' | 'other' {
  const type = String(contentType);
  if (/charset\s*=(?!\s*"?(utf-8|us-ascii))/i.test(type)) return 'other';
  if (/^application\/([\w.-]+\+)?json *(;|$)/i.test(type)) return 'json';
  return /^application\/x-www-form-urlencoded *(;|$)/i.test(type) ? 'form' : 'other';
}

function endToEnd<Value>(
  headers: Record<string, Value>,
  isDropped: (name: string) => boolean,
): Record<string, Value> {
  const named = String(headers.connection ?? '')
    .toLowerCase()
    .split(',')
    .map((name) => name.trim());
  return Object.fromEntries(
    Object.entries(headers).filter(([name]) => !isDropped(name) && !named.includes(name)),
  );
}
