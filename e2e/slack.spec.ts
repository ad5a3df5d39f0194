import { dumpPostgres } from '#testing/inspection';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { buttonsOf, showing, slackScene, textOf } from './slack/slack-scene.js';

let scene, workspace, slack;
beforeEach(async () => {
  scene = await slackScene();
  ({ workspace, slack } = scene);
});
afterEach(() => scene.end());

test('two replicas post one message, and only a linked person who may decide it does so', async () => {
  const [member, auditor] = await Promise.all([workspace.invite('member'), workspace.invite('auditor')]);
  await Promise.all([scene.link(member, 'U0MEMBER'), scene.link(auditor, 'U0AUDITOR')]);
  await until(() => slack.sockets.size === 2);
  const { id, message } = await scene.ask({ to: '<!channel>\u202e', amount: 600 });
  expect(textOf(message)).toContain('"to": "\\u003C!channel>\\u202E"');
  expect(message.options).toMatchObject({ unfurl_links: 'false', mrkdwn: 'false' });

  expect(await scene.refusalOf(message, 'approve', 'U0STRANGER')).toContain('not linked');
  expect(await scene.refusalOf(message, 'approve', 'U0ANN', 'T0OTHER')).toContain('not linked');
  expect(await scene.refusalOf(message, 'deny', 'U0MEMBER')).toContain('not one that you may decide');
  expect(await scene.refusalOf(message, 'deny', 'U0AUDITOR')).toContain('auditor');
  await workspace.api(`PATCH /people/${scene.ann.email}`, { paused: true });
  expect(await scene.refusalOf(message, 'approve', 'U0ANN')).toContain('paused');
  await workspace.api(`PATCH /people/${scene.ann.email}`, { paused: false });

  const asPosted = structuredClone(message);
  await slack.click(message, 'approve', 'U0ANN');
  await showing(message, `Approved by ${scene.ann.email}.\nThe call ran.`);
  expect(await scene.refusalOf(asPosted, 'approve', 'U0ANN')).toContain('no longer pending');
  expect([buttonsOf(message), scene.messagesOf(id).length, scene.payments.length]).toEqual([['open'], 1, 1]);
  const records = await workspace.audit('kind=change');
  expect(records.find(({ action }) => action === 'approval.approved')).toMatchObject({
    actor: scene.ann.email,
    details: { via: 'slack', slackUserId: 'U0ANN' },
  });
  expect(
    JSON.stringify([records, await scene.status('connected')]) + (await dumpPostgres(workspace.stack)),
  ).not.toMatch(new RegExp(`${slack.botToken}|${slack.appToken}`));
});

test('the message says what inspections have found', async () => {
  await workspace.api('POST /inspections', {
    connection: 'bank',
    on: 'arguments',
    detect: ['card'],
    action: 'flag',
  });
  const { message } = await scene.ask({ to: '4111 1111 1111 1111' });
  expect(textOf(message)).toContain('Inspections have found:\ncard at arguments.to (flag)');
});

test('a call that needs two people shows who has answered, and keeps its buttons', async () => {
  await workspace.api('POST /groups', { name: 'Finance' });
  const [bob, eve] = await Promise.all([
    workspace.invite('member', ['Finance']),
    workspace.invite('member', ['Finance']),
  ]);
  const rule = {
    connection: 'bank',
    target: 'tool:pay',
    effect: 'review',
    approvers: { group: 'Finance', count: 2 },
  };
  await Promise.all([scene.link(bob, 'U0BOB'), scene.link(eve, 'U0EVE'), workspace.api('POST /rules', rule)]);
  const { message } = await scene.ask();
  expect(await scene.refusalOf(message, 'approve', 'U0ANN')).toContain('Finance');
  await slack.click(message, 'approve', 'U0BOB');
  await showing(message, `2 of Finance (1 missing).\nApproved so far by ${bob.email}.`);
  expect(await scene.refusalOf(message, 'approve', 'U0BOB')).toContain('already');
  await slack.click(message, 'approve', 'U0EVE');
  await showing(message, `Approved by ${bob.email}, ${eve.email}.\nThe call ran.`);
});

test('the buttons of a request that has lapsed do not decide the one that took its place', async () => {
  const { id, message } = await scene.ask();
  const asPosted = structuredClone(message);
  await workspace.api('PATCH /servers/bank', { url: `${scene.upstream.url}?moved` });
  await workspace.api('POST /servers/bank/discover');
  await slack.click(message, 'approve', 'U0ANN');
  await showing(message, /^Lapsed/);
  expect(await scene.refusalOf(asPosted, 'approve', 'U0ANN')).toContain('new request');
  expect([(await workspace.api(`GET /approvals/${id}`)).status, scene.payments]).toEqual(['pending', []]);
  const next = await until(() => scene.messagesOf(id)[1]);
  await slack.click(next, 'deny', 'U0ANN');
  await showing(next, /Denied by .*\nThe call did not run/);
});

test('a code links whoever sends it, once, and a link ends with its person or with the admin who vouched', async () => {
  const [bob, eve] = await Promise.all([workspace.invite('member'), workspace.invite('member')]);
  const { command } = await bob.api('POST /slack/codes');
  expect(textOf(await slack.command(`${command}0`, 'U0BOB'))).toContain('wrong');
  expect(textOf(await slack.command(command, 'U0BOB', 'T0OTHER'))).toContain('wrong');
  expect(textOf(await slack.command(command, 'U0ANN'))).toContain('another person');
  expect(textOf(await slack.command(command, 'U0BOB'))).toContain(bob.email);
  expect(textOf(await slack.command(command, 'U0THIEF'))).toContain('used');
  expect((await bob.api('GET /slack/links')).items).toMatchObject([{ userId: 'U0BOB', vouchedBy: null }]);

  await scene.ann.api(`PUT /slack/links/${eve.email}`, { userId: 'U0EVE' });
  await workspace.invite('admin');
  await workspace.api(`PATCH /people/${scene.ann.email}`, { role: 'member' });
  await workspace.api(`DELETE /people/${bob.email}`);
  expect((await workspace.api('GET /slack/links')).items).toMatchObject([{ userId: 'U0ANN' }]);
});

test('a set-up that would not work is refused with its cause, and the one in force stays', async () => {
  const detailOf = async (change, of = workspace) =>
    (await of.request('PUT /slack', { ...slack.settings, ...change })).body.detail;
  expect(await detailOf({ botToken: `${slack.botToken}0` })).toMatch(/botToken: .*invalid_auth/);
  expect(await detailOf({ appToken: `${slack.appToken}0` })).toMatch(/appToken: .*invalid_auth/);
  expect(await detailOf({ appToken: undefined })).toContain('both');
  expect(await detailOf({ channel: '#approvals' })).toContain('not its name');
  expect(await detailOf({ channel: 'C0OTHER' })).toContain('invite the app');
  expect(await detailOf({}, await TestWorkspace.create())).toContain('Another workspace');
  expect(await scene.status('connected')).toMatchObject({ channel: slack.channel, team: 'Acme' });
});
