import * as fc from 'fast-check';
import { FixedArguments } from '#contracts/shapes/fixed-arguments';
import { requestOf } from '../tools/request.js';
import { unfixedIn } from './fixed-request.js';

const ENDPOINT = 'POST /orgs/{org}/repos/{repo}/notes';
const FORM = 'application/x-www-form-urlencoded';
const TYPES = ['application/json', FORM, 'multipart/form-data'];
const SEEDED = { seed: 21, numRuns: 300 };

const operationWith = (type) => ({
  parameters: [
    { name: 'tenant', in: 'query', schema: { type: 'string' } },
    { name: 'more', in: 'query', schema: { type: 'object' } },
    { name: 'X-Team', in: 'header', schema: { type: 'string' } },
  ],
  body: { type, schema: { type: 'object', required: ['text'] }, encoding: { meta: { style: 'deepObject' } } },
});
const fixed = FixedArguments.of(
  {
    repo: 'a b',
    tenant: 'ours',
    'X-Team': 'ours',
    body: { sender: 'ünß', meta: { team: 'ours' }, extra: { on: true } },
  },
  'account',
);
const typed = (type, args = {}) =>
  requestOf(
    ENDPOINT,
    operationWith(type),
    fixed.putInto({ org: 'o', ...args, body: { text: 't', ...args.body } }),
  );
const faultOf = (type, request) =>
  unfixedIn({ ...request, readJson: JSON.parse }, ENDPOINT, operationWith(type), fixed);

const spellings = fc
  .tuple(
    fc.constantFrom('tenant', 'repo', 'sender'),
    fc.constantFrom(
      (name) => name,
      (name) => name.toUpperCase(),
      (name) => ` ${name}`,
      (name) => `[${name}]`,
      (name) => name.replace('e', 'ｅ'),
    ),
    fc.constantFrom('', '[]', '[a]', '.a'),
  )
  .map(([name, respell, ending]) => respell(name) + ending);

test("a typed call's request passes, with the caller's other fields", async () => {
  await fc.assert(
    fc.property(fc.constantFrom(...TYPES), fc.string(), (type, text) => {
      const args = {
        repo: 'x',
        Tenant: 'x',
        more: { q: text },
        body: { text, Sender: 'x', meta: { a: text, TEAM: 'x' }, extra: { b: text } },
      };
      expect(faultOf(type, typed(type, args))).toBeUndefined();
    }),
    SEEDED,
  );
});

test('no spelling of a fixed name passes in the query or the body', async () => {
  await fc.assert(
    fc.property(
      fc.constantFrom(...TYPES),
      spellings,
      fc.constantFrom('&', '&a=1;'),
      (type, name, separator) => {
        const request = typed(type);
        const escaped = Buffer.from(name).toString('hex').replace(/../g, '%$&');
        expect(
          faultOf(type, { ...request, query: `${request.query}${separator}${escaped}=x` }),
        ).toBeDefined();
        const args = fixed.putInto({ org: 'o', body: { text: 't' } });
        expect(
          faultOf(
            type,
            requestOf(ENDPOINT, operationWith(type), { ...args, body: { ...args.body, [name]: 'x' } }),
          ),
        ).toBeDefined();
      },
    ),
    SEEDED,
  );
});

test.each([
  ['another path', () => ({ path: '/orgs/o/repos/other/notes' }), 'repo'],
  [
    'a path that another variable shifts',
    () => ({ path: '/orgs/o%2Frepos%2Fx%2Fnotes%3F/repos/a%20b/notes' }),
    'repo',
  ],
  ['no query', () => ({ query: '' }), 'tenant'],
  ['a query that servers cut short', ({ query }) => ({ query: 'a=1&'.repeat(1000) + query }), 'tenant'],
  ['a header with an underscore', ({ headers }) => ({ headers: { ...headers, x_team: 'x' } }), 'X-Team'],
  [
    'a field in the place of its parent',
    ({ body }) => ({ body: Buffer.from(`${body}&meta=x`) }),
    'body.meta',
  ],
  [
    'another value inside a field of JSON',
    ({ body }) => ({ body: Buffer.from(String(body).replace('true', 'false')) }),
    'body.extra',
  ],
  ['a body that is not held', () => ({ body: undefined }), 'tenant'],
  ['a packed body', ({ headers }) => ({ headers: { ...headers, 'content-encoding': 'gzip' } }), 'tenant'],
  [
    'a body of another type',
    ({ headers }) => ({ headers: { ...headers, 'content-type': 'text/plain' } }),
    'body',
  ],
])('a request with %s is refused', (_about, change, fault) => {
  const request = typed(FORM);
  expect(faultOf(FORM, { ...request, ...change(request) })).toBe(fault);
});
