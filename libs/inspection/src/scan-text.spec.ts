import * as fc from 'fast-check';
import type { BuiltInDetector, PatternDetector } from '#contracts/inspections';
import { Pace } from '#contracts/large-json/pace';
import { loadDetector } from './detectors.js';
import { checkPattern } from './pattern.js';
import { scanText } from './scan-text.js';

const TOKEN = ['ghp', 'aB3'.repeat(12)].join('_');
const armour = (edge: string) => `-----${edge} RSA PRIVATE KEY-----`;
const PRIVATE_KEY = [armour('BEGIN'), ...Array(50).fill('MIIE0a+/'.repeat(8)), armour('END')].join('\n');
const own = (pattern: string): PatternDetector => ({ name: 'own', pattern });

async function scan(text: string, ...specs: (BuiltInDetector | PatternDetector)[]) {
  return scanText(text, await Promise.all(specs.map(loadDetector)), new Pace());
}

async function found(text: string, ...specs: (BuiltInDetector | PatternDetector)[]) {
  return (await scan(text, ...specs)).map(({ start, end }) => text.slice(start, end));
}

async function redacted(text: string, ...specs: (BuiltInDetector | PatternDetector)[]) {
  const hits = await scan(text, ...specs);
  return hits.reduceRight((rest, { start, end }) => `${rest.slice(0, start)}#${rest.slice(end)}`, text);
}

describe('scanText', () => {
  it('gives the hits of several detectors in order, each once', async () => {
    const text = `ann@example.com\\n${TOKEN} bo@example.org`;
    expect(await found(text, 'secrets', 'email', 'secrets')).toEqual([
      'ann@example.com',
      TOKEN,
      'bo@example.org',
    ]);
  });

  it.each([
    ['a Unicode escape', `\\u0067${TOKEN.slice(1)}`],
    ['a nested escape', `\\\\\\\\u0067${TOKEN.slice(1)}`],
    ['percent escapes', TOKEN.replace('_', '%5F').replace('g', '%2567')],
    ['zero-width characters', [...TOKEN].join('\u200b')],
    ['an escaped soft hyphen', TOKEN.replace('_', '_\\u00ad')],
    ['full-width letters', TOKEN.replace('g', '\uff47')],
  ])('sees through %s', async (_name, written) => {
    expect(await found(`Use ${written}.`, 'secrets')).toEqual([written]);
  });

  it('leaves the escapes around a hit alone', async () => {
    expect(await found('To:\\nann@example.com\\n to%20bo@example.org', 'email')).toEqual([
      'ann@example.com',
      'bo@example.org',
    ]);
  });

  it('leaves nested JSON valid, whatever a pattern matches in a string', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'nud80\n\\😀é'), maxLength: 20 });
    const ascii = (value: string) =>
      JSON.stringify(value).replace(
        /[^ -~]/g,
        (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
      );
    await fc.assert(
      fc.asyncProperty(text, fc.constantFrom('n', 'u', 'd8', '0+', '😀'), async (value, pattern) => {
        const outer = JSON.parse(await redacted(JSON.stringify(ascii(value)), own(pattern)));
        expect(JSON.parse(outer).isWellFormed()).toBe(true);
      }),
      { seed: 1 },
    );
  });

  it.each<[BuiltInDetector | PatternDetector, string, number]>([
    ['secrets', PRIVATE_KEY, 16_640],
    ['secrets', JSON.stringify(PRIVATE_KEY).slice(1, -1), 33_280],
    ['card', '4111 1111 1111 1111', 8192],
    ['email', 'ann%40example.com', 8192],
    ['hidden_text', '\u{e0041}\u{e0042}', 8704],
    [own('\\bT-\\d+'), 'T-123456', 4096],
  ])('finds a hit whole wherever a window ends (%#)', async (spec, sample, edge) => {
    for (const back of [0, 1, 2, 4, 5, sample.length >> 1, sample.length - 1, sample.length]) {
      const text = `${' '.repeat(edge - back)}${sample}${' '.repeat(40_000)}`;
      expect(await found(text, spec)).toEqual([sample]);
    }
  });

  it("invents nothing at a window's edge", async () => {
    expect(await found('x4111111111111111 41111111111111110 '.repeat(5000), 'card')).toEqual([]);
    expect(await found('xab abx '.repeat(5000), own('^ab|ab$|\\bab\\b'))).toEqual([]);
    const england = '🏴\u{e0067}\u{e0062}\u{e0065}\u{e006e}\u{e0067}\u{e007f}';
    expect(await found(`${england} `.repeat(20_000), 'hidden_text')).toEqual([]);
  });

  it('follows a hit that is longer than any window', async () => {
    for (const [spec, sample] of [
      [own('token=\\w+'), `token=${'a'.repeat(30_000)}`],
      ['hidden_text', '\u{e0041}'.repeat(30_000)],
    ] as const)
      expect(await scan(` ${sample} end`, spec)).toMatchObject([{ start: 1, end: sample.length + 1 }]);
  });

  it('finds what a plain search finds, in a text of many windows', async () => {
    const text = Array.from({ length: 5000 }, (_, index) => `${index ** 3}`).join(' ');
    expect(await found(text, own('\\d{4}(?: \\d)?'))).toEqual(text.match(/\d{4}(?: \d)?/g));
  });
});

describe('a pattern', () => {
  it.each([
    ['(a', /not valid RE2: missing closing \)/],
    ['(?=a)b', /not valid RE2/],
    ['(a)\\1', /not valid RE2/],
    ['', /empty text/],
    ['a*', /empty text/],
    ['a|\\b', /empty text/],
    ['\\w{1,900}', /too large/],
    [`((${'a'.repeat(900)}){30}){30}`, /too large: its counts/],
    [`(${'a'.repeat(900)}){30}?(?i){30}`, /too large: its counts/],
    [`(?i)${'[B-\u{1e942}]'.repeat(160)}`, /slow to compile/],
    [`(?si:${'[B-\\x{01e942}]'.repeat(2)})`, /slow to compile/],
    [`[${'\\pL'.repeat(330)}]`, /slow to compile/],
  ])('%j is refused', (pattern, cause) => {
    expect(() => checkPattern(pattern)).toThrow(cause);
  });

  it('has lines, and may have counts', async () => {
    checkPattern('(?i)key-[a-z0-9]{32,128}');
    checkPattern('(?i)[а-яё一-龯]{2}\\p{Lu}\\pL+[({]{9}\\x{1000}\\Q){999}{999}\\E');
    expect(await found('a\nid: 1\nb', own('^id: \\d$'))).toEqual(['id: 1']);
  });
});
