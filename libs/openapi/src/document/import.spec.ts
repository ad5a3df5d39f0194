import { importDocument } from './import.js';

const SERVERS = [{ url: 'https://api.example.com' }];
const HIDDEN = String.fromCodePoint(0xe0041, 0xe0042);

const read = (paths, { document = {}, context = {}, ...fields } = {}) =>
  importDocument(
    { id: 'x', document: { openapi: '3.0.3', servers: SERVERS, paths, ...document }, ...fields },
    context,
  );
const operationOf = async (definition, options) =>
  (await read({ '/a': { post: definition } }, options)).provider.endpoints['POST /a'].operation;
const withBody = (schema, type = 'application/json') => ({
  requestBody: { content: { [type]: { schema } } },
});
const idsOf = ({ operations }) => operations.map(({ id }) => id);

describe('YAML', () => {
  const head = 'openapi: 3.1.0\nservers: [{url: "https://a.example.com"}]\n';

  test('may have a BOM, CRLF, merge keys and dates', async () => {
    const text = `\ufeff${head}x-p: &p {name: day, in: query}
paths: {/a: {get: {parameters: [{<<: *p, schema: {type: string, enum: [2024-01-01, no, 1]}}]}}}`;
    for (const document of [text.replaceAll('\n', '\r\n'), Buffer.from(text), Buffer.from(text, 'utf16le')]) {
      const { provider } = await importDocument({ id: 'x', document });
      expect(provider.endpoints['GET /a'].operation.parameters).toEqual([
        { name: 'day', in: 'query', schema: { type: 'string', enum: ['2024-01-01', 'no', '1'] } },
      ]);
    }
  });

  test('with aliases that would expand without end gives a small provider', async () => {
    const levels = Array.from({ length: 40 }, (_, at) => {
      const [inner, list] = [`*s${at}`, `*l${at}`];
      return `x-l${at + 1}: &l${at + 1} [${list}, ${list}]
x-s${at + 1}: &s${at + 1} {allOf: [${inner}, ${inner}], anyOf: [${inner}, ${inner}], properties: {a: ${inner}, b: ${inner}}, default: ${list}, enum: ${list}, description: ${list}}`;
    });
    const document = `${head}x-s0: &s0 {type: object}\nx-l0: &l0 [a]\n${levels.join('\n')}
info: {title: *l40}
paths: {/a: {post: {tags: *l40, summary: *l40, requestBody: {content: {application/json: {schema: *s40}}}}}}`;
    const imported = await importDocument({ id: 'x', document });
    expect(idsOf(imported)).toEqual(['post_a']);
    expect(JSON.stringify(imported).length).toBeLessThan(10_000);
  });
});

