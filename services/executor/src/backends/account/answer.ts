import { pipeline, Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createGunzip, createInflate, createZstdDecompress } from 'node:zlib';
import { ToolgateError } from '#contracts/errors';
import type { HttpHeaders } from '#contracts/providers/proxy';
import { maskSecrets, maskStream } from '#upstream/credentials/masking';
import type { HttpAnswer } from '../../calls/call.js';
import { headersToReturn } from './headers.js';

const decoders = new Map<string, () => Transform>([
  ['gzip', createGunzip],
  ['x-gzip', createGunzip],
  ['deflate', createInflate],
  ['br', createBrotliDecompress],
  ['zstd', createZstdDecompress],
]);

/** A provider's answer without its cookies and any echo of the credential. To find an echo, it is decompressed. */
export function cleanAnswer(
  answer: HttpAnswer,
  method: string,
  secrets: string[],
  limit: { bytes: number; setting: string },
): HttpAnswer {
  const { status } = answer;
  const headers = maskSecrets(headersToReturn(answer.headers), secrets) as HttpHeaders;
  const length = Number(headers['content-length'] ?? NaN);
  if (method === 'HEAD' || status === 204 || status === 304 || length === 0)
    return { status, headers, body: Readable.from([]) };
  const tooLarge = (): ToolgateError =>
    new ToolgateError(
      'upstream_too_large',
      `Its answer is larger than ${limit.bytes} bytes (${limit.setting}).`,
      { ran: 'yes' },
    );
  if (length > limit.bytes) throw tooLarge();

  let { body } = answer;
  const encoding = String(headers['content-encoding'] ?? 'identity').toLowerCase();
  if (encoding !== 'identity') {
    const decoder = status === 206 ? undefined : decoders.get(encoding);
    if (!decoder) {
      const message = 'Its answer is encoded in a way that Toolgate cannot check for an echoed credential.';
      throw new ToolgateError('upstream_invalid', message, { ran: 'yes' });
    }
    // A failure of either stream shows when the decoder is read.
    body = pipeline(Readable.from(body), decoder(), () => undefined);
    delete headers['content-encoding'];
    delete headers['content-length'];
  }
  return { status, headers, body: maskStream(bounded(body, limit.bytes, tooLarge), secrets) };
}

async function* bounded(
  body: AsyncIterable<Buffer>,
  maxBytes: number,
  tooLarge: () => Error,
): AsyncGenerator<Buffer> {
  let size = 0;
  try {
    for await (const chunk of body) {
      if ((size += chunk.length) > maxBytes) throw tooLarge();
      yield chunk;
    }
  } catch (error) {
    if (error instanceof ToolgateError) throw error;
    throw new ToolgateError('upstream_failed', 'Its answer broke off, or could not be decompressed.', {
      ran: 'yes',
    });
  }
}
