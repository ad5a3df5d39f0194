import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import * as fc from 'fast-check';
import { TestWorkspace } from '#testing/test-workspace';
import { INSTALL_MS, startApiProgram } from './openapi/api-program.js';

const text = { type: 'string' };
const count = { type: 'integer', minimum: 0, maximum: 1000 };
const colour = { type: 'string', enum: ['red', 'dark&blue', 'é'] };
const list = (items) => ({ type: 'array', items, minItems: 2 });
const object = (properties, required = Object.keys(properties)) => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});
const point = object({ x: count, y: count });
const parameter = (place, name, schema, more) => ({ name, in: place, required: true, schema, ...more });
const body = (type, schema, encoding) => ({
  requestBody: { required: true, content: { [type]: { schema, encoding } } },
});

// Prism crashes on a list with commas in a path, and wants the spaces of spaceDelimited encoded twice. The unit spec has those.
const operations = {
  'get /simple/{id}/{name}': {
    parameters: [parameter('path', 'id', count), parameter('path', 'name', text)],
  },
  'get /label/{ids}': {
    parameters: [parameter('path', 'ids', list(count), { style: 'label', explode: true })],
  },
  'get /matrix/{ids}': {
    parameters: [parameter('path', 'ids', list(count), { style: 'matrix', explode: true })],
  },
  'get /form': {
    parameters: [
      parameter('query', 'q', text),
      parameter('query', '$top', count, { required: false }),
      parameter('query', 'on', { type: 'boolean' }),
      parameter('query', 'each', list(colour)),
      parameter('query', 'joined', list(count), { explode: false }),
      parameter('query', 'pair', point, { explode: false }),
    ],
  },
  'get /exploded': { parameters: [parameter('query', 'point', point, { explode: true })] },
  'get /delimited': {
    parameters: [parameter('query', 'pipes', list(colour), { style: 'pipeDelimited', explode: false })],
  },
  'get /deep': {
    parameters: [
      parameter('query', 'filter', object({ colour, at: point }), { style: 'deepObject', explode: true }),
    ],
  },
  'get /headers/{id}': {
    parameters: [
      parameter('path', 'id', count),
      parameter('query', 'id', colour),
      parameter('header', 'X-Count', count),
      parameter('header', 'X-List', list(count)),
      parameter('header', 'X-Point', point, { explode: true }),
    ],
  },
  'post /json': body(
    'application/json',
    object(
      {
        id: { ...count, readOnly: true },
        name: text,
        points: list(point),
        either: { oneOf: [count, point] },
      },
      ['name'],
    ),
  ),
  'put /list': body('application/json', list(point)),
  'post /form': body(
    'application/x-www-form-urlencoded',
    object({ name: text, count, colour }, ['count', 'colour']),
  ),
  'post /multipart': body(
    'multipart/form-data',
    object({ colour, file: { type: 'string', format: 'binary' } }),
  ),
  'post /text': body('text/plain', colour),
};

const document = {
  openapi: '3.0.3',
  info: { title: 'Styles', version: '1' },
  security: [{ key: [] }],
  components: { securitySchemes: { key: { type: 'apiKey', in: 'header', name: 'X-Key' } } },
  paths: {},
};
for (const [endpoint, operation] of Object.entries(operations)) {
  const [method, template] = endpoint.split(' ');
  const operationId = `${method}_${template.split('/')[1]}`;
  (document.paths[template] ??= {})[method] = {
    operationId,
    ...operation,
    responses: { 204: { description: 'Valid' } },
  };
}

/** Values that fit a tool's schema, as a model would read it. */
function valuesOf(schema) {
  const options = schema.oneOf ?? schema.anyOf;
  if (options) return fc.oneof(...options.map(valuesOf));
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.contentEncoding) return fc.base64String({ minLength: 4 });
  if (schema.type === 'integer') return fc.integer({ min: schema.minimum, max: schema.maximum });
  if (schema.type === 'boolean') return fc.boolean();
  if (schema.type === 'array')
    return fc.array(valuesOf(schema.items), { minLength: schema.minItems, maxLength: 4 });
  if (schema.type === 'string')
    return fc.string({ unit: fc.constantFrom(...'ab1 &=+?#;:,é"😀') }).map((rest) => `a${rest}z`);
  const fields = Object.entries(schema.properties).map(([name, field]) => [name, valuesOf(field)]);
  return fc.record(Object.fromEntries(fields), { requiredKeys: schema.required ?? [] });
}

let folder, prism, client, tools;

beforeAll(async () => {
  folder = mkdtempSync(path.join(tmpdir(), 'toolgate-prism-'));
  const file = path.join(folder, 'openapi.json');
  writeFileSync(file, JSON.stringify(document));
  prism = await startApiProgram('prism', { npm: ['@stoplight/prism-cli@5.16.0'] }, (installed, port) => [
    path.join(installed, 'node_modules/.bin/prism'),
    ...['mock', file, '--host', '127.0.0.1', '--port', port, '--errors', '--multiprocess=false'],
  ]);
  const workspace = await TestWorkspace.create();
  await workspace.api('POST /providers/import', {
    id: 'api',
    document: { ...document, servers: [{ url: prism.origin }] },
  });
  const auth = { type: 'api_key', key: 'the-key-of-the-api' };
  await workspace.api('POST /accounts', { label: 'api', provider: 'api', auth, defaultEffect: 'allow' });
  const { key } = await workspace.addAgent([], { accounts: ['api'], rateLimitPerSecond: 100_000 });
  client = await workspace.connect(key, { label: 'api' });
  ({ tools } = (await client.request('tools/list')).result);
}, INSTALL_MS);

afterAll(async () => {
  await prism?.stop();
  rmSync(folder, { recursive: true });
});

const ids = Object.values(document.paths).flatMap((item) =>
  Object.values(item).map(({ operationId }) => operationId),
);

test.each(ids)('Prism accepts whatever fits the schema of %s', async (id) => {
  const { inputSchema } = tools.find(({ name }) => name === id);
  const fits = new Ajv2020({ strict: false, validateFormats: false }).compile(inputSchema);
  await fc.assert(
    fc.asyncProperty(valuesOf(inputSchema), async (args) => {
      expect(fits(args)).toBe(true);
      expect(await client.text(id, args)).toMatch(/^HTTP 204/);
    }),
    { seed: 21, numRuns: 10, endOnFailure: true },
  );
});

test.each([
  { method: 'GET', path: '/delimited?pipes=red,red' },
  { method: 'GET', path: '/deep?colour=red' },
  { method: 'POST', path: '/form', body: { count: 1, colour: 'red' } },
])('Prism refuses $path in another style', async (request) => {
  expect(await client.text('request', request)).toMatch(/^HTTP 4(15|22)/);
});
