import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { ToolgateError } from '#contracts/errors';
import { decodeBody, isKnownCoding } from '#upstream/egress/content-coding';
import type { EchoMask } from './echo-mask.js';
import { endToEnd, type Header, pairsOf } from './headers.js';

/** Those in which ASCII is written as it is. */
const READABLE_CHARSET =
  /^(utf-?8(mb4)?|(us-)?ascii|iso[-_]?8859-\d+|latin-?\d|(windows-|cp)125\d|shift[-_]jis|euc-\w+|gb\w+|big5|koi8-\w|binary)$/i;

/** Passes a host's answer to the program, as fast as that reads it. */
export async function passOn(
  answer: IncomingMessage,
  response: ServerResponse,
  mask?: EchoMask,
): Promise<void> {
  const coding = mask && codingToUndo(answer);
  const clean = (headers: Header[]): Header[] =>
    mask
      ? headers.flatMap(([name, text]): Header[] =>
          mask.header(name) === name ? [[name, mask.header(text)]] : [],
        )
      : headers;
  const headers = endToEnd(answer).filter(([name]) => !coding || !/^content-(encoding|length)$/i.test(name));
  const { statusCode, statusMessage = '' } = answer;
  response.writeHead(statusCode!, mask?.header(statusMessage) ?? statusMessage, clean(headers).flat());
  response.flushHeaders();

  const body = coding ? decodeBody(answer, coding) : answer;
  await pipeline(async function* () {
    yield* mask?.body(body) ?? body;
    response.addTrailers(clean(pairsOf(answer.rawTrailers)));
  }, response);
}

/** Throws if an echo in this answer could not be found. */
function codingToUndo({ statusCode, headers, headersDistinct }: IncomingMessage): string | undefined {
  const refuse = (what: string): never => {
    throw new ToolgateError('upstream_invalid', `Toolgate cannot check ${what} for an echo of the secret.`);
  };
  // Some APIs give pages of items with this status.
  if (statusCode === 206 && /^bytes/i.test(headers['content-range'] ?? 'bytes'))
    refuse('a part of an answer');
  const charsets = String(headersDistinct['content-type']).matchAll(/charset\s*=\s*["']?([\w-]+)/gi);
  if ([...charsets].some(([, name]) => !READABLE_CHARSET.test(name!))) refuse('an answer in this charset');

  const coding = headers['content-encoding']?.toLowerCase() || 'identity';
  const isChunkedAtMost = /^chunked$/i.test(headers['transfer-encoding'] ?? 'chunked');
  if (!isChunkedAtMost || (coding !== 'identity' && !isKnownCoding(coding)))
    refuse('an answer in this encoding');
  return coding === 'identity' ? undefined : coding;
}
