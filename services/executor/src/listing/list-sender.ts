import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { sizeOf } from '#contracts/json-text';
import { inChunks } from '#contracts/large-json/join-json';
import { Pace } from '#contracts/large-json/pace';
import type { ExecutorStream } from '#contracts/rpc/call-messages';
import { WINDOW_BYTES } from '#contracts/rpc/stream';
import { MemoryBudget } from '#infrastructure/memory-budget';
import { endWith, SEND_LIMIT_MS } from '../calls/replies.js';
import type { Listed } from '../catalogues/catalogue-source.js';
import { KeptCatalogues } from '../catalogues/kept-catalogues.js';
import { type ListRequest, ListWriter } from './list-writer.js';

const PART_BYTES = 64 * 1024;
const BYTES_PER_REFERENCE = 8;
const WAIT_MS = 10_000;

/** Sends MCP lists. A long one is written only as fast as its client reads, so a slow reader holds no copy of it. */
@Injectable()
export class ListSender {
  constructor(
    private readonly budget: MemoryBudget,
    private readonly kept: KeptCatalogues,
    private readonly writer: ListWriter,
  ) {}

  async send(stream: ExecutorStream, request: ListRequest): Promise<void> {
    const sources = await this.writer.sourcesOf(request);
    const most = sources.reduce((sum, { catalogue }) => sum + catalogue.listBytes[request.kind], 0);
    // So much leaves at once, whether or not it is read.
    if (most > WINDOW_BYTES) return this.sendLong(stream, request, sources);
    const pace = new Pace();
    const pieces = await this.writer.prepare(request, sources, pace);
    const json = await pace.map(inChunks(pieces()), (chunk) => chunk);
    await endWith(stream, { type: 'result', size: sizeOf(json) }, json);
  }

  private async sendLong(stream: ExecutorStream, request: ListRequest, sources: Listed[]): Promise<void> {
    const { caller, kind } = request;
    const noRoom = new AbortController();
    const cutOff = (): void => noRoom.abort();
    const releases = sources.map(({ catalogue }) => this.kept.hold(catalogue.unshaped ?? catalogue, cutOff));
    try {
      const count = sources.reduce((sum, { catalogue }) => sum + catalogue.items[kind].size, 0);
      const signal = AbortSignal.any([noRoom.signal, AbortSignal.timeout(WAIT_MS)]);
      const share = await this.budget.parts.lists
        .acquire([caller.workspace, caller.id], PART_BYTES + BYTES_PER_REFERENCE * count, signal)
        .catch(refuse);
      releases.push(() => share.release());
      if (!stream.isOpen) return;

      const pace = new Pace();
      const pieces = await this.writer.prepare(request, sources, pace);
      let size = 0;
      await pace.each(pieces(), (piece) => (size += Buffer.byteLength(piece)));
      if (noRoom.signal.aborted) refuse();
      noRoom.signal.addEventListener('abort', () => stream.abandon());
      const limit = setTimeout(cutOff, SEND_LIMIT_MS);
      releases.push(() => clearTimeout(limit));
      await stream.endInParts({ type: 'result', size }, paced(inChunks(pieces(), PART_BYTES), pace));
    } finally {
      for (const release of releases) release();
    }
  }
}

async function* paced(parts: Iterable<Buffer>, pace: Pace): AsyncGenerator<Buffer> {
  for (const part of parts) {
    yield part;
    await pace.step();
  }
}

function refuse(): never {
  throw new ToolgateError(
    'rate_limited',
    'Too many long lists are on their way to make room for this one (TOOLGATE_MEMORY_BUDGET_BYTES). Try again when some have been read.',
    { retryAfterMs: 1000 },
  );
}
