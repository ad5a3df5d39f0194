import { dumpPostgres } from '#testing/inspection';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { cliOf, saved } from './cli/cli-runner.js';
import { dataOf } from './graphql/graphql-client.js';

// No call is made here, so nothing is ever sent to these URLs.
const SERVICE = 'http://127.0.0.1:9/scan';
const plain = { connection: 'bank', on: 'results', detect: ['secrets'], action: 'redact' };
let workspace, upstream;

beforeAll(async () => {
  upstream = await ScriptedUpstream.start({ tools: { pay: () => 'paid', look: () => 'seen' } });
});
beforeEach(async () => {
  workspace = await TestWorkspace.create();
  await workspace.addServer('bank', upstream.url, { availability: 'everyone' });
});

const add = (settings, by = workspace) => by.api('POST /inspections', { ...plain, ...settings });
const listed = async (by = workspace) => (await by.api('GET /inspections')).items;
const storedOf = async ({ id }) =>
  (await workspace.sql('SELECT detect FROM registry.inspections WHERE id = $1', [id]))[0].detect;
const secretIdOf = async (inspection) => (await storedOf(inspection))[0].secretId;
const isRetired = async (id) =>
  (await workspace.sql('SELECT 1 FROM registry.unused_secrets WHERE id = $1', [id])).length === 1;

test('an inspection has defaults, is added once, is recorded, and goes with its connection', async () => {
  const detect = ['card', { pattern: 'ACME-\\d+ ' }];
  const made = await add({ detect });
  expect(made).toMatchObject({
    ...{ target: '*', name: null, binary: 'withhold', service: null, matchesNothing: false },
    detect: ['card', { name: 'pattern', pattern: 'ACME-\\d+ ' }],
  });
  expect((await add({ detect })).id).toBe(made.id);
  const changed = await workspace.api(`PATCH /inspections/${made.id}`, { action: 'block' });
  expect(changed).toEqual({ ...made, action: 'block' });
  await workspace.api(`PATCH /inspections/${made.id}`, { action: 'block' });
  const wide = await add({ connection: '*', target: 'write' });
  expect((await workspace.api('GET /inspections?connection=*')).items).toEqual([wide]);

  await workspace.api('DELETE /servers/bank');
  expect(await listed()).toEqual([wide]);
  await until(async () =>
    (await workspace.audit('kind=change')).some(({ action }) => action === 'server.removed'),
  );
  const records = await workspace.audit('kind=change&connection=bank');
  expect(
    records
      .filter(({ action }) => action.startsWith('inspection.'))
      .map(({ subject }) => subject)
      .sort(),
  ).toEqual(['block card, pattern in results: * on bank', 'redact card, pattern in results: * on bank']);
});

test('what could not work is refused, with the cause', async () => {
  for (const [settings, message] of [
    [{ detect: ['secret'] }, /no detector "secret".*secrets, card/],
    [{ detect: [] }, /detect/],
    [{ detect: [{}] }, /must be one of secrets/],
    [{ detect: ['card', 'card'] }, /detect.1: .*"card" already/],
    [{ detect: [{ pattern: '(' }] }, /detect.0: .*RE2/],
    [{ detect: [{ pattern: 5 }] }, /detect.0.*pattern/],
    [{ detect: [{ pattern: 'a', name: 'card' }] }, /name.*built-in/],
    [{ detect: [{ pattern: 'a', name: 'a"]' }] }, /name.*letters/],
    [{ detect: [{ pattern: 'a', flags: 'i' }] }, /flags/],
    [{ detect: [{ url: 'ftp://127.0.0.1' }] }, /url.*http/],
    [{ detect: [{ url: `${SERVICE}/***` }] }, /masked/],
    [{ detect: [{ url: SERVICE, timeoutMs: 30_001 }] }, /timeoutMs/],
    [{ detect: [{ url: SERVICE }, { url: `${SERVICE}2` }] }, /outside service already/],
    [{ connection: 'toolgate' }, /built-in tools/],
    [{ action: 'review' }, /only arguments/],
    [{ target: 'pya' }, /pay/],
  ]) {
    const { status, body } = await workspace.request('POST /inspections', { ...plain, ...settings });
    expect([status, body.detail]).toEqual([400, expect.stringMatching(message)]);
  }
  const { id } = await add({ on: 'arguments', action: 'review' });
  expect((await workspace.request(`PATCH /inspections/${id}`, { on: 'results' })).status).toBe(400);
  expect(await add({ target: 'pya', force: true })).toMatchObject({ matchesNothing: true });
});

