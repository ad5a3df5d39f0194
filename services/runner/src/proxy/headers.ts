import type { IncomingMessage } from 'node:http';
import { ToolgateError } from '#contracts/errors';

export type Header = [name: string, value: string];

const OF_ONE_CONNECTION =
  /^(connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|http2-settings)$/i;
/** The proxy states these itself. A body of another length than stated could swallow the next request, and its secret. */
const RESTATED = /^(host|content-length|expect)$/i;
/** These ask for an answer in pieces or in another encoding, or for another host behind the same front. */
const EVADES_MASK =
  /^(?!content[-_]range$)(.*[-_])?(range|accept[-_](encoding|charset)|forwarded([-_](host|server))?|original[-_](host|url))$/i;
const NAMES_METHOD = /method/i;
const ECHOES_REQUEST = /^\s*TRAC[EK]\s*$/i;

export function pairsOf(raw: string[]): Header[] {
  return raw.flatMap((name, index): Header[] => (index % 2 === 0 ? [[name, raw[index + 1]!]] : []));
}

export function endToEnd({ rawHeaders, headers }: IncomingMessage): Header[] {
  const listed = (headers.connection ?? '').split(',').map((name) => name.trim().toLowerCase());
  return pairsOf(rawHeaders).filter(
    ([name]) => !OF_ONE_CONNECTION.test(name) && !listed.includes(name.toLowerCase()),
  );
}

/** The program's own headers that go on. Throws if the proxy could not follow the exchange. */
export function headersToSend(request: IncomingMessage, isMasked: boolean): Header[] {
  // A client that offers HTTP/2 in this way does as well without.
  if (request.headers.upgrade && request.headers.upgrade !== 'h2c') {
    const reason = isMasked
      ? 'it could not mask the secret of this host there'
      : 'ask for a tunnel with CONNECT';
    throw new ToolgateError('forbidden', `Toolgate does not switch to another protocol: ${reason}.`);
  }
  const headers = endToEnd(request).filter(([name]) => !RESTATED.test(name));
  if (!isMasked) return headers;
  const methods = [
    request.method!,
    ...headers.flatMap(([name, text]) => (NAMES_METHOD.test(name) ? text : [])),
  ];
  if (methods.some((method) => ECHOES_REQUEST.test(method)))
    throw new ToolgateError('forbidden', 'Toolgate sends no TRACE to a host that gets a secret.');
  return [...headers.filter(([name]) => !EVADES_MASK.test(name)), ['Accept-Encoding', 'identity']];
}

export function framingOf({ headers }: IncomingMessage, isMasked: boolean): Header[] {
  const length = headers['content-length'];
  const framing: Header[] = [];
  if (headers['transfer-encoding']) framing.push(['Transfer-Encoding', 'chunked']);
  else if (length) framing.push(['Content-Length', length]);
  // A host that ignores a body takes it for the start of the next request, whose secret could so end up in a body.
  if (isMasked && framing.length > 0 && length !== '0') framing.push(['Connection', 'close']);
  return framing;
}
