import * as fc from 'fast-check';
import { argumentsText, fieldsOf } from './argument-fields.js';

const fields = fieldsOf({
  properties: {
    id: { type: 'integer' },
    note: { type: 'string' },
    urgent: { type: 'boolean' },
    tags: { type: 'array' },
  },
});

test('every digit is kept, at any depth, and blanks are left out', () => {
  expect(argumentsText(fields, [' 9007199254740993 ', '', 'false', '[1.10]']).replace(/\s/g, '')).toBe(
    '{"id":9007199254740993,"urgent":false,"tags":[1.10]}',
  );
});

test.each([
  [['1,5'], /^id: give a number/],
  [['1, "admin": true'], /^id: give a number/],
  [['', '', '', '[], "admin": true'], /^tags: this is not JSON/],
])('%j is refused by the name of its field', (values, message) => {
  expect(() => argumentsText(fields, values)).toThrow(message);
});

test('any name and text arrive as they were typed', async () => {
  await fc.assert(
    fc.property(fc.string(), fc.string({ unit: 'binary' }), (name, text) => {
      const one = fieldsOf({ properties: { [name]: { type: 'string' } }, required: [name] });
      expect(Object.entries(JSON.parse(argumentsText(one, [text])))).toEqual([[name, text]]);
    }),
    { seed: 7 },
  );
});

test('whatever an upstream gives as a schema makes a form', async () => {
  await fc.assert(
    fc.property(fc.jsonValue(), fc.jsonValue(), (property, required) => {
      expect(fieldsOf({ properties: { a: property }, required })).toHaveLength(1);
    }),
    { seed: 7 },
  );
});
