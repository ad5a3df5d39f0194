import { PassThrough, pipeline, type Readable, type Transform } from 'node:stream';
import * as zlib from 'node:zlib';
import { ToolgateError } from '#contracts/errors';

const { constants } = zlib;
const MAX_CODINGS = 2;
const GZIP_START = 0x1f;
const chunkSize = 64 * 1024;
/** Servers end a stream without its trailer. Whether a message is whole shows in its JSON. */
const lenient = { chunkSize, finishFlush: constants.Z_SYNC_FLUSH };
/** HTTP allows a window of 8 MiB, and zstd's own limit would let one answer take 128. */
const zstdWindow = { [constants.ZSTD_d_windowLogMax]: 23 };

type Decoder = (firstByte: number) => Transform;

/** Some proxies decode an answer and leave its header. */
const gunzip: Decoder = (first) => (first === GZIP_START ? zlib.createGunzip(lenient) : new PassThrough());

const decoders = new Map<string, Decoder>([
  ['gzip', gunzip],
  ['x-gzip', gunzip],
  // Servers differ in whether it has zlib's wrapper.
  ['deflate', (first) => ((first & 0x0f) === 8 ? zlib.createInflate : zlib.createInflateRaw)(lenient)],
  ['br', () => zlib.createBrotliDecompress({ chunkSize, finishFlush: constants.BROTLI_OPERATION_FLUSH })],
  [
    'zstd',
    () => zlib.createZstdDecompress({ chunkSize, finishFlush: constants.ZSTD_e_flush, params: zstdWindow }),
  ],
]);

export function isKnownCoding(name: string): boolean {
  return decoders.has(name);
}

/** Decodes a body only as fast as it is read. A word that names no coding, such as a charset, is passed over. */
export function decodeBody(body: Readable, contentEncoding: string): Readable {
  const codings = contentEncoding.toLowerCase().split(',');
  const known = codings.flatMap((name) => decoders.get(name.trim()) ?? []);
  return known.slice(-MAX_CODINGS).reduceRight(decoded, body);
}

function decoded(source: Readable, decoder: Decoder): Readable {
  // The generator may be waiting for bytes, and would not notice that its reader has gone.
  const plain = new PassThrough().on('close', () => source.destroy());
  return pipeline(decodedChunks(source.on('error', ignore), decoder), plain, ignore);
}

async function* decodedChunks(source: Readable, decoder: Decoder): AsyncGenerator<Buffer> {
  const chunks = source[Symbol.asyncIterator]() as AsyncIterableIterator<Buffer>;
  const first = await chunks.next();
  if (first.done) return;

  // What came before the connection broke is still decoded.
  let breakage: Error | undefined;
  async function* untilBroken(): AsyncGenerator<Buffer> {
    try {
      yield first.value as Buffer;
      yield* chunks;
    } catch (error) {
      breakage = error as Error;
    }
  }
  try {
    yield* pipeline(untilBroken(), decoder(first.value[0]!), ignore) as AsyncIterable<Buffer>;
  } catch {
    const message = 'Its answer could not be decoded as its Content-Encoding says.';
    throw new ToolgateError('upstream_invalid', message, { ran: 'unknown' });
  }
  if (breakage) throw breakage;
}

function ignore(): void {}