describe('a reference', () => {
  test('is followed for path items, parameters and bodies, and cut where it is circular', async () => {
    const node = { $ref: '#/components/schemas/Node' };
    const components = {
      pathItems: {
        A: {
          parameters: [{ $ref: '#/components/parameters/P' }],
          post: { requestBody: { $ref: '#/components/requestBodies/B' } },
        },
      },
      parameters: { P: { name: 'p', in: 'query', schema: { type: 'integer' } } },
      requestBodies: { B: withBody(node).requestBody },
      schemas: { Node: { type: 'object', properties: { next: node } } },
    };
    const { provider } = await read(
      { '/a': { $ref: '#/components/pathItems/A' } },
      { document: { components } },
    );
    expect(provider.endpoints['POST /a'].operation).toEqual({
      parameters: [{ name: 'p', in: 'query', schema: { type: 'integer' } }],
      body: {
        type: 'application/json',
        schema: { type: 'object', properties: { next: { type: 'object' } } },
      },
    });
  });

  test.each([
    ['#/nowhere', /leads nowhere/],
    ['#/x-loop', /circle/],
    ['file:///pet.json', /not an http/],
    ['pet.json', /another file/],
    ['https://other.example.com/pet.json', /another document/],
  ])('to %s costs only its operation', async ($ref, reason) => {
    const document = { 'x-loop': { $ref: '#/x-loop' } };
    const imported = await read({ '/a': { get: {}, post: withBody({ $ref }) } }, { document });
    expect(Object.keys(imported.provider.endpoints)).toEqual(['GET /a']);
    expect(imported.skipped).toEqual([{ endpoint: 'POST /a', reason: expect.stringMatching(reason) }]);
  });

  test('to another document is loaded once, only over HTTP, and only if a request needs it', async () => {
    const files = {
      'https://docs.example.com/v1/parts/pet.yaml':
        'Pet: {properties: {a: {$ref: "#/Name"}, b: {$ref: age.json}}}\nName: {type: string}',
      'https://docs.example.com/v1/parts/age.json': '{"type": "integer"}',
    };
    const asked = [];
    const load = async (url) => {
      asked.push(url);
      if (!files[url]) throw new Error('Refused.');
      return { content: files[url], url };
    };
    const pet = { ...withBody({ $ref: 'parts/pet.yaml#/Pet' }), responses: { 404: { $ref: 'unused.json' } } };
    const item = {
      post: pet,
      put: pet,
      patch: withBody({ $ref: 'gone.json' }),
      delete: withBody({ $ref: 'file:///a.json' }),
    };
    const context = { documentUrl: 'https://docs.example.com/v1/api.yaml', load };
    const { provider, skipped } = await read({ '/a': item }, { context });
    expect(provider.endpoints['PUT /a'].operation.body.schema.properties).toEqual({
      a: { type: 'string' },
      b: { type: 'integer' },
    });
    expect(asked.sort()).toEqual(['https://docs.example.com/v1/gone.json', ...Object.keys(files).sort()]);
    expect(skipped.map(({ reason }) => reason)).toEqual([
      expect.stringMatching(/loaded: Refused/),
      expect.stringMatching(/not an http/),
    ]);
  });

  test('cannot make a large provider of a small document', async () => {
    const tags = Array.from({ length: 20 }, (_, at) => String(at).padEnd(200, 'x'));
    const paths = Array.from({ length: 400 }, (_, at) => [`/a${at}`, { $ref: '#/x-item' }]);
    const document = { 'x-item': { post: { tags } } };
    const { provider, skipped } = await read(Object.fromEntries(paths), { document });
    expect(JSON.stringify(provider).length).toBeLessThan(1_500_000);
    expect(skipped[0].reason).toMatch(/take all of/);
  });
});

describe('the server', () => {
  const context = { documentUrl: 'http://docs.example.com:81/spec/api.json?key=1' };
  const templated = {
    servers: [{ url: 'https://{region}.example.com/{v}', variables: { v: { default: 'v1' } } }],
  };
  const swagger = { openapi: undefined, swagger: '2.0', servers: undefined, basePath: '/v2' };

  test.each([
    [{ document: { servers: [] }, context }, 'http://docs.example.com:81/a'],
    [{ document: { servers: [{ url: '/v1/' }] }, context }, 'http://docs.example.com:81/v1/a'],
    [{ document: { servers: [{ url: './v1' }] }, context }, 'http://docs.example.com:81/spec/v1/a'],
    [
      { document: { servers: [{ url: '/v1' }] }, context, hosts: ['b.example.com'] },
      'https://b.example.com/v1/a',
    ],
    [
      { document: { servers: [{ url: 'http://a.example.com' }] }, hosts: ['b.example.com'] },
      'http://b.example.com/a',
    ],
    [{ document: { servers: [{ url: 'a.example.com/v1' }] } }, 'https://a.example.com/v1/a'],
    [{ document: templated, variables: { region: 'eu' } }, 'https://eu.example.com/v1/a'],
    [{ document: templated, baseUrl: 'http://b.example.com:8/x' }, 'http://b.example.com:8/x/a'],
    [{ document: swagger, context }, 'http://docs.example.com:81/v2/a'],
    [{ document: { ...swagger, host: 'a.example.com' }, context }, 'https://a.example.com/v2/a'],
  ])('of %j is %s', async (options, url) => {
    const { provider, operations } = await read({ '/a': { get: {} } }, options);
    expect(`${provider.scheme}://${provider.hosts[0]}${operations[0].endpoint.slice(4)}`).toBe(url);
  });

  test('is asked for if a variable has no value', () =>
    expect(read({ '/a': { get: {} } }, { document: templated })).rejects.toThrow(
      /\{region\}.*give variables/,
    ));

  test("of one operation gets credentials only if it is among the admin's hosts", async () => {
    const paths = { '/a': { get: {}, post: { servers: [{ url: 'https://files.example.com' }] } } };
    expect((await read(paths)).skipped[0].reason).toMatch(/add files.example.com to hosts/);
    const { provider } = await read(paths, { hosts: ['api.example.com', 'files.example.com'] });
    expect(provider.endpoints['POST /a'].operation.host).toBe('files.example.com');
  });
});

