import { request } from 'node:http';
import { ProviderMock, ProxyClient } from '#testing/provider-mock';
import { requestJson } from '#testing/request-json';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { petApi } from './providers/pet-api.js';

const TOKEN = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');
const REDACT = { connection: '*', on: 'arguments', detect: ['secrets'], action: 'redact' };

let workspace, api, key, proxyUrl, proxy;

beforeEach(async () => {
  [workspace, api] = [await TestWorkspace.create(), await ProviderMock.start()];
});

async function addAccount(label) {
  const account = {
    label,
    provider: label,
    defaultEffect: 'allow',
    auth: { type: 'api_key', key: api.token },
  };
  [proxyUrl] = (await workspace.api('POST /accounts', account)).proxyUrls;
  ({ key } = await workspace.addAgent([], { accounts: [label], holdSeconds: 20 }));
  proxy = new ProxyClient(proxyUrl, key);
}
const v1 = async (route, body) => {
  const [method, path] = route.split(' ');
  return (await requestJson(`${workspace.stack.edgeUrls[0]}/v1${path}`, key, method, body)).body;
};
const store = (tool, args = {}) => v1('POST /calls', { tool, arguments: args, async: true });
const approve = ({ id }) => workspace.api(`POST /approvals/${id}/decision`, { decision: 'approve' });
const ending = ({ id }) => until(() => v1(`GET /calls/${id}`).then(({ result, error }) => result ?? error));
const rule = (connection, target, effect) => workspace.api('POST /rules', { connection, target, effect });
const seen = () => api.seen.map(({ url }) => url);

describe('a provider that is imported again', () => {
  const importPets = (version) =>
    workspace.api('POST /providers/import', { id: 'pets', document: petApi(api.origin, version) });
  const accept = ({ changes }) =>
    workspace.api('POST /providers/pets/changes/accept', { ids: changes.map(({ id }) => id) });
  beforeEach(async () => {
    await importPets(1);
    await addAccount('pets');
  });

  test('puts a stored call of a changed operation before a person again, and no other', async () => {
    await rule('pets', '*', 'review');
    const [changed, same] = [await store('pets__listPets'), await store('pets__getPet', { id: '1' })];
    await importPets(2);
    await approve(same);
    await ending(same);
    await approve(changed);
    await until(async () => (await workspace.api(`GET /approvals/${changed.id}`)).status === 'pending');
    expect(seen()).toEqual(['/pets/1']);
    await approve(changed);
    await ending(changed);
    expect(seen()).toEqual(['/pets/1', '/pets']);
  });

  test('ends a held request when its account is removed', async () => {
    const held = proxy.send('GET /toys');
    await workspace.nextApproval();
    await workspace.api('DELETE /accounts/pets');
    await workspace.api('DELETE /providers/pets');
    expect((await held).problem.code).toBe('withdrawn');
  });

  test('has a held request judged as the operation that it has become', async () => {
    const held = proxy.send('GET /toys');
    const approval = await workspace.nextApproval();
    await accept(await importPets(2));
    await rule('pets', 'operation:listToys', 'block');
    await approve(approval);
    await held;
    expect((await proxy.send('GET /toys')).problem.code).toBe('blocked');
    expect(seen()).toEqual([]);
  });
});

