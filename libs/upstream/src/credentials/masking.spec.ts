import { Readable } from 'node:stream';
import * as fc from 'fast-check';
import { maskJson } from './mask-json.js';
import { MASK, maskSecrets, maskStream, secretsOfHeaders, secretsOfUrl } from './masking.js';

test('no echo of a token survives, as it is or inside JSON or a URL', async () => {
  await fc.assert(
    fc.property(fc.stringMatching(/^[!-~]{12,40}$/), fc.string(), (token, noise) => {
      const secrets = secretsOfHeaders({ authorization: `Bearer ${token}` });
      const echoes = [noise + token + noise, JSON.stringify({ token }), `?t=${encodeURIComponent(token)}`];
      for (const text of maskSecrets({ echoes }, secrets).echoes) {
        expect([text.includes(MASK), text.includes(token)]).toEqual([true, false]);
      }
    }),
    { seed: 6, numRuns: 300 },
  );
});

test('a token of digits is masked where it comes back as a number', () => {
  expect(maskSecrets({ pin: 123456789012, n: 1 }, secretsOfHeaders({ 'x-pin': '123456789012' }))).toEqual({
    pin: MASK,
    n: 1,
  });
});

test('ordinary words of a URL, and short values, are left alone', () => {
  const secrets = [
    ...secretsOfUrl(new URL('https://docs.example/modelcontextprotocol/mcp?v=2')),
    ...secretsOfHeaders({ 'x-team': 'core' }),
  ];
  const text = 'The core of github.com/modelcontextprotocol/mcp, v=2';
  expect(maskSecrets(text, secrets)).toBe(text);
});

test('masking bytes gives what masking the parsed message gives', () => {
  const secrets = secretsOfHeaders({ a: 'n0t/a"real\\token', b: '123456789012', c: '001f-and-the-rest' });
  const piece = fc.constantFrom(
    ...secrets,
    ...secrets.map((secret) => secret.slice(1)),
    '\n',
    '\x1f',
    '\\',
    '"',
    'é',
    ' ',
  );
  const text = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(' '));
  const glued = fc.constantFrom('\n0t/a"real\\token', '\x1f-and-the-rest');
  const leaf = fc.oneof(text, glued, fc.constantFrom(123456789012, 91234567890123, -123456789012));
  const message = fc.array(fc.oneof(leaf, fc.dictionary(text, leaf, { maxKeys: 1, noNullPrototype: true })));
  return fc.assert(
    fc.asyncProperty(message, async (value) => {
      const longestFirst = secrets.toSorted((one, other) => other.length - one.length);
      const masked = await maskJson(Buffer.from(JSON.stringify(value)), longestFirst);
      expect(masked.toString()).toBe(JSON.stringify(maskSecrets(value, longestFirst)));
    }),
    { seed: 15, numRuns: 1000 },
  );
});

test('an echo in a large message is masked wherever a slice ends', async () => {
  const secret = 'a-secret-of-some-length';
  for (let shift = -secret.length - 3; shift <= 3; shift++) {
    const filling = 'x'.repeat(1024 * 1024 + shift);
    const masked = await maskJson(Buffer.from(`"${filling}${secret}${filling}${secret}"`), [secret]);
    expect(masked.toString() === `"${filling}${MASK}${filling}${MASK}"`).toBe(true);
  }
});

describe('a stream', () => {
  const chunksOf = async (chunks, secret) =>
    (
      await Array.fromAsync(maskStream(Readable.from(chunks.map((chunk) => Buffer.from(chunk))), [secret]))
    ).map(String);

  test('is masked wherever its chunks end', async () => {
    const [secret, cut] = [fc.stringMatching(/^[a-zA-Z0-9 !/_-]{12,40}$/), fc.nat(60)];
    await fc.assert(
      fc.asyncProperty(secret, cut, cut, async (value, one, other) => {
        const text = `<<<${value}>>>`;
        const [first, second] = [Math.min(one, other), Math.max(one, other)];
        const chunks = await chunksOf(
          [text.slice(0, first), text.slice(first, second), text.slice(second)],
          value,
        );
        expect(chunks.join('')).toBe((await chunksOf([text], value)).join(''));
        expect(chunks.join('')).not.toContain(value);
      }),
      { seed: 20, numRuns: 300 },
    );
  });

  test('does not show by its chunks whether an echoed guess begins the secret', async () => {
    const sizesFor = async (guess) =>
      (await chunksOf([`Unknown: ${guess}`], 'sk-live-123456789')).map(({ length }) => length);
    expect(await sizesFor('sk-live-1')).toEqual(await sizesFor('sk-live-2'));
  });
});
