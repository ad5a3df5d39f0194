import * as fc from 'fast-check';
import { outlineOf, Part } from './json-layout.js';

const partsOf = (json: string): Part[] => outlineOf(json).partStarts.map((start) => new Part(json, start));
const linesOf = (json: string): string[] =>
  partsOf(json).flatMap(({ lines }) =>
    lines.map(({ depth, pieces }) => '  '.repeat(depth) + pieces.map(({ text }) => text).join('')),
  );
/** Reads what is shown as a person would: as JSON, with \u{...} for one character. */
const valueShownFor = (json: string): unknown =>
  JSON.parse(
    partsOf(json)
      .flatMap(({ lines }) => lines.flatMap(({ pieces }) => pieces))
      .map(({ kind, text }) =>
        kind === 'hidden' && text[2] === '{' ? String.fromCodePoint(parseInt(text.slice(3), 16)) : text,
      )
      .join(''),
  );

test('numbers keep every digit, and keys their order and repetitions', () => {
  expect(linesOf(' {"2":9007199254740993,"1":[1.10,-0,1e999,{ },[]],\n"2" : null} ')).toEqual([
    '{',
    '  "2": 9007199254740993,',
    '  "1": [',
    '    1.10,',
    '    -0,',
    '    1e999,',
    '    {},',
    '    []',
    '  ],',
    '  "2": null',
    '}',
  ]);
});

test.each([
  ['a bidi override', '\u202E', '\\u202E'],
  ['a zero-width space', '\u200B', '\\u200B'],
  ['a no-break space', '\u00A0', '\\u00A0'],
  ['a control', '\u001B', '\\u001B'],
  ['a Hangul filler', '\u3164', '\\u3164'],
  ['a variation selector', '\uFE0F', '\\uFE0F'],
  ['a tag', '\u{E0041}', '\\u{E0041}'],
  ['half a surrogate pair', '\uD800', '\\uD800'],
])('%s is shown and counted, in keys and values', (_name, character, escape) => {
  const json = JSON.stringify({ [`k${character}`]: `a${character}b` });
  expect(linesOf(json)[1]).toBe(`  "k${escape}": "a${escape}b"`);
  expect(outlineOf(json).hiddenCharacters).toBe(2);
});

test('an escape hides no letter, and text that looks like an escape is not taken for one', () => {
  const json = String.raw`"\u0072m \/ \ud83d\ude00 \\u202E \" \n"`;
  expect(linesOf(json)).toEqual([String.raw`"rm / 😀 \\u202E \" \n"`]);
  expect(outlineOf(json).hiddenCharacters).toBe(0);
});

test('what is shown reads back as the value that was sent', async () => {
  await fc.assert(
    fc.property(fc.json({ stringUnit: 'binary' }), (json) => {
      expect(valueShownFor(json)).toEqual(JSON.parse(json));
    }),
  );
});

test.each([
  ['one string', `"x${String.raw`😀\ud83d\ude00\\`.repeat(20_000)}"`],
  ['hidden characters', JSON.stringify('\u200B'.repeat(50_000))],
  ['many values', JSON.stringify(Array.from({ length: 20_000 }, (_, id) => ({ id })))],
])('a long text of %s comes in small parts that lose nothing', (_name, json) => {
  const parts = partsOf(json);
  expect(parts.length).toBeGreaterThan(5);
  for (const { lines } of parts) expect(lines.flatMap(({ pieces }) => pieces).length).toBeLessThan(5000);
  expect(valueShownFor(json)).toEqual(JSON.parse(json));
  expect(outlineOf(json).hiddenCharacters).toBe(json.split('\u200B').length - 1);
});