describe('fixed arguments', () => {
  const parameters = [{ name: 'tenant', in: 'query', schema: { type: 'string' } }];
  const header = { name: 'X-Team', in: 'header', schema: { type: 'integer' } };
  const body = { type: 'application/json', schema: { type: 'object' } };
  const endpoint = (name, operation) => ({ scope: 'all', name, operation });
  const definition = (more) => ({
    ...{ id: 'hub', name: 'Hub', scheme: 'http', hosts: [api.host], apiKey: {} },
    ...{ batch: ['/batch'], graphql: ['/graphql'], scopes: { all: { risk: 'write' } } },
    endpoints: {
      'POST /notes': endpoint('note', { parameters, body }),
      'POST /other': endpoint('other', { parameters, body }),
      'POST /graphql': endpoint('ask', { parameters: [header], body }),
      ...more,
    },
  });
  const fix = (fixedArguments, id = 'note') =>
    workspace.request(`PUT /accounts/hub/tools/${id}`, { fixedArguments });
  beforeEach(async () => {
    await workspace.api('POST /providers', definition());
    await addAccount('hub');
  });

  test('stop a batch that was held when they were set', async () => {
    const held = proxy.send('POST /batch', {});
    const approval = await workspace.nextApproval();
    await fix({ tenant: 't1' });
    await approve(approval);
    expect((await held).problem?.code).toBe('withdrawn');
  });

  test('stop a request whose body was still arriving when they were set', async () => {
    const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
    const upload = request(`${proxyUrl}/notes?tenant=other`, { method: 'POST', headers });
    const answered = new Promise((resolve) => upload.on('response', resolve));
    upload.write(`{"text":"${'x'.repeat(300_000)}`);
    // By the end of a later request, the first has begun.
    await proxy.send('POST /other', {});
    await fix({ tenant: 't1' });
    upload.end('"}');
    (await answered).resume();
    expect(seen()).toEqual(['/other']);
  });

  test('hold for a GraphQL path, also if its query cannot be read', async () => {
    await rule('hub', 'unmapped', 'allow');
    await fix({ 'X-Team': 1 }, 'ask');
    expect((await proxy.send('POST /graphql', { id: 'persisted' })).problem?.code).toBe('invalid_arguments');
    await (await workspace.connect(key)).text('hub__ask', { body: { id: 'persisted' } });
    expect(api.seen.map(({ headers }) => headers['x-team'])).toEqual(['1']);
  });

  test('are redacted in a stored call as in a direct one', async () => {
    await workspace.api('POST /inspections', REDACT);
    await fix({ tenant: TOKEN, body: { by: TOKEN } });
    await (await workspace.connect(key)).text('hub__note');
    await ending(await store('hub__note'));
    const [direct, stored] = api.seen.map(({ url, body: bytes }) => `${url} ${bytes}`);
    expect(stored).toBe(direct);
    expect(direct).not.toContain(TOKEN);
  });

  test('must have the type of their argument', async () => {
    expect((await fix({ 'X-Team': 'red' }, 'ask')).body.detail).toMatch(/"X-Team" must be an integer/);
  });

  test('are not lost unasked when their endpoint gets another id', async () => {
    await fix({ tenant: 't1' });
    const as = (notes, other) => ({ 'POST /notes': endpoint(notes, {}), 'POST /other': endpoint(other, {}) });
    for (const more of [as('renamed', 'other'), as('other', 'note')])
      expect((await workspace.request('PUT /providers/hub', definition(more))).body.detail).toMatch(
        /operation:note has fixed arguments/,
      );
  });

  test('and the other arguments of a blocked operation are named in no error', async () => {
    await rule('hub', 'operation:note', 'block');
    const { raw } = await (await workspace.connect(key)).call('hub__note', { guess: 1 });
    expect(raw).toContain('is blocked');
    expect(raw).not.toContain('tenant');
  });
});

describe("a server's tool", () => {
  let upstream, tool;
  const sent = () => upstream.requests().map(({ message }) => message.params);
  beforeEach(async () => {
    tool = { name: 'create', inputSchema: { type: 'object', properties: { owner: { type: 'string' } } } };
    upstream = await ScriptedUpstream.start({
      revision: '2026-07-28',
      methods: { 'tools/list': () => ({ tools: [tool] }), 'tools/call': () => 'done' },
    });
    await workspace.addServer('up', upstream.url, { acceptChanges: 'manual' });
    ({ key } = await workspace.addAgent(['up'], { holdSeconds: 0 }));
  });

  test('keeps its shape, and waits under either name, while its change is held', async () => {
    await workspace.api('PUT /servers/up/tools/create', { name: 'file', fixedArguments: { owner: 'acme' } });
    tool.description = 'Changed';
    await workspace.api('POST /servers/up/discover');
    const client = await workspace.connect(key);
    for (const name of ['up__file', 'up__create'])
      expect((await client.call(name, { owner: 'other' })).raw).toContain('approval_pending');
    await approve(await workspace.nextApproval());
    await client.text('up__file');
    expect(sent()).toMatchObject([{ name: 'create', arguments: { owner: 'acme' } }]);
  });

  test.each(['resumed', 'repeated'])('that is %s has its stored _meta inspected anew', async (way) => {
    await rule('up', 'create', 'review');
    const client = await workspace.connect(key);
    await client.request('tools/call', { name: 'up__create', _meta: { note: `see ${TOKEN}` } });
    const { id } = await workspace.nextApproval();
    await workspace.api('POST /inspections', REDACT);
    await until(async () => {
      await workspace.request(`POST /approvals/${id}/decision`, { decision: 'approve' });
      await (way === 'resumed' ? client.call('toolgate__resume_call', { id }) : client.call('up__create'));
      return sent().length > 0;
    });
    expect(sent()[0]._meta.note).toMatch(/^see (?!ghp_)/);
  });
});
