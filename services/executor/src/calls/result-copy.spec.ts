import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { JsonText } from '#contracts/json-text';
import { MAX_PAYLOAD_BYTES } from '#contracts/payloads';
import { ResultCopy } from './result-copy.js';

const answerOf = (...chunks: Buffer[]) => ({ status: 200, headers: {}, body: Readable.from(chunks) });

test.each([0, 1, 2, 3])('a large reply is cut between two characters, after %i more bytes', (padding) => {
  const json = `{"text":"${'a'.repeat(padding)}${'😀'.repeat(20_000)}"}`;
  const copy = new ResultCopy();
  copy.ofReply({ result: { content: new JsonText(Buffer.from(json)) } });
  const { result, ...facts } = copy.toKept()!;
  const whole = `{"content":${json}}`;
  expect(facts).toMatchObject({
    resultEncoding: 'utf8',
    resultCut: true,
    resultBytes: Buffer.byteLength(whole),
  });
  expect(whole.startsWith(result)).toBe(true);
  expect(MAX_PAYLOAD_BYTES - Buffer.byteLength(result)).toBe((4 - padding) % 4);
});

test('a body passes unchanged, and one that is not text is kept as base64', async () => {
  const chunks = [Buffer.alloc(50_000, 0xff), Buffer.alloc(50_000, 0xfe), Buffer.alloc(10)];
  const copy = new ResultCopy();
  expect((await buffer(copy.ofAnswer(answerOf(...chunks)).body)).equals(Buffer.concat(chunks))).toBe(true);
  expect(copy.toKept()).toMatchObject({
    result: Buffer.concat(chunks, MAX_PAYLOAD_BYTES).toString('base64'),
    resultEncoding: 'base64',
    resultBytes: 100_010,
  });
});

test('a body that is not read to its end counts as cut', async () => {
  const copy = new ResultCopy();
  await copy
    .ofAnswer(answerOf(Buffer.from('one'), Buffer.from('two')))
    .body[Symbol.asyncIterator]()
    .next();
  expect(copy.toKept()).toMatchObject({ result: 'one', resultBytes: 3, resultCut: true });
});
