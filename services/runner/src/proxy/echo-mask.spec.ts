import { Readable } from 'node:stream';
import * as fc from 'fast-check';
import { EchoMask } from './echo-mask.js';
import { placeholderFor } from './placeholder.js';

async function chunksOut(value: string, chunks: (string | Buffer)[]): Promise<string[]> {
  const out: string[] = [];
  const source = Readable.from(chunks.map((chunk) => Buffer.from(chunk)));
  for await (const chunk of new EchoMask([value]).body(source)) out.push(chunk.toString('latin1'));
  return out;
}

test('no echo survives in any form, wherever the chunks end', () =>
  fc.assert(
    fc.asyncProperty(
      fc.stringMatching(/^[!-~]{12,40}$/),
      fc.string(),
      fc.integer({ min: 1, max: 90 }),
      async (value, user, size) => {
        const inJson = JSON.stringify(value).slice(1, -1);
        const basic = Buffer.from(`${user}:${value}`).toString('base64');
        const echoes = [
          ...[value, inJson, inJson.replaceAll('/', '\\/'), JSON.stringify(inJson).slice(1, -1)],
          ...[encodeURIComponent(value), new URLSearchParams({ a: value }).toString().slice(2)],
          ...[basic, encodeURIComponent(basic), Buffer.from(value + user).toString('base64url')],
        ];
        const text = echoes.join('\n');
        const masked = (await chunksOut(value, text.match(new RegExp(`.{1,${size}}`, 'gs'))!)).join('');
        expect(masked).toBe(new EchoMask([value]).header(text));
        expect(masked).toHaveLength(text.length);
        for (const echo of echoes) expect(masked).not.toContain(echo);
      },
    ),
    { seed: 20, numRuns: 150 },
  ));

test('a right guess at the beginning of the value is passed on just as a wrong one', async () => {
  const sizes = async (guess: string) =>
    (await chunksOut('k3y-of-some-length', [`you said ${guess}`])).map(({ length }) => length);
  expect(await sizes('k3y-o')).toEqual(await sizes('x7z-q'));
});

test('an event is passed on whole', async () => {
  expect(await chunksOut('k3y-of-some-length', ['data: k3y\n\n', '{"a":1}'])).toEqual([
    'data: k3y\n\n',
    '{"a":1}',
  ]);
});

test('a placeholder shows only a public prefix and the length', () => {
  const [one, other] = ['A', 'b'].map((letter) => placeholderFor('seed', `ghp_${letter.repeat(36)}`));
  expect([one, one]).toEqual([other, expect.stringMatching(/^ghp_[\da-f]{36}$/)]);
  expect(placeholderFor('seed', 'mine_1')).toMatch(/^[\da-f]{20}$/);
  expect(placeholderFor('seed', crypto.randomUUID())).toMatch(/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/);
});
