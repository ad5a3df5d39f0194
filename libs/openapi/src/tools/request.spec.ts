import * as fc from 'fast-check';
import { parseJson } from '#contracts/json';
import { JsonText } from '#contracts/json-text';
import { definitionOf, inputSchemaOf } from './definition.js';
import { requestOf } from './request.js';

const SEEDED = { seed: 21, numRuns: 500 };
const parameter = (place, name, more) => ({ name, in: place, schema: {}, ...more });
const post = (type, schema, body, encoding) =>
  requestOf('POST /', { body: { type, schema, encoding } }, { body });
const formOf = ({ headers, body }) => new Response(body, { headers }).formData();
const file = { type: 'string', contentEncoding: 'base64' };

// The examples are those of the OpenAPI specification's table of styles.
const COLORS = ['blue', ['blue', 'black'], { R: 100, G: 200 }];

test.each([
  ['simple', false, 'blue', 'blue,black', 'R,100,G,200'],
  ['simple', true, 'blue', 'blue,black', 'R=100,G=200'],
  ['label', false, '.blue', '.blue,black', '.R,100,G,200'],
  ['label', true, '.blue', '.blue.black', '.R=100.G=200'],
  ['matrix', false, ';color=blue', ';color=blue,black', ';color=R,100,G,200'],
  ['matrix', true, ';color=blue', ';color=blue;color=black', ';R=100;G=200'],
])('a path in the style %s, explode %s', (style, explode, ...paths) => {
  const operation = { parameters: [parameter('path', 'color', { style, explode })] };
  expect(COLORS.map((color) => requestOf('GET /{color}', operation, { color }).path.slice(1))).toEqual(paths);
});

test.each([
  [undefined, undefined, 'color=blue', 'color=blue&color=black', 'R=100&G=200'],
  ['form', false, 'color=blue', 'color=blue,black', 'color=R,100,G,200'],
  ['spaceDelimited', undefined, 'color=blue', 'color=blue%20black', 'color=R%20100%20G%20200'],
  ['pipeDelimited', false, 'color=blue', 'color=blue%7Cblack', 'color=R%7C100%7CG%7C200'],
  [
    'deepObject',
    true,
    'color=blue',
    'color%5B0%5D=blue&color%5B1%5D=black',
    'color%5BR%5D=100&color%5BG%5D=200',
  ],
  [
    'json',
    false,
    'color=%22blue%22',
    'color=%5B%22blue%22%2C%22black%22%5D',
    'color=%7B%22R%22%3A100%2C%22G%22%3A200%7D',
  ],
])('a query in the style %s, explode %s', (style, explode, ...queries) => {
  const operation = { parameters: [parameter('query', 'color', { style, explode })] };
  expect(COLORS.map((color) => requestOf('GET /', operation, { color }).query)).toEqual(queries);
});

test('a form nests as Stripe reads it, and without a style has an object as JSON', () => {
  const body = { items: [{ price: 'a b', meta: { n: 1 } }], to: ['x', 'y'], plain: { a: 1 }, none: null };
  const request = post('application/x-www-form-urlencoded', {}, body, { items: { style: 'deepObject' } });
  expect(decodeURIComponent(request.body.toString())).toBe(
    'items[0][price]=a+b&items[0][meta][n]=1&to=x&to=y&plain={"a":1}',
  );
});

test('numbers keep every digit', () => {
  const integer = { schema: { type: 'integer' } };
  const parameters = ['path', 'query', 'header'].map((place) => parameter(place, place, integer));
  const operation = { parameters, body: { type: 'application/json', schema: { type: 'object' } } };
  const big = '9007199254740993';
  const args = parseJson(`{"path":${big},"query":${big},"header":"${big}","body":{"a":${big},"b":1.10}}`);
  const { path, query, headers, body } = requestOf('POST /{path}', operation, args);
  expect([path, query, headers.header, String(body)]).toEqual([
    `/${big}`,
    `query=${big}`,
    big,
    `{"a":${big},"b":1.10}`,
  ]);
  expect(String(post('application/json', {}, new JsonText(Buffer.from('[1.0]'))).body)).toBe('[1.0]');
});

test('text and bytes are sent as they are', () => {
  expect(post('application/xml', { type: 'object' }, '<a/>').body).toEqual(Buffer.from('<a/>'));
  expect(post('*/*', file, 'data:image/png;base64,/wA=')).toMatchObject({
    headers: { 'content-type': 'image/png' },
    body: Buffer.from([255, 0]),
  });
  expect(() => post('image/png', file, 'not base64!')).toThrow(/"body" must be in base64/);
});

test('a multipart body depends only on its content', async () => {
  const schema = { properties: { meta: {}, files: { type: 'array', items: file } } };
  const files = ['/wA=', 'data:text/csv;name=a.csv,1,2'];
  const request = post('multipart/form-data', schema, { files, meta: { a: 1 } });
  expect(post('multipart/form-data', schema, { meta: { a: 1 }, files })).toEqual(request);
  const form = await formOf(request);
  expect(form.get('meta')).toBe('{"a":1}');
  const [first, second] = form.getAll('files');
  expect([...(await first.bytes())]).toEqual([255, 0]);
  expect([second.name, second.type, await second.text()]).toEqual(['a.csv', 'text/csv', '1,2']);
});

