import { dumpPostgres } from '#testing/inspection';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { requestJson } from '#testing/request-json';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

// Who may decide and read a reviewed call, and when its approval ends.
let workspace, upstream;
beforeEach(async () => {
  [workspace, upstream] = await Promise.all([TestWorkspace.create(), ScriptedUpstream.start()]);
  await workspace.addServer('s', upstream.url, { defaultEffect: 'review', availability: 'everyone' });
});

const edge = async (key, route, body) => {
  const [method, path] = route.split(' ');
  return (await requestJson(`${workspace.stack.edgeUrl}/v1${path}`, key, method, body)).body;
};
const ask = async (key, message = 'hi', tool = 's__echo') =>
  (await edge(key, 'POST /calls', { tool, arguments: { message }, async: true })).id;
const approve = (who, id) => who.request(`POST /approvals/${id}/decision`, { decision: 'approve' });

describe('an approval ends at once, with the reason,', () => {
  let person, key;
  beforeEach(async () => {
    person = await workspace.api('POST /people', { email: 'ann@example.com' });
    await workspace.api('POST /agents', { name: 'helper', kind: 'base' });
    key = await workspace.api('POST /keys', { kind: 'personal', person: person.email, agent: 'helper' });
  });

  test.each([
    ['server', () => 'DELETE /servers/s'],
    ['key', () => `DELETE /keys/${key.id}`],
    ['person', () => `DELETE /people/${person.id}`],
    ['agent', () => 'DELETE /agents/helper'],
  ])('when its %s goes', async (what, route) => {
    const [listed, decided] = [await ask(key.key, 'one'), await ask(key.key, 'two')];
    await workspace.api(route());
    const reason = expect.stringContaining(`Its ${what}`);
    expect((await approve(workspace, decided)).body).toMatchObject({ code: 'conflict', detail: reason });
    expect((await workspace.api('GET /approvals?status=pending')).items).toEqual([]);
    expect(await workspace.api(`GET /approvals/${listed}`)).toMatchObject({ status: 'cancelled', reason });
    const record = await until(async () =>
      (await workspace.audit('kind=change')).find(({ action }) => action === 'approval.cancelled'),
    );
    expect(record).toMatchObject({
      subject: expect.stringContaining('echo on s for ann@example.com'),
      details: { reason },
    });
    expect(upstream.requests()).toEqual([]);
  });
});

describe('under approver: other', () => {
  const demand = () =>
    workspace.api('POST /rules', { connection: 's', target: 'echo', effect: 'review', approver: 'other' });
  let maker, other, key;
  beforeEach(async () => {
    [maker, other] = await Promise.all([workspace.invite('power_user'), workspace.invite('power_user')]);
    await workspace.api('POST /agents', { name: 'bot', servers: ['s'] });
    const management = await maker.api('POST /keys', { kind: 'management' });
    ({ key } = await workspace.api('POST /agents/bot/keys', {}, management.key));
  });

  test('whoever made the calling key cannot approve', async () => {
    await demand();
    const id = await ask(key);
    expect((await maker.api(`GET /approvals/${id}`)).canDecide).toBe(false);
    expect((await approve(maker, id)).status).toBe(403);
    expect((await approve(other, id)).status).toBe(200);
    await until(() => upstream.requests().length === 1);

    const operators = await ask((await workspace.api('POST /agents/bot/keys')).key);
    expect([(await approve(workspace, operators)).status, (await approve(maker, operators)).status]).toEqual([
      403, 200,
    ]);
  });

  test.each([
    ['by its maker before the rule came', () => maker, demand],
    [
      'by somebody who has since been removed',
      () => other,
      () => workspace.api(`DELETE /people/${other.email}`),
    ],
  ])('a call that was approved %s is asked about again', async (_name, approver, change) => {
    const { id } = await edge(key, 'POST /calls', { tool: 's__echo' });
    await approve(approver(), id);
    await change();
    expect((await edge(key, `GET /calls/${id}`)).status).toBe('pending');
    expect(upstream.requests()).toEqual([]);
  });
});