test("an outside service's URL and secret are in Vault, stay through a change, and are an admin's", async () => {
  const token = crypto.randomUUID();
  const made = await add({ detect: [{ url: `${SERVICE}/${token}` }] });
  expect(made).toMatchObject({
    secret: expect.stringMatching(/^whsec_/),
    detect: [{ url: `${SERVICE}/***`, name: 'hook', timeoutMs: 2000 }],
  });
  const stored = (await dumpPostgres(workspace.stack)) + JSON.stringify(await listed());
  expect([stored.includes(token), stored.includes(made.secret)]).toEqual([false, false]);

  const first = await secretIdOf(made);
  const patch = (body) => workspace.api(`PATCH /inspections/${made.id}`, body);
  expect(await patch({ detect: [...made.detect, 'card'] })).not.toHaveProperty('secret');
  expect(await secretIdOf(made)).toBe(first);

  const manager = await workspace.invite('power_user');
  const own = await add({}, manager);
  for (const [id, detect] of [
    [made.id, ['card']],
    [own.id, [{ url: SERVICE }]],
  ])
    expect((await manager.request(`PATCH /inspections/${id}`, { detect })).status).toBe(403);

  expect((await patch({ detect: [{ url: SERVICE }] })).secret).not.toBe(made.secret);
  expect(await isRetired(first)).toBe(true);
  const second = await secretIdOf(made);
  await workspace.api('DELETE /servers/bank');
  expect(await isRetired(second)).toBe(true);
});

test('an outside service is handed over or ends with its maker, and its inspection stays', async () => {
  const [ann, bob] = [await workspace.invite('admin'), await workspace.invite('admin')];
  await workspace.invite('admin');
  const made = await add({ connection: '*', detect: [{ url: SERVICE }] }, ann);
  const serviceNow = async () => (await workspace.api(`GET /inspections/${made.id}`)).service;
  await workspace.api(`DELETE /people/${ann.email}?handOverTo=${bob.email}`);
  expect(await serviceNow()).toMatchObject({ madeBy: ann.email, owner: bob.email, ended: false });
  expect((await bob.api('GET /')).personalCallsSentTo).toEqual(['127.0.0.1:9']);
  await workspace.api(`PATCH /people/${bob.email}`, { role: 'power_user' });
  expect((await bob.api('GET /')).personalCallsSentTo).toEqual([]);
  expect([await serviceNow(), await secretIdOf(made)]).toMatchObject([{ owner: null, ended: true }, null]);

  const key = await workspace.api('POST /keys', { kind: 'management' });
  const again = await workspace.api(`PATCH /inspections/${made.id}`, { detect: made.detect }, key.key);
  expect(again).toMatchObject({ secret: expect.any(String), service: { madeWith: key.id, ended: false } });
  await workspace.sql('UPDATE registry.keys SET expires_at = now() WHERE id = $1', [key.id]);
  await until(async () => (await serviceNow()).ended);
});

test('revoking a key names the outside services that end with it, or with a key that it has made', async () => {
  const parent = await workspace.api('POST /keys', { kind: 'management' });
  const child = await (await workspace.invite('admin')).api('POST /keys', { kind: 'management' });
  await workspace.sql('UPDATE registry.keys SET parent_id = $1 WHERE id = $2', [parent.id, child.id]);
  const settings = { connection: 'bank', on: 'results', action: 'flag', detect: [{ url: SERVICE }] };
  await workspace.api('POST /inspections', settings, child.key);
  const { run } = cliOf(workspace);
  const warning = /calls fail.*bank \*: flag hook/;
  expect((await run(`keys revoke ${parent.id}`, { typed: ['n'] })).stderr).toMatch(warning);
  expect((await run(`keys revoke ${parent.id} --yes`)).stderr).toMatch(warning);
});

