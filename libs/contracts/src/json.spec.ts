import * as fc from 'fast-check';
import { digestJson, isObject, parseJson } from './json.js';

const runs = { seed: 1, numRuns: 500 };
const number = fc.stringMatching(/^-?(0|[1-9]\d{0,25})(\.\d{1,25})?([eE][+-]?\d{1,3})?$/);
const string = fc
  .string({ unit: fc.constantFrom('"', '\\', '[', '{', '1', '-', 'é', '\n') })
  .map((text) => JSON.stringify(text));
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 4 },
    number,
    string,
    fc.constantFrom('true', 'null'),
    tie('array'),
    tie('object'),
  ),
  array: fc.array(tie('json'), { maxLength: 4 }).map((items) => `[${items}]`),
  object: fc
    .array(tie('json'), { maxLength: 4 })
    .map((items) => `{${items.map((item, index) => `"k${index}":${item}`)}}`),
}));
const depthOf = (value) =>
  Array.isArray(value) || isObject(value) ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;

test('parsing and serialising gives the same text back', async () => {
  await fc.assert(
    fc.property(json, (text) => JSON.stringify(parseJson(text)) === text),
    runs,
  );
});

test('the depth limit is exact, whatever the strings hold', async () => {
  await fc.assert(
    fc.property(json, (text) => {
      const depth = depthOf(parseJson(text));
      parseJson(text, depth);
      expect(() => parseJson(`[${text}]`, depth)).toThrow(/nested deeper/);
    }),
    runs,
  );
});

test('a digest ignores the order of keys, and no digit', () => {
  const digest = (text) => digestJson(parseJson(text));
  expect(digest('{"a":1,"b":{"d":[1,2],"c":0}}')).toBe(digest('{"b":{"c":0,"d":[1,2]},"a":1}'));
  expect(digest('{"id":9007199254740993}')).not.toBe(digest('{"id":9007199254740992}'));
  expect(digest('[1,2]')).not.toBe(digest('[2,1]'));
});
