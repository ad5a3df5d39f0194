import { Readable } from 'node:stream';
import { ProgramLog } from './program-log.js';

const TOKEN = 'tok-0123456789abcdefghijklmnop';
const KEY = 'first-line-of-a-key\nsecond-line-of-a-key';

async function logged(text: string, chunkSize = Infinity): Promise<string[]> {
  const [bytes, chunks, lines] = [Buffer.from(text), [] as Buffer[], [] as string[]];
  for (let at = 0; at < bytes.length; at += chunkSize) chunks.push(bytes.subarray(at, at + chunkSize));
  await new ProgramLog([TOKEN, KEY, 'two\nlines'], 1e6, (line) => lines.push(line.text)).follow(
    Readable.from(chunks),
  );
  return lines;
}

it('masks secrets wherever the chunks and lines end', async () => {
  const text = `é ${TOKEN}\n${KEY}\n> ${KEY.replace('\n', '\n> ')}\ntwo\nlines\ntok-0123\x1b[1m456789abcdefghijklmnop`;
  for (let size = 1; size < 50; size++) {
    const all = (await logged(text, size)).join('\n');
    expect(all).toMatch(/^é \[masked/);
    expect(all).not.toMatch(/tok-|mnop|line/);
  }
});

it('cuts a long line after masking it', async () => {
  expect(await logged(`${'x'.repeat(1990)}${TOKEN}${'y'.repeat(100_000)}\nnext`, 1000)).toEqual([
    `${'x'.repeat(1990)}[masked by…`,
    'next',
  ]);
});