test('GraphQL takes and gives every form of detector', async () => {
  const { createInspection } = await dataOf(`mutation {
    createInspection(workspace: "${workspace.id}", input: {
      connection: "bank", on: ARGUMENTS, action: REVIEW,
      detect: ["card", { pattern: "a+" }, { url: "${SERVICE}", timeoutMs: 500 }]
    }) { detect secret binary }
  }`);
  const detect = ['card', { pattern: 'a+', name: 'pattern' }, { url: SERVICE, name: 'hook', timeoutMs: 500 }];
  expect(createInspection).toEqual({ detect, secret: expect.any(String), binary: 'WITHHOLD' });
  const { inspections } = await dataOf(
    `{ inspections(workspace: "${workspace.id}") { items { detect connection { label } } } }`,
  );
  expect(inspections.items).toEqual([{ detect, connection: { label: 'bank' } }]);
});

test('the log, its export and the command line show findings, and find the calls that have some', async () => {
  const { ok } = cliOf(workspace);
  await add({ on: 'arguments', detect: ['card'], action: 'flag' });
  await add({ target: 'pay', detect: [{ pattern: 'paid' }], action: 'block' });
  const client = await workspace.client(['bank']);
  await client.call('bank__look', { card: '4111 1111 1111 1111' });
  await client.call('bank__pay', {});
  await client.call('bank__look', {});
  await until(async () => (await workspace.audit()).filter(({ durationMs }) => durationMs >= 0).length === 3);
  const found = await workspace.audit('findings=true');
  expect(found.map(({ tool, outcome }) => `${tool} ${outcome}`).sort()).toEqual([
    'look success',
    'pay withheld',
  ]);
  expect(await workspace.audit('findings=true&outcome=success&connection=bank')).toHaveLength(1);
  expect(await ok('audit --findings')).toMatch(/withheld.*block: pattern at content/);
  expect(await ok('audit export --findings --format csv')).toContain('""place"":""arguments.card""');

  await add({ on: 'arguments', detect: ['email'], action: 'review' });
  await client.call('bank__look', { to: 'ann@gmail.com' });
  expect(await ok(`approvals show ${(await workspace.nextApproval()).id}`)).toContain(
    'Found: email at arguments.to (review)',
  );
});

describe('the workspace file', () => {
  const fileOf = (...entries) =>
    saved('inspections.yaml', `inspections:\n${entries.map((each) => `  - {${each}}\n`).join('')}`);
  const results = 'connection: bank, on: results, action: redact';

  test('adds, changes and prunes, and leaves what it does not know of', async () => {
    const { json, run } = cliOf(workspace);
    const foreign = await add({ detect: ['email'] });
    await json(`apply ${fileOf(`${results}, detect: [secrets, {pattern: 123}]`)}`);
    const [, made] = await listed();
    const edited = fileOf(`${results}, detect: [secrets, card]`);
    expect((await json(`apply ${edited}`)).changes).toMatchObject([{ action: 'update', kind: 'inspection' }]);
    expect(await listed()).toMatchObject([foreign, { id: made.id, detect: ['secrets', 'card'] }]);
    await json(`apply ${edited} --prune`);
    expect(await listed()).toMatchObject([{ id: made.id }]);
    const { stderr } = await run(`apply ${fileOf(`${results}, detect: [{pattern: "("}]`)}`);
    expect(stderr).toMatch(/inspections.yaml:2.*RE2/);
  });

  test("has an outside service's URL masked, asks for it once, and shows the new signing secret", async () => {
    const { json, ok, run } = cliOf(workspace);
    const url = `${SERVICE}/${crypto.randomUUID()}`;
    const { id } = await add({ connection: '*', detect: ['card', { url, timeoutMs: 500 }] });
    const exported = await ok('export');
    expect(exported).toContain(`${SERVICE}/***`);
    const file = saved('exported.yaml', exported);
    await workspace.api(`DELETE /inspections/${id}`);
    expect((await run(`apply ${file}`)).stderr).toContain('inspections.1.url is needed');
    const applied = await ok(`apply ${file} --secrets-stdin`, { stdin: `inspections.1.url=${url}\n` });
    expect([applied.includes('whsec_'), applied.includes(url)]).toEqual([true, false]);
    expect((await json(`apply ${file} --prune`)).changes).toEqual([]);

    const [again] = await listed();
    const secretId = (await storedOf(again))[1].secretId;
    await ok(`apply ${saved('edited.yaml', exported.replace('timeoutMs: 500', 'timeoutMs: 600'))}`);
    expect((await storedOf(again))[1]).toMatchObject({ secretId, timeoutMs: 600 });
  });
});