describe('an operation with several arguments', () => {
  const item = {
    type: 'object',
    required: ['name'],
    properties: { size: { anyOf: [{ type: 'integer' }, { type: 'null' }] } },
  };
  const operation = {
    summary: 'Adds things',
    parameters: [
      parameter('query', 'id', { schema: { type: 'integer' } }),
      parameter('query', '$top'),
      parameter('query', 'body', { schema: { enum: ['a', 'b'] } }),
      parameter('query', 'filter'),
      parameter('header', 'Authorization', { required: true }),
    ],
    body: { type: 'application/json', schema: { type: 'array', items: item } },
  };

  test('has another name only for those that collide, or that a client would refuse', () => {
    const { properties, required } = inputSchemaOf('POST /{id}', operation);
    expect([Object.keys(properties), required]).toEqual([
      ['id', 'query_id', 'top', 'query_body', 'filter', 'body'],
      ['id'],
    ]);
    expect(requestOf('POST /{id}', operation, { id: 1, query_id: 2, top: 3, filter: null })).toMatchObject({
      path: '/1',
      query: 'id=2&%24top=3',
    });
    expect(definitionOf('add', 'POST /{id}', operation, 'write')).toMatchObject({
      description: 'Adds things\n\nPOST /{id}',
      annotations: { readOnlyHint: false, destructiveHint: false },
    });
  });

  test.each([
    [{ id: undefined }, '"id" is required'],
    [{ limit: 1 }, '"limit" is not an argument'],
    [{ id: ['a'] }, '"id" must be a string'],
    [{ query_id: 'x' }, '"query_id" must be an integer'],
    [{ query_body: 'c' }, '"query_body" must be one of ["a","b"]'],
    [{ filter: { 'ID[]': 1 } }, '"filter.ID[]" is the name of another parameter'],
    [{ body: '[]' }, '"body" must be a list'],
    [{ body: [{}] }, '"body[0].name" is required'],
    [{ body: [{ name: 'a', size: '1' }] }, '"body[0].size" must be an integer'],
  ])('refuses %j', (args, message) => {
    expect(() => requestOf('POST /{id}', operation, { id: 'a', ...args })).toThrow(message);
  });
});

describe('a value stays a value', () => {
  const pieces = [
    '/',
    '..',
    '.',
    '%2F',
    '%',
    '?',
    '#',
    ';',
    ':cancel',
    '\r\n',
    '\n',
    '\\',
    '&',
    '=',
    '"',
    ' ',
    '--',
    'é',
    'a',
    'b',
  ];
  const hostile = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 5 });
  const unlessRefused = (make) => {
    try {
      return make();
    } catch (error) {
      expect(error.code).toBe('invalid_arguments');
      return fc.pre(false);
    }
  };

  test.each(['path', 'query', 'header'])('in the %s', async (place) => {
    const operation = { parameters: ['path', 'query', 'header'].map((each) => parameter(each, each)) };
    await fc.assert(
      fc.property(hostile, (value) => {
        const args = { path: 'p', query: 'q', header: 'h', [place]: value };
        const { path, query, headers } = unlessRefused(() => requestOf('GET /a/{path}/b', operation, args));
        const url = new URL(`http://host${path}?${query}`);
        expect(url.pathname).toMatch(/^\/a\/[\w.~%-]+\/b$/);
        expect(decodeURIComponent(url.pathname)).toBe(`/a/${args.path}/b`);
        expect(decodeURIComponent(url.pathname).split('/')).not.toContain('..');
        expect([...url.searchParams]).toEqual([['query', args.query]]);
        expect([...new Headers(headers)]).toEqual([['header', args.header.trim()]]);
      }),
      SEEDED,
    );
  });

  test('in a variable that may have slashes', async () => {
    await fc.assert(
      fc.property(hostile, (rest) => {
        const { path } = unlessRefused(() => requestOf('GET /a/{+rest}', {}, { rest }));
        expect(new URL(path, 'http://host').pathname).toMatch(/^\/a(\/[\w.~%-]+)+$/);
        expect(path.split('/').slice(2).map(decodeURIComponent)).toEqual(rest.split('/'));
      }),
      SEEDED,
    );
  });

  test.each(['multipart/form-data', 'application/x-www-form-urlencoded'])('in %s', async (type) => {
    await fc.assert(
      fc.asyncProperty(hostile, hostile, async (name, value) => {
        const request = unlessRefused(() => post(type, {}, { [name]: value }));
        expect([...(await formOf(request))]).toEqual([[name, value]]);
      }),
      { ...SEEDED, numRuns: 200 },
    );
  });
});
