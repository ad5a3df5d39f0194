import { ProviderMock, ProxyClient } from '#testing/provider-mock';
import { TestWorkspace } from '#testing/test-workspace';

let workspace, api;

beforeEach(async () => {
  [workspace, api] = [await TestWorkspace.create(), await ProviderMock.start()];
});

const refusal = async (route, body) => (await workspace.request(route, body)).body.detail;
const definition = (endpoints) => ({
  ...{ id: 'crm', name: 'CRM', scheme: 'http', hosts: [api.host] },
  scopes: { leads: { risk: 'read' }, other: { risk: 'read' } },
  endpoints,
});
const lead = (name, operation = {}, scope = 'leads') => ({ scope, name, operation });
const many = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, at) => [
      `GET /leads${at}`,
      lead(`lead${at}`, { tags: [at < 60 ? 'Leads' : 'rest'] }),
    ]),
  );
const addAccount = (more) =>
  workspace.api('POST /accounts', {
    provider: 'crm',
    auth: { type: 'none' },
    defaultEffect: 'allow',
    ...more,
  });

test('operations go in and come out with their definition, unless they are left out', async () => {
  const endpoints = { 'GET /leads': lead('list', { summary: 'All \0 leads' }), 'GET /x': { scope: 'leads' } };
  expect((await workspace.api('POST /providers', definition(endpoints))).endpoints).toEqual(endpoints);
  const stored = await workspace.api('GET /providers/crm');
  expect(stored.endpoints).toEqual(endpoints);
  expect(JSON.stringify(await workspace.api('GET /providers/crm?operations=false'))).not.toContain('summary');
  expect(JSON.stringify(await workspace.api('GET /providers'))).not.toContain('leads');

  stored.endpoints['GET /leads'].operation.summary = 'Some';
  await workspace.api('PUT /providers/crm', stored);
  expect(await workspace.api('GET /providers/crm')).toEqual(stored);
  await workspace.api('DELETE /providers/crm');
  expect(
    await workspace.sql('SELECT 1 FROM registry.operations WHERE workspace = $1', [workspace.id]),
  ).toEqual([]);
});

test('an operation must fit its endpoint', async () => {
  const id = { name: 'id', in: 'path', schema: {} };
  for (const [endpoints, reason] of [
    [{ 'GET /a': lead(undefined) }, /needs a name/],
    [{ 'GET /a': lead('request') }, /every account has/],
    [{ 'GET /a': lead('a'), 'GET /b': lead('a') }, /another operation has the name "a"/],
    [{ 'GET /a/{id}': lead('a') }, /\{id\} needs a path parameter/],
    [{ 'GET /a': lead('a', { parameters: [id] }) }, /no variable \{id\}/],
    [{ 'GET /a/{id}': lead('a', { parameters: [id, id] }) }, /given twice/],
    [{ 'GET /a': lead('a', { method: 'DELETE' }) }, /not the endpoint's/],
  ])
    expect(await refusal('POST /providers', definition(endpoints))).toMatch(reason);
});

test('an account of a large provider lists what is picked, and no more than the limit', async () => {
  await workspace.api('POST /providers', definition(many(70)));
  const pick = (listedOperations) => refusal('PATCH /accounts/crm', { listedOperations });
  await addAccount();
  expect(await workspace.api('GET /accounts/crm/operations?limit=1')).toMatchObject({
    items: [{ id: 'lead0', tool: 'crm__lead0', endpoint: 'GET /leads0', risk: 'read', listed: false }],
    ...{ nextCursor: '1', operationCount: 70, listedCount: 0 },
  });
  expect(await pick({ tags: ['leads'] })).toMatch(/no operation with the tag "leads". Did you mean "Leads"/);
  expect(await pick({ names: ['lead70'] })).toMatch(/no operation "lead70"/);
  expect(await pick({ tags: ['Leads'] })).toMatch(/picks 60 operations, and at most 50/);
  expect(await pick({ tags: ['rest'], names: ['lead3'] })).toBeUndefined();
  const ids = async (query) =>
    (await workspace.api(`GET /accounts/crm/operations?${query}`)).items.map(({ id }) => id);
  expect(await ids('listed=true')).toHaveLength(11);
  expect(await ids('tag=rest&search=LEAD6&cursor=8')).toEqual(['lead68', 'lead69']);
});

test("an account of the workspace's own provider may have no credential", async () => {
  await workspace.api('POST /providers', definition(many(1)));
  const account = await addAccount();
  expect(account).toMatchObject({ auth: { type: 'none' }, status: 'unchecked', listedOperations: null });
  const { key } = await workspace.addAgent([], { accounts: ['crm'] });
  // The mock refuses a request without a token, and so shows that this one arrived.
  expect((await new ProxyClient(account.proxyUrls[0], key).send('GET /leads0')).status).toBe(401);
  expect(await refusal('POST /accounts', { provider: 'gmail', auth: { type: 'none' } })).toMatch(
    /takes oauth or/,
  );
});

test('a replacement cannot void what names an operation', async () => {
  const endpoints = { 'GET /a': lead('a'), 'GET /b': lead('b'), 'GET /c': lead('c') };
  await workspace.api('POST /providers', definition(endpoints));
  await addAccount();
  await workspace.api('POST /rules', { connection: 'crm', target: 'operation:a', effect: 'block' });
  await workspace.api('PATCH /accounts/crm/risks', { 'operation:b': 'destructive' });
  const replace = (changes, query = '') =>
    refusal(`PUT /providers/crm${query}`, definition({ ...endpoints, ...changes }));
  expect(await replace({ 'GET /a': lead('z') }, '?force=true')).toMatch(/A rule names operation:a/);
  expect(await replace({ 'GET /b': lead('z') })).toMatch(/a risk class names operation:b/);
  expect(await replace({ 'GET /a': lead('c'), 'GET /c': lead('a') })).toMatch(
    /GET \/a would go from block to allow/,
  );
  expect(await replace({ 'GET /c': lead('z') })).toBeUndefined();
});
