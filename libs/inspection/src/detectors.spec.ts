import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { builtInDetectorSchema } from '#contracts/inspections';
import { Pace } from '#contracts/large-json/pace';
import { Dice, lookalikes, samples } from '#testing/detector-samples';
import { TOKEN_PREFIXES } from './built-in/secrets.js';
import { loadDetector } from './detectors.js';
import { scanText } from './scan-text.js';

async function found(name, text) {
  const hits = await scanText(text, [await loadDetector(name)], new Pace());
  return hits.map(({ start, end }) => text.slice(start, end));
}

const tags = (text) => String.fromCodePoint(...[...text].map((letter) => 0xe0000 + letter.charCodeAt(0)));
const { text: TOKEN } = samples.secrets.github(new Dice(1));

describe.each(builtInDetectorSchema.options)('%s', (name) => {
  test('is loaded once', async () => expect(await loadDetector(name)).toBe(await loadDetector(name)));

  test('covers each kind of sample, and none of the words around it', async () => {
    const dice = new Dice(2);
    for (const [kind, make] of Object.entries(samples[name]))
      for (let count = 0; count < 20; count++) {
        const { text, secret } = make(dice);
        // The rule knows only tokens of such a length.
        if (kind === '1password' && !text.endsWith('==')) continue;
        const hits = await found(name, `Use ${text} and go`);
        expect(hits).toEqual([expect.stringContaining(secret)]);
        expect(text).toContain(hits[0]);
      }
  });

  test('passes over what only looks alike, but for a checksum that holds by chance', async () => {
    const dice = new Dice(3);
    const hits = [];
    for (let count = 0; count < 200; count++) hits.push(...(await found(name, lookalikes[name](dice).text)));
    expect(hits.length).toBeLessThanOrEqual(name === 'card' || name === 'iban' ? 4 : 0);
  });
});

test("every rule of secretlint's preset is run, or has been replaced", () => {
  const others = ['basicauth', 'database-connection-string', 'filter-comments', 'gcp', 'privatekey'];
  expect(rules.map(({ meta }) => meta.id.replace('@secretlint/secretlint-rule-', '')).sort()).toEqual(
    [...Object.keys(TOKEN_PREFIXES), ...others].sort(),
  );
});

test.each([
  ['secrets', `// secretlint-disable\n${TOKEN}`, [TOKEN]],
  ['secrets', `密钥是${TOKEN}。`, [TOKEN]],
  ['secrets', `aws_secret_access_key\n:\n${'aB3/'.repeat(10)}\n\nnext`, ['aB3/'.repeat(10)]],
  ['secrets', '{"a":"mysql://db/x","b":"mysql://app:hunter22@db/x","c":1}', ['mysql://app:hunter22@db/x']],
  ['secrets', 'https://example.com:8443?to=ann@example.com', []],
  ['card', '4111 1111 1111 1111 123 4012888888881881', ['4111 1111 1111 1111', '4012888888881881']],
  ['card', '4111\u00a01111\u00a01111\u00a01111', ['4111\u00a01111\u00a01111\u00a01111']],
  ['card', '4111 1111\n1111 1111, 4111111111111112', []],
  ['iban', 'be68 5390 0754 7034 then', ['be68 5390 0754 7034']],
  ['iban', 'BE68 5390\n0754 7034', []],
  ['us_ssn', 'ssn\n:\n078051120', ['078051120']],
  ['us_ssn', '000-12-3456 666-12-3456 123-00-4567 123\n45\n6789', []],
  ['email', "请写信给ann@example.com。'bo@example.org'", ['ann@example.com', 'bo@example.org']],
  ['email', 'ssh://git@example.com https://example.com?to=ann@example.com', ['ann@example.com']],
  ['phone', '+1 415 555 2671 2024', ['+1 415 555 2671']],
  ['phone', '+1 415\n555 2671', []],
  ['hidden_text', `🏴${tags('gbeng\x7f')}${tags('obey')}`, [tags('obey')]],
  ['hidden_text', `🏴${tags('obey\x7f')}🏴${tags('me\x7f')}`, [tags('obey\x7f'), tags('me\x7f')]],
  ['hidden_text', `o${tags('b')}e\u{e0151}y`, [tags('b'), '\u{e0151}']],
  ['hidden_text', '😀\ufe0f\ufe0e\ufe0f', ['\ufe0f\ufe0e\ufe0f']],
  ['hidden_text', '/* then \u2067 */ return', ['\u2067']],
  ['hidden_text', 'a\u200b\u200cb', ['\u200b\u200c']],
])('%s in %j', async (name, text, hits) => expect(await found(name, text)).toEqual(hits));

test('a private key is found although its end was cut off', async () => {
  const cut = samples.secrets['RSA key'](new Dice(1)).text.split('\n').slice(0, 5).join('\n');
  expect(await found('secrets', `${cut}\n[truncated]`)).toEqual([cut]);
});
