import { Readable } from 'node:stream';
import { StreamableFile } from '@nestjs/common';
import type { Pieces } from '#contracts/large-json/join-json';
import { Pace } from '#contracts/large-json/pace';
import { SLICE_BYTES } from '#contracts/large-json/slices';
import type { Share } from '#infrastructure/fair-limiter';

/** A client that reads more slowly than this would keep its share of the memory budget for as long as it liked. */
const SEND_LIMIT_MS = 120_000;

/** An answer that is written only as fast as it is read. The share is released when it has ended in any way. */
export function jsonStream(pieces: Pieces, share: Pick<Share, 'release'>): StreamableFile {
  let chunks: AsyncGenerator<Buffer, void> | undefined = chunksOf(pieces);
  const stream: Readable = new Readable({
    read: () =>
      void chunks?.next().then(
        ({ value }) => stream.push(value ?? null),
        (error: Error) => stream.destroy(error),
      ),
  });
  const limit = setTimeout(() => stream.destroy(), SEND_LIMIT_MS).unref();
  stream.once('close', () => {
    // An idle connection keeps its last answer, and a generator that has ended keeps the catalogue.
    chunks = undefined;
    clearTimeout(limit);
    share.release();
  });
  return new StreamableFile(stream, { type: 'application/json; charset=utf-8' });
}

async function* chunksOf(pieces: Pieces): AsyncGenerator<Buffer, void> {
  const pace = new Pace();
  let gathered: Buffer[] = [];
  let size = 0;
  for (const piece of pieces) {
    await pace.step();
    if (piece.length === 0) continue;
    gathered.push(typeof piece === 'string' ? Buffer.from(piece) : piece);
    if ((size += piece.length) < SLICE_BYTES) continue;
    yield Buffer.concat(gathered);
    [gathered, size] = [[], 0];
  }
  if (size > 0) yield Buffer.concat(gathered);
}