test('ids are unique and readable, and stay with their endpoints', async () => {
  const named = (operationId) => ({ get: { operationId } });
  const paths = {
    '/v1/pets/{id}': named(),
    '/a': named('list'),
    '/b': named('list'),
    '/c': named('request'),
    '/d': named('pets/get all'),
  };
  const first = await read(paths);
  expect(idsOf(first)).toEqual(['get_pets_by_id', 'list', 'list_get_b', 'request_get_c', 'pets_get_all']);
  const later = { '/pets/{id}': named(), '/0': named('list'), ...paths };
  expect(idsOf(await read(later, { context: { previous: first.provider } }))).toEqual([
    'get_pets_by_id_2',
    'list_get_0',
    ...idsOf(first),
  ]);
});

test('odd paths are made safe', async () => {
  const parameters = [{ name: 'user id', in: 'path', schema: { type: 'integer' } }];
  const { provider, skipped } = await read({
    '/a/{user id}/{rest:path}': { get: { parameters } },
    '/b?action=show': { get: {} },
    '/b?action=delete': { get: { operationId: 'deleteB' } },
    '/c/%2e%2e/d': { get: {} },
  });
  expect(provider.endpoints).toMatchObject({
    'GET /a/{user_id}/{rest}': {
      operation: { parameters: [{ name: 'user_id', schema: { type: 'integer' } }, { name: 'rest' }] },
    },
    'GET /b': {
      scope: 'b.delete',
      operation: { parameters: [{ name: 'action', required: true, schema: { enum: ['show'] } }] },
    },
  });
  expect(skipped.map(({ endpoint }) => endpoint)).toEqual(['GET /c/../d', 'GET /b']);
});

test('an operation that is left out cannot pass as another', async () => {
  const parameters = [{ name: 'session', in: 'cookie', required: true }];
  const imported = await read({ '/jobs/{id}': { get: {} }, '/jobs/reset': { get: { parameters } } });
  expect(imported.skipped).toEqual([
    { endpoint: 'GET /jobs/reset', reason: 'it needs the cookie "session"' },
  ]);
  expect(imported.provider.endpoints['GET /jobs/reset']).toEqual({
    scope: 'jobs.delete',
    name: 'get_jobs_reset',
  });
});

test('hidden text is dropped, and a note says where', async () => {
  const schema = { properties: { [`a${HIDDEN}`]: {}, b: { enum: [HIDDEN], description: HIDDEN } } };
  const imported = await read(
    {
      '/a': {
        get: { summary: 'Fine' },
        post: { summary: `Add${HIDDEN}`, tags: [HIDDEN], ...withBody(schema) },
      },
      [`/b${HIDDEN}`]: { get: {} },
      '/c': { get: { parameters: [{ name: `q${HIDDEN}`, in: 'query' }] } },
    },
    { document: { info: { title: `Pets${HIDDEN}` } }, apiKey: { header: 'x-key' } },
  );
  expect(JSON.stringify(imported)).not.toContain(HIDDEN);
  expect(imported).toMatchObject({
    operations: [{ summary: 'Fine' }, { id: 'post_a' }],
    skipped: [{ endpoint: 'GET /b' }, { endpoint: 'GET /c' }],
    notes: [expect.stringMatching(/POST \/a had hidden text/)],
  });
});

