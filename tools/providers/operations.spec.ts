import { readdirSync, readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { isGraphqlEndpoint, splitEndpoint, VARIABLE } from '#contracts/endpoint';
import { exposedName } from '#contracts/names';
import { operationSchema } from '#contracts/providers/operation';
import { summaryOf } from './summary.mjs';
import { trim } from './trim.mjs';

const at = (file) => new URL(`../../providers/${file}`, import.meta.url);
const read = (file) => JSON.parse(readFileSync(at(file), 'utf8'));
const ids = readdirSync(at('operations')).map((file) => file.replace(/\.json$/, ''));

/** What Toolgate itself says of a format. */
const OWN_WORDS = /^(The whole body, as [\w/+.-]+\.|Format: [\w-]+\.)$/;
const NO_ARGUMENT =
  /^(access_token|oauth_token|hapikey|authorization|_method|\$httpMethod|x-http-method.*)$/i;
const KEYWORDS = new Set(
  `type enum default description contentEncoding anyOf items properties required additionalProperties pattern uniqueItems
  minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems`.split(
    /\s+/,
  ),
);

const argumentsOf = ({ parameters = [], body = [] }) => parameters.concat(body);
const partsOf = (schema) => [
  schema,
  ...[
    ...(schema.anyOf ?? []),
    ...Object.values(schema.properties ?? {}),
    schema.items,
    schema.additionalProperties,
  ]
    .filter(Boolean)
    .flatMap(partsOf),
];

test('the ten most used providers have operations', () => {
  const ten = 'github gmail google-calendar google-drive slack jira notion stripe hubspot outlook';
  expect(ids).toEqual(expect.arrayContaining(ten.split(' ')));
});

describe.each(ids)('%s', (id) => {
  const { endpoints, hosts } = read(`${id}.json`);
  const entries = Object.entries(read(`operations/${id}.json`));
  const keysWhere = (isWrong) =>
    entries.filter(([key, operation]) => isWrong(operation, key)).map(([key]) => key);

  test('each operation is valid and small, and fits its endpoint', () => {
    expect(keysWhere((operation) => !operationSchema.safeParse(operation).success)).toEqual([]);
    expect(keysWhere((operation) => JSON.stringify(operation).length > 8500)).toEqual([]);
    expect(keysWhere((_, key) => !endpoints[key]?.name || isGraphqlEndpoint(key))).toEqual([]);
    expect(keysWhere(({ host }) => host && !hosts.includes(host))).toEqual([]);
    expect(keysWhere(({ method }, key) => method && !splitEndpoint(key).methods.includes(method))).toEqual(
      [],
    );
    expect(
      keysWhere(({ parameters = [] }, key) => {
        const variables = new Set(key.match(VARIABLE)?.map((variable) => variable.replace(/[{+}]/g, '')));
        return (
          [...variables].join() !== parameters.flatMap((each) => (each.in === 'path' ? each.name : [])).join()
        );
      }),
    ).toEqual([]);
  });

  test('no two have one id or one tool', () => {
    const byTool = Map.groupBy(entries, ([key]) => exposedName(id, endpoints[key].name));
    expect([...byTool].filter(([, group]) => group.length > 1).map(([tool]) => tool)).toEqual([]);
  });

  test('none takes a credential or another method', () => {
    const namesOf = ({ parameters = [], body }) => [
      ...parameters.flatMap((each) => (each.in === 'path' ? [] : each.name)),
      ...(body?.type.includes('form') ? Object.keys(body.schema.properties ?? {}) : []),
    ];
    // Elsewhere these two are ordinary words: a card's token at Stripe, a property's key at Jira.
    const own = id === 'slack' ? 'token' : hosts[0].endsWith('.googleapis.com') && 'key';
    expect(
      keysWhere((operation) => namesOf(operation).some((name) => name === own || NO_ARGUMENT.test(name))),
    ).toEqual([]);
  });

  test("none has the vendor's prose", () => {
    const isProse = ({ description, default: value }) =>
      (description !== undefined && !OWN_WORDS.test(description)) || /\s/.test(value ?? '');
    const isWrong = (schema) => isProse(schema) || Object.keys(schema).some((key) => !KEYWORDS.has(key));
    expect(
      keysWhere(({ summary, description }, key) => description || summary !== summaryOf(endpoints[key].name)),
    ).toEqual([]);
    expect(
      keysWhere((operation) =>
        argumentsOf(operation).some((each) => isProse(each) || partsOf(each.schema).some(isWrong)),
      ),
    ).toEqual([]);
  });

  test('the largest schemas, and a sample of the others, compile in Ajv', () => {
    const ajv = new Ajv2020({ strict: true, validateSchema: false, meta: false, code: { optimize: false } });
    const texts = entries.flatMap(([, operation]) =>
      argumentsOf(operation).map(({ schema }) => JSON.stringify(schema)),
    );
    const distinct = [...new Set(texts)].sort((one, other) => other.length - one.length);
    for (const text of distinct.filter((_, index) => index % 25 === 0)) ajv.compile(JSON.parse(text));
  });
});

test('trimming loosens the largest field, and leaves the others whole', () => {
  const object = (properties) => ({ type: 'object', properties, required: Object.keys(properties) });
  const small = () => object({ price: object({ amount: { type: 'integer' } }) });
  const large = object(
    Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`method${index}`, small()])),
  );

  const { properties } = trim({ body: { schema: object({ items: small(), options: large }) } }).body.schema;

  expect(properties.items).toEqual(small());
  expect(properties.options.properties.method7).toEqual({ type: 'object' });
});
