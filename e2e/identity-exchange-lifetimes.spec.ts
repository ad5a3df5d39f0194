import { TaskStore } from '#testing/task-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { GATEWAY } from './exchange/exchanging-provider.js';
import {
  addServer,
  bearerOf,
  emailOf,
  exchangedIds,
  hire,
  home,
  origins,
  stack,
  workspace,
} from './exchange/scene.js';

test('a refused or expired token is exchanged anew, and a refused exchange ends the call', async () => {
  const { call, upstream, label } = await addServer();
  const ann = await hire();
  const revokeLatest = () => home.revoke(bearerOf(upstream.requests().at(-1)));
  await call(ann);
  await revokeLatest();
  home.settings.exchangedSeconds = 2;
  expect([await call(ann), home.requests.length]).toEqual([ann, 2]);
  home.settings.exchangedSeconds = 600;
  await until(async () => (await call(ann)) === ann && home.requests.length === 3);

  await revokeLatest();
  home.refused.add(ann);
  expect(await call(ann)).toMatch(/single-sign-on token could not be exchanged.*invalid_grant/);
  const sent = upstream.requests().length;
  expect(await call(ann, 'no-good')).toMatch(/invalid_grant/);
  expect(await call(ann)).toMatch(/invalid_grant/);
  expect(upstream.requests()).toHaveLength(sent);

  await expect(workspace.client([label], { label })).rejects.toThrow('this call is made for none');
});

test('an old sign-on token is renewed without losing the rotating refresh token', async () => {
  home.settings.signOnSeconds = 5;
  const ann = await hire();
  const first = home.idp.issued.at(-3);
  const servers = [await addServer(), await addServer(), await addServer()];
  expect(await Promise.all(servers.map(({ call }) => call(ann)))).toEqual([ann, ann, ann]);
  expect(home.requests.map(({ subject_token }) => subject_token)).not.toContain(first);
  expect(await (await addServer()).call(ann)).toBe(ann);
});

test('without a refresh token it works while the token lasts, and again after a sign-in', async () => {
  Object.assign(home.settings, { givesRefreshToken: false, signOnSeconds: 3, exchangedSeconds: 2 });
  const { call } = await addServer();
  const ann = await hire();
  expect(await call(ann)).toBe(ann);
  await until(async () => /sign in again at .*sso\/start/.test(await call(ann)));
  await home.idp.signInToConsole(stack.adminUrl, ann);
  expect(await call(ann)).toBe(ann);
});

test('an approved call runs with the token that came with it', async () => {
  const { call, label, upstream } = await addServer();
  await workspace.api('POST /rules', { connection: label, target: '*', effect: 'review' });
  const ann = await hire({ signsIn: false });
  await call(ann, await home.tokenOf(ann), { async: true });
  await workspace.api(`POST /approvals/${(await workspace.nextApproval()).id}/decision`, {
    decision: 'approve',
  });
  expect(await home.personOf(bearerOf(await until(() => upstream.requests()[0])))).toBe(ann);
  expect(await call(ann)).toContain('sso/start');
});

test('tokens end with a change of the settings, the listed origin, a suspension and the membership', async () => {
  const before = await exchangedIds();
  const { call, label } = await addServer();
  const [ann, bob] = [await hire(), await hire()];
  const kept = (number) =>
    until(async () => (await exchangedIds()).filter((id) => !before.includes(id)).length === number);
  await call(ann);
  const first = (await exchangedIds()).find((id) => !before.includes(id));
  await workspace.api(`PATCH /servers/${label}`, {
    auth: { type: 'token_exchange', clientId: 'gateway', audience: 'other' },
  });
  await until(async () => !(await exchangedIds()).includes(first));
  expect([await call(ann), await call(bob)]).toEqual([ann, bob]);
  expect(home.requests.map(({ audience }) => audience)).toEqual([undefined, 'other', 'other']);

  await workspace.api('PATCH', { tokenForwardingOrigins: origins.slice(0, -1) });
  expect(await call(ann)).toContain('tokenForwardingOrigins');
  await workspace.api(`DELETE /people/${emailOf(ann)}`);
  await kept(1);
  home.idp.people.get(bob).groups = [];
  await home.idp.signInToConsole(stack.adminUrl, bob);
  await kept(0);
});

test("an upstream's task is followed with its own person's token", async () => {
  const tasks = new TaskStore();
  const who = (_args, context) => tasks.create(context, () => home.personOf(bearerOf(context)));
  const { script } = await tasks.serve({ who });
  const { call, upstream } = await addServer({}, { script });
  const [ann, bob] = [await hire({ signsIn: false }), await hire()];
  expect(await Promise.all([call(ann, await home.tokenOf(ann)), call(bob)])).toEqual([ann, bob]);
  const polls = upstream.requests('tasks/get');
  const askers = await Promise.all(polls.map((poll) => home.personOf(bearerOf(poll))));
  const pairs = polls.map(({ message }, at) => `${message.params.taskId} ${askers[at]}`);
  expect([new Set(pairs).size, new Set(askers).size]).toEqual([2, 2]);
});

test('a workspace that only invited a person does not get their sign-on token', async () => {
  const { label, upstream } = await addServer();
  const other = await TestWorkspace.create(stack);
  await other.api('PATCH', { tokenForwardingOrigins: origins });
  const auth = { type: 'token_exchange', issuer: home.idp.issuer, ...GATEWAY };
  await other.api('POST /servers', { label, url: upstream.url, auth });
  const { email } = await other.invite('admin');
  home.idp.people.set('invited', { email, groups: ['staff'] });
  const { cookie } = await home.idp.signInToConsole(stack.adminUrl, 'invited');
  expect((await other.request(`POST /servers/${label}/discover`, undefined, { cookie })).text).toContain(
    'mappings',
  );
  expect(home.requests).toEqual([]);
});
