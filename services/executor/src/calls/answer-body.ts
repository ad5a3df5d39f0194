import { Readable } from 'node:stream';
import { joinBytes } from '#contracts/large-json/join-json';
import type { HttpAnswer } from './call.js';

/** Reads a body if it is no larger than the limit. Either way, the answer that it gives has all of the body. */
export async function peek(
  answer: HttpAnswer,
  limit: number,
  onChunk?: (chunk: Buffer) => Promise<void> | undefined,
): Promise<HttpAnswer> {
  const rest = answer.body[Symbol.asyncIterator]();
  const chunks: Buffer[] = [];
  for (let size = 0; size <= limit;) {
    const next = await rest.next();
    if (next.done) return withBody(answer, await joinBytes(chunks));
    chunks.push(next.value);
    size += next.value.length;
    await onChunk?.(next.value);
  }
  async function* all(): AsyncGenerator<Buffer> {
    yield* chunks.splice(0);
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  return { ...answer, body: all(), whole: undefined };
}

export function withBody(answer: HttpAnswer, whole: Buffer): HttpAnswer & { whole: Buffer } {
  // The answer to HEAD states the length of a body that it does not have.
  const length = whole.length > 0 && { 'content-length': String(whole.length) };
  return { ...answer, headers: { ...answer.headers, ...length }, body: Readable.from([whole]), whole };
}
