import * as fc from 'fast-check';
import { revealedJson } from './plain-text.js';

const tricky = fc.constantFrom(
  '<!here>',
  '<@U1>',
  '<https://a.example|b>',
  '&lt;',
  '\u202e',
  '\u{e0041}',
  '\n',
  '"',
  '\\',
  '{',
  ',',
);
const text = fc.array(fc.oneof(tricky, fc.string({ unit: 'binary' }))).map((parts) => parts.join(''));

test('what is shown is the same JSON, with nothing invisible and no markup', async () => {
  await fc.assert(
    fc.property(fc.dictionary(text, fc.oneof(text, fc.jsonValue())), (value) => {
      const json = JSON.stringify(value, null, '\t');
      const shown = revealedJson(json);
      expect(JSON.parse(shown)).toEqual(JSON.parse(json));
      expect(shown).not.toMatch(/(?![ \n])[\p{C}\p{Z}]|<[!@#]|<https:|&lt;/u);
    }),
    { seed: 18 },
  );
});

test('numbers keep their digits, and needless escapes are decoded', () => {
  expect(revealedJson('{"id":9007199254740993,"run":"\\u0072m a > b","none":[ ]}')).toBe(
    '{\n  "id": 9007199254740993,\n  "run": "rm a > b",\n  "none": []\n}',
  );
});
