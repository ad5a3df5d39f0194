import { FixedArguments } from './fixed-arguments.js';
import { schemaWithout, undescribedIn } from './shaped-schema.js';

const text = { type: 'string' };
const object = (properties, required) => ({ type: 'object', properties, required });
const fixed = FixedArguments.of({ owner: 'acme' }, 'server');

test.each([
  [
    'properties, in any spelling',
    object({ owner: text, Owner: text, a: text }, ['owner', 'a']),
    object({ a: text }, ['a']),
  ],
  [
    'nothing deeper',
    object({ a: object({ owner: text }, ['owner']) }),
    object({ a: object({ owner: text }, ['owner']) }),
  ],
  [
    'allOf',
    { allOf: [object({ owner: text }, ['owner']), object({ a: text })] },
    { allOf: [object({}), object({ a: text })] },
  ],
  [
    'the alternatives for its other values',
    {
      oneOf: [object({ owner: { const: 'acme' }, a: text }), object({ owner: { enum: ['other'] }, b: text })],
    },
    { anyOf: [object({ a: text })] },
  ],
  [
    'conditions, dependencies and examples',
    {
      if: { required: ['owner'] },
      then: { required: ['a'] },
      not: object({ owner: { const: 'x' } }),
      dependentRequired: { owner: ['a'], b: ['owner', 'c'] },
      examples: [{ owner: 'x' }],
      minProperties: 2,
    },
    { dependentRequired: { b: ['c'] }, minProperties: 1 },
  ],
  [
    'a definition at the top',
    { $ref: '#/$defs/In', $defs: { In: object({ owner: text, a: text }) } },
    { ...object({ a: text }), $defs: {} },
  ],
  [
    'a property that another refers to',
    object({ owner: { ...text, 'x-mcp-header': 'Owner' }, a: { $ref: '#/properties/owner' } }),
    { ...object({ a: { $ref: '#/$defs/moved1' } }), $defs: { moved1: text } },
  ],
])('a fixed argument leaves %s', (_about, schema, expected) => {
  const before = JSON.stringify(schema);
  expect(schemaWithout(schema, fixed)).toEqual(expected);
  expect(JSON.stringify(schema)).toBe(before);
});

test('a definition that includes itself comes to an end', () => {
  const loop = { $ref: '#/$defs/A' };
  const schema = { ...loop, $defs: { A: { allOf: [loop, loop], not: loop } } };
  expect(schemaWithout(schema, fixed)).toBe(schema);
  expect(undescribedIn(schema, fixed)).toEqual([{ path: 'owner', known: [] }]);
});

test("fields leave an operation's body, which the caller owes only for its other required ones", () => {
  const inBody = FixedArguments.of({ body: { from: 'us' } }, 'account');
  const without = (body) => schemaWithout(object({ body }, ['body']), inBody);
  expect(without(object({ from: text, to: text }, ['from', 'to']))).toEqual(
    object({ body: object({ to: text }, ['to']) }, ['body']),
  );
  expect(without(object({ from: text, to: text }, ['from']))).toEqual(object({ body: object({ to: text }) }));
  expect(without(object({ from: text }))).toEqual(object({}));
  expect(undescribedIn(object({ body: object({ form: text }) }), inBody)).toEqual([
    { path: 'body.from', known: ['body.form'] },
  ]);
  expect(undescribedIn(object({ body: { type: 'object' } }), inBody)).toEqual([]);
});
