import { Ajv2020 } from 'ajv/dist/2020.js';
import * as fc from 'fast-check';
import { MAX_SCHEMA_BYTES, OperationReader } from './operation-reader.js';
import { operationsOf } from './operations.js';
import { References } from './references.js';

async function written(schema, maxBytes) {
  const document = {
    paths: { '/a': { post: { requestBody: { content: { 'application/json': { schema } } } } } },
  };
  const reader = new OperationReader(document, await References.of(document));
  return reader.read(operationsOf(document)[0], { maxBytes }).body.schema;
}

test.each([
  [
    { type: 'string', nullable: true, enum: ['a'] },
    { type: ['string', 'null'], enum: ['a', null] },
  ],
  [
    { type: 'integer', minimum: 1, exclusiveMinimum: true, maxLength: 2 },
    { type: 'integer', exclusiveMinimum: 1 },
  ],
  [{ type: 'string', pattern: '\\p{Alpha}[', example: 1, 'x-a': 1, xml: {} }, { type: 'string' }],
  [
    { type: 'string', format: 'binary', maxLength: 9 },
    { type: 'string', contentEncoding: 'base64' },
  ],
  [{ type: 'array' }, { type: 'array', items: {} }],
  [
    { type: ['string', 'integer'], minimum: 1 },
    { anyOf: [{ type: 'string' }, { type: 'integer', minimum: 1 }] },
  ],
  [
    { items: { type: 'string', format: 'uuid' } },
    { type: 'array', items: { type: 'string', description: 'Format: uuid.' } },
  ],
  [
    { items: { type: 'object', nullable: true } },
    { type: 'array', items: { anyOf: [{ type: 'object' }, { type: 'null' }] } },
  ],
  [
    {
      allOf: [
        { properties: { id: { readOnly: true }, a: { type: 'string' } }, required: ['id'] },
        { required: ['a', 'b'] },
      ],
    },
    { type: 'object', properties: { a: { type: 'string' }, b: {} }, required: ['a', 'b'] },
  ],
])('%j becomes %j', async (given, expected) => expect(await written(given)).toEqual(expected));

test('a large schema loses depth and descriptions, and keeps its own fields', async () => {
  const objectOf = (inner) => ({
    description: 'Long. '.repeat(100),
    properties: Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`field${at}`, inner])),
  });
  const schema = await written(objectOf(objectOf(objectOf({ type: 'string' }))));
  expect(Object.keys(schema.properties)).toHaveLength(60);
  expect(JSON.stringify(schema).length).toBeLessThan(MAX_SCHEMA_BYTES);
});

test('whatever is cut, a schema compiles strictly and takes all that the original took', async () => {
  const name = fc.constantFrom('a', 'b');
  const scalar = fc.constantFrom('', 'a', 'ab', 0, 1, 1.5, true, null);
  const some = (item) => fc.array(item, { minLength: 1, maxLength: 3 });
  const optional = (fields, requiredKeys = []) => fc.record(fields, { requiredKeys, noNullPrototype: true });
  const typed = (...types) =>
    fc.constantFrom(...types, ...types.map((type) => [type, 'null']), [types[0], 'boolean']);
  const { schema, value } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 3 },
      optional({
        type: typed('string', 'integer', 'number'),
        enum: fc.uniqueArray(scalar, { minLength: 1 }),
        minimum: fc.nat(1),
        maxLength: fc.nat(1),
      }),
      optional({ type: typed('array'), items: tie('schema'), prefixItems: some(tie('schema')) }, ['type']),
      optional(
        {
          type: typed('object'),
          properties: fc.dictionary(name, tie('schema'), { maxKeys: 2 }),
          required: fc.uniqueArray(name),
          additionalProperties: fc.oneof(fc.boolean(), tie('schema')),
          patternProperties: fc.constant({ '^b': {} }),
          oneOf: some(tie('schema')),
        },
        ['type'],
      ),
      fc.dictionary(fc.constantFrom('allOf', 'anyOf', 'oneOf'), some(tie('schema')), { maxKeys: 2 }),
    ),
    value: fc.oneof(
      { maxDepth: 2 },
      scalar,
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(name, tie('value'), { maxKeys: 2 }),
    ),
  }));
  const [lenient, strict] = [false, true].map(
    (isStrict) => new Ajv2020({ strict: isStrict, code: { optimize: false } }),
  );
  const values = JSON.parse(JSON.stringify(await fc.sample(value, { seed: 1, numRuns: 300 })));
  const property = fc.asyncProperty(schema, fc.constantFrom(100, 300, 8000), async (items, maxBytes) => {
    const given = JSON.parse(JSON.stringify({ type: 'array', items }));
    const [before, after] = [lenient.compile(given), strict.compile(await written(given, maxBytes))];
    expect(values.filter((each) => before([each]) && !after([each]))).toEqual([]);
  });
  await fc.assert(property, { seed: 21, numRuns: 150 });
});
