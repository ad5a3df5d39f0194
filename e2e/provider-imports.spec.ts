import { serveOnLoopback } from '#testing/loopback-server';
import { ProviderMock, ProxyClient } from '#testing/provider-mock';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { petApi } from './providers/pet-api.js';

let workspace, api;

beforeEach(async () => {
  [workspace, api] = [await TestWorkspace.create(), await ProviderMock.start()];
});

const refusal = async (route, body) => (await workspace.request(route, body)).body.detail;
const importPets = (version, more) =>
  workspace.api('POST /providers/import', { id: 'pets', document: petApi(api.origin, version), ...more });
const addAccount = () =>
  workspace.api('POST /accounts', {
    ...{ label: 'pets', provider: 'pets', defaultEffect: 'allow' },
    auth: { type: 'api_key', key: api.token },
  });
const kinds = (changes) => changes.map(({ change, name }) => `${change} ${name}`).sort();
const waiting = async () => (await workspace.api('GET /accounts/pets/changes')).items;
const operations = async () =>
  (await workspace.api('GET /accounts/pets/operations')).items.map(({ id }) => id).sort();
const accepting = (changes) => ({ ids: changes.map(({ id }) => id) });
const ACCEPT = 'POST /providers/pets/changes/accept';
const ALL = ['added listToys', 'changed listPets', 'removed deletePet'];

test('under accounts a new import is held, goes away with its document, and is accepted by id', async () => {
  await importPets(1);
  const { proxyUrls } = await addAccount();
  const rule = await workspace.api('POST /rules', {
    connection: 'pets',
    target: 'operation:deletePet',
    effect: 'block',
  });
  const { key } = await workspace.addAgent([], { accounts: ['pets'], holdSeconds: 0 });
  const statuses = () =>
    Promise.all(
      ['GET /pets', 'GET /toys', 'DELETE /pets/1'].map(
        async (request) => (await new ProxyClient(proxyUrls[0], key).send(request)).status,
      ),
    );
  const before = await statuses();

  const { changes, held } = await importPets(2);
  expect([kinds(changes), held]).toEqual([ALL, true]);
  expect(changes.find(({ name }) => name === 'listPets').diff).toEqual([
    { path: '/operation/summary', before: 'List the pets', after: 'List all pets' },
  ]);
  expect(await waiting()).toEqual(changes);
  expect((await workspace.api('GET /accounts/pets')).health.pendingChanges).toBe(3);
  expect(await operations()).toEqual(['addPet', 'getPet', 'listPets']);
  // The changed one now waits as the unmapped one does.
  expect(await statuses()).toEqual([before[1], before[1], 403]);
  expect(await importPets(2)).toMatchObject({ changes, upToDate: true });

  expect((await importPets(1)).changes).toEqual([]);
  expect([await waiting(), await operations()]).toEqual([[], ['addPet', 'deletePet', 'getPet', 'listPets']]);
  expect(await refusal(ACCEPT, accepting(changes))).toMatch(/no longer waiting/);

  await importPets(2);
  expect(await refusal(ACCEPT, accepting(changes))).toMatch(/A rule names operation:deletePet/);
  await workspace.api('POST /rules', { connection: 'pets', target: 'destructive', effect: 'block' });
  await workspace.api(ACCEPT, accepting(changes.filter(({ change }) => change !== 'removed')));
  expect(await statuses()).toEqual([200, 200, 403]);
  await workspace.api(`DELETE /rules/${rule.id}`);
  await workspace.api(ACCEPT, accepting(await waiting()));
  expect((await workspace.api('GET /providers/pets')).endpoints).not.toHaveProperty(['DELETE /pets/{id}']);

  const actions = async () =>
    (await workspace.audit('kind=change'))
      .map(({ action }) => action)
      .filter((each) => each.startsWith('provider.'));
  await until(async () => (await actions()).length === 6);
  expect(new Set(await actions())).toEqual(
    new Set(['provider.created', 'provider.imported', 'provider.changes_accepted']),
  );
});

test('a replacement settles only the changes to what it edits, and its edits outlast the next import', async () => {
  await importPets(1, { risks: { addPet: 'destructive' } });
  await addAccount();
  await importPets(2);
  const stored = await workspace.api('GET /providers/pets');
  stored.scopes['pets.read'].labels = ['private'];
  await workspace.api('PUT /providers/pets', { ...stored, name: 'Animals' });
  expect(kinds(await waiting())).toEqual(ALL);

  stored.endpoints['GET /pets'].operation.summary = 'Ours';
  await workspace.api('PUT /providers/pets', { ...stored, name: 'Animals' });
  expect(kinds(await waiting())).toEqual([ALL[0], ALL[2]]);
  const { provider, changes } = await importPets(2);
  expect(kinds(changes)).toEqual(ALL);
  expect(provider).toMatchObject({
    name: 'Animals',
    scopes: { 'pets.read': { labels: ['private'] } },
    endpoints: { 'POST /pets': { scope: 'pets.delete' } },
  });
});