test('the arguments of a call to a personal server are its owner’s, unless the workspace shares them', async () => {
  const [ann, admin] = await Promise.all([workspace.invite('member'), workspace.invite('admin')]);
  await workspace.api('PATCH', { auditArguments: true });
  await ann.api('POST /servers', {
    label: 'own',
    personal: true,
    url: upstream.url.replace('127.0.0.1', 'localhost'),
  });
  const key = await ann.personalKey();
  const seenBy = async ({ cookie }, id) => {
    const base = `${workspace.stack.adminUrl}/api/v1/workspaces/${workspace.id}`;
    const paths = ['/audit', '/audit/export?format=csv', '/audit/export?kind=call', `/approvals/${id}`];
    return Promise.all(paths.map(async (path) => (await fetch(base + path, { headers: { cookie } })).text()));
  };
  const places = async (who, id, text) =>
    (await seenBy(who, id)).filter((seen) => seen.includes(text)).length;

  const before = await ask(key, 'private matter', 'own__echo');
  await (
    await workspace.connect(key)
  ).call('toolgate__check_call', { tool: 'own__echo', arguments: { message: 'private matter' } });
  expect([
    await places(ann, before, 'private matter'),
    await places(admin, before, 'private matter'),
  ]).toEqual([4, 0]);
  expect(await admin.api(`GET /approvals/${before}`)).toMatchObject({
    tool: 'echo',
    arguments: null,
    withheld: 'personal',
  });

  await admin.api('PATCH', { sharePersonalArguments: true });
  expect((await ann.api('GET')).sharePersonalArguments).toBe(true);
  const after = await ask(key, 'open matter', 'own__echo');
  expect([await places(admin, before, 'private matter'), await places(admin, after, 'open matter')]).toEqual([
    0, 4,
  ]);

  await admin.api('PATCH', { sharePersonalArguments: false });
  await ann.api('DELETE /servers/own');
  expect(await places(admin, after, ' matter')).toBe(0);
});

test('a simulation tells a manager nothing of the arguments that are withheld from them', async () => {
  const [ann, admin] = await Promise.all([workspace.invite('power_user'), workspace.invite('admin')]);
  await workspace.api('PATCH', { auditArguments: true });
  const url = upstream.url.replace('127.0.0.1', 'localhost');
  await ann.api('POST /servers', { label: 'own', personal: true, url });
  const client = await workspace.connect(await ann.personalKey());
  await client.call('toolgate__check_call', { tool: 'own__echo', arguments: { pin: '4711' } });
  const rule = { connection: 'toolgate', target: 'check_call', effect: 'block' };
  const guess = (who, start) =>
    who.api('POST /policy/simulate', {
      addRules: [{ ...rule, when: `args.arguments.pin.startsWith("${start}")` }],
    });

  await until(async () => (await guess(ann, '47')).changed.length === 1);
  expect(await guess(admin, '47')).toEqual(await guess(admin, '48'));
});

test('arguments and results are in no row and no chain as plain text', async () => {
  const { key } = await workspace.addAgent(['s']);
  const secret = `card ${crypto.randomUUID()}`;
  const id = await ask(key, secret);
  await approve(workspace, id);
  const { result } = await until(async () => {
    const call = await edge(key, `GET /calls/${id}`);
    return call.status === 'completed' && call;
  });
  expect(result.content[0].text).toContain(secret);
  expect((await workspace.api(`GET /approvals/${id}`)).arguments).toContain(secret);
  expect((await workspace.audit()).at(-1).arguments).toContain(secret);

  const { adminUrl, adminKey } = workspace.stack;
  const chain = await fetch(`${adminUrl}/api/v1/workspaces/${workspace.id}/audit/export`, {
    headers: { authorization: `Bearer ${adminKey}` },
  });
  const text = await chain.text();
  expect(text).toContain((await workspace.audit()).at(-1).argumentDigest);
  expect(text + (await dumpPostgres(workspace.stack))).not.toContain(secret);
});

test('a new holder of an address does not read the calls of the old one', async () => {
  const email = `ann@${workspace.id}.example`;
  const join = async () => {
    await workspace.api('POST /people', { email });
    const keyOf = async (kind) => (await workspace.api('POST /keys', { kind, person: email })).key;
    await ask(await keyOf('personal'));
    return keyOf('management');
  };
  await join();
  await workspace.api(`DELETE /people/${email}`);
  const key = await join();
  for (const route of ['GET /audit', 'GET /approvals'])
    expect((await workspace.api(route, undefined, key)).items).toHaveLength(1);
  expect(await workspace.audit(`kind=call&person=${email}`)).toHaveLength(2);
});

test('a refused administrative request is recorded with its actor and subject, and an unknown sender is only counted', async () => {
  const [ann, elsewhere] = await Promise.all([workspace.invite('member'), TestWorkspace.create()]);
  const { key } = await ann.api('POST /keys', { kind: 'management' });
  await ann.request('POST /agents', { name: 'mine' });
  await ann.request('DELETE /servers/s');
  await elsewhere.request('GET /servers?cursor=secret', undefined, key);
  await workspace.request('POST /servers', { label: 's', url: upstream.url });
  await workspace.request('GET /servers', undefined, 'tg_management_made-up');

  const refusals = async (where) =>
    (await where.audit('kind=change')).filter(({ action }) => action === 'request.refused');
  await until(async () => (await refusals(workspace)).length >= 4);
  expect(
    (await refusals(workspace)).map(({ actor, subject, details }) => [actor, subject, details.code]),
  ).toEqual([
    [ann.email, 'POST /agents', 'forbidden'],
    [ann.email, 'DELETE /servers/s', 'forbidden'],
    [ann.email, `GET /api/v1/workspaces/${elsewhere.id}/servers`, 'not_found'],
    ['admin-key', 'POST /servers', 'conflict'],
  ]);
  expect(await refusals(elsewhere)).toEqual([]);
});