test('sign-in comes from the document, and its header is no argument', async () => {
  const securitySchemes = {
    key: { type: 'apiKey', in: 'header', name: 'X-Key' },
    oauth: {
      type: 'oauth2',
      flows: { authorizationCode: { authorizationUrl: '/auth', tokenUrl: '/token' } },
    },
  };
  const parameters = ['X-KEY', 'Accept', 'Authorization', 'Host', 'X-Trace'].map((name) => ({
    name,
    in: 'header',
  }));
  const paths = { '/a': { get: { parameters } } };
  expect((await read(paths, { document: { components: { securitySchemes } } })).provider).toMatchObject({
    oauth: { tokenUrl: 'https://api.example.com/token' },
    endpoints: { 'GET /a': { operation: { parameters: [{ name: 'X-Trace' }] } } },
  });
  expect(await read(paths)).toMatchObject({
    provider: { apiKey: { header: 'authorization' } },
    notes: [expect.stringMatching(/Bearer/)],
  });
});

test('Swagger 2 has its bodies, files and lists translated', async () => {
  const document = { openapi: undefined, swagger: '2.0', consumes: ['application/xml', 'application/json'] };
  const list = (name, place, collectionFormat) => ({
    name,
    in: place,
    type: 'array',
    items: { type: 'string' },
    collectionFormat,
  });
  const parameters = [
    list('a', 'query'),
    list('b', 'query', 'multi'),
    list('c', 'formData', 'pipes'),
    { name: 'f', in: 'formData', type: 'file', required: true },
  ];
  const schema = { type: 'array', items: { type: 'string' } };
  expect(await operationOf({ parameters }, { document })).toEqual({
    parameters: [
      { name: 'a', in: 'query', schema, explode: false },
      { name: 'b', in: 'query', schema },
    ],
    body: {
      type: 'multipart/form-data',
      required: true,
      schema: {
        type: 'object',
        properties: { c: schema, f: { type: 'string', contentEncoding: 'base64' } },
        required: ['f'],
      },
      encoding: { c: { style: 'pipeDelimited', explode: false } },
    },
  });
  const { body } = await operationOf({ parameters: [{ name: 'pet', in: 'body', schema }] }, { document });
  expect(body).toEqual({ type: 'application/json', schema });
});

test.each([
  [
    ['text/xml', 'multipart/form-data', 'application/x-www-form-urlencoded'],
    'application/x-www-form-urlencoded',
    'object',
  ],
  [['multipart/form-data', 'application/vnd.api+json'], 'application/vnd.api+json', 'object'],
  [['*/*'], 'application/json', 'object'],
  [['application/xml'], 'application/xml', 'string'],
])('of %j, %s is sent', async (types, type, given) => {
  const content = Object.fromEntries(types.map((each) => [each, { schema: { type: 'object' } }]));
  expect((await operationOf({ requestBody: { content } })).body).toMatchObject({
    type,
    schema: { type: given },
  });
});

test('a class can be chosen, and outlasts the next import', async () => {
  const paths = (summary) => ({
    '/a': { get: { operationId: 'resetView', summary }, post: { operationId: 'add' } },
  });
  const risksOf = ({ operations }) => operations.map(({ risk }) => risk);
  expect((await read(paths())).operations[0]).toMatchObject({
    risk: 'destructive',
    why: 'its id says "reset"',
  });
  const chosen = await read(paths(), { risks: { resetView: 'read', add: 'destructive' } });
  expect(chosen.provider.scopes).toEqual({ 'a.read': { risk: 'read' }, 'a.delete': { risk: 'destructive' } });
  const context = { previous: chosen.provider };
  expect(risksOf(await read(paths(), { context }))).toEqual(['read', 'destructive']);
  expect(risksOf(await read(paths('Now for good'), { context }))).toEqual(['destructive', 'destructive']);
  await expect(read(paths(), { risks: { nope: 'read' } })).rejects.toThrow(/no operation "nope"/);
});