test('a provider without operations gets them by an import, and its calls go on meanwhile', async () => {
  const { provider } = await importPets(1, { dryRun: true });
  for (const endpoint of Object.values(provider.endpoints)) delete endpoint.operation;
  await workspace.api('POST /providers', { ...provider, name: 'Ours' });
  const { proxyUrls } = await addAccount();
  const { changes } = await importPets(1);
  expect(changes.map(({ change }) => change)).toEqual(Array(4).fill('added'));
  const { key } = await workspace.addAgent([], { accounts: ['pets'] });
  expect((await new ProxyClient(proxyUrls[0], key).send('GET /pets')).status).toBe(200);
  await workspace.api(ACCEPT, accepting(changes));
  expect(await operations()).toHaveLength(4);
});

test('a URL is fetched with its references and remembered, and without accounts its changes apply at once', async () => {
  let version = 1;
  const { origin } = await serveOnLoopback(({ url }, response) => {
    const document = petApi(api.origin, version);
    document.paths['/owners'] = { $ref: 'owners.json' };
    if (url === '/moved') return response.writeHead(302, { location: '/openapi.json' }).end();
    if (url === '/round') return response.writeHead(302, { location: '/round' }).end();
    if (url === '/owners.json') return response.end('{"get": {"operationId": "listOwners"}}');
    return url.startsWith('/openapi.json')
      ? response.end(JSON.stringify(document))
      : response.writeHead(401).end();
  });
  const first = await workspace.api('POST /providers/import', {
    url: `${origin}/moved`,
    risks: { deletePet: 'write' },
  });
  expect([first.provider.id, first.operations.at(-1).id]).toEqual(['pet-store', 'listOwners']);
  version = 2;
  const again = await workspace.api('POST /providers/import', { id: 'pet-store' });
  expect([kinds(again.changes), again.held]).toEqual([ALL, false]);
  expect(await workspace.api('GET /providers/pet-store')).toEqual(again.provider);

  await workspace.api('POST /providers/import', {
    id: 'pet-store',
    url: `${origin}/openapi.json?token=hunter2`,
  });
  const refusals = [
    [{ id: 'pet-store' }, /was not kept/],
    [{ url: `${origin}/moved` }, /already exists/],
    [{ url: `${origin}/round` }, /redirected more than 5 times/],
    [{ url: `${origin}/private?token=hunter2` }, /^[^?]*status 401[^?]*$/],
    [{ url: origin.replace('//', '//ann:hunter2@') }, /no user or password/],
  ];
  for (const [body, reason] of refusals)
    expect(await refusal('POST /providers/import', body)).toMatch(reason);
  await until(async () =>
    (await workspace.audit('kind=change')).some(({ details }) => details?.url?.endsWith('?***')),
  );
  expect(
    JSON.stringify([await workspace.audit('kind=change'), await workspace.api('GET /providers')]),
  ).not.toContain('hunter2');
});

test('references start from where a redirect has led, and credentials stay with the host that was given', async () => {
  const { origin } = await serveOnLoopback(({ url }, response) => {
    const location = { '/latest': '/v2/api.json', '/v2/owners.json': '/parts/owners.json' }[url];
    if (location) return response.writeHead(302, { location }).end();
    const document = {
      '/v2/api.json': {
        openapi: '3.1.0',
        servers: [{ url: '.' }],
        paths: { '/owners': { $ref: 'owners.json' } },
      },
      '/parts/owners.json': { get: { parameters: [{ $ref: 'page.json' }] } },
      '/parts/page.json': { name: 'page', in: 'query' },
    }[url];
    return response.writeHead(document ? 200 : 404).end(JSON.stringify(document));
  });
  const other = await serveOnLoopback((_request, response) =>
    response.writeHead(302, { location: `${origin}/latest` }).end(),
  );
  for (const [from, endpoint] of [
    [origin, 'GET /v2/owners'],
    [other.origin, 'GET /owners'],
  ]) {
    const { provider } = await workspace.api('POST /providers/import', {
      url: `${from}/latest`,
      dryRun: true,
    });
    expect(provider.hosts).toEqual([new URL(from).host]);
    expect(provider.endpoints[endpoint].operation.parameters).toMatchObject([{ name: 'page' }]);
  }
});

test('the usual slips are named', async () => {
  await importPets(1);
  await addAccount();
  const { changes } = await importPets(2);
  const { id } = changes.find(({ name }) => name === 'listToys');
  expect(await refusal(ACCEPT, { ids: ['listToys'] })).toContain(`Give the id of its change: ${id}`);
  const slips = [
    [{ id: 'pets' }, /"pets" was not imported from a URL/],
    [{ document: '\n<!DOCTYPE html>\n<title>Swagger UI</title>' }, /a web page/],
    [{ document: `${api.origin}/openapi.json` }, /Give that as url/],
  ];
  for (const [body, reason] of slips) expect(await refusal('POST /providers/import', body)).toMatch(reason);
});
