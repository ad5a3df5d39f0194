import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { SlackMock } from '#testing/slack-mock';
import { startTestStack } from '#testing/test-stack';
import { until } from '#testing/until';
import { buttonsOf, showing, slackScene, textOf } from './slack/slack-scene.js';

let scene, workspace, slack;
beforeEach(async () => {
  scene = await slackScene();
  ({ workspace, slack } = scene);
});
afterEach(() => scene.end());

const deny = (id) =>
  workspace.api(`POST /approvals/${id}/decision`, { decision: 'deny', reason: 'Too much' });

test('what is too long or personal cannot be approved in Slack, even with a button', async () => {
  const { message } = await scene.ask({ note: 'x'.repeat(3000) });
  expect([buttonsOf(message), textOf(message)]).toEqual([
    ['deny', 'open'],
    expect.stringContaining('too long'),
  ]);
  const forged = structuredClone(message);
  forged.blocks.at(-1).elements[0].action_id = 'approve';
  expect(await scene.refusalOf(forged, 'approve', 'U0ANN')).toContain('too long');

  await workspace.api('PATCH', { sharePersonalArguments: true });
  const url = `http://localhost:${scene.upstream.port}/mcp`;
  await scene.ann.api('POST /servers', { label: 'own', url, personal: true, defaultEffect: 'review' });
  await scene.ann.api('POST /servers/own/discover');
  const own = await scene.ask(
    { diary: 'my secret' },
    { key: await scene.ann.personalKey(), tool: 'own__pay' },
  );
  expect([buttonsOf(own.message), textOf(own.message)]).toEqual([
    ['deny', 'open'],
    expect.not.stringContaining('my secret'),
  ]);
});

test('the status follows an outage, and what was decided meanwhile is shown afterwards', async () => {
  const { id, message } = await scene.ask();
  slack.outage = 'token_revoked';
  slack.refreshConnections();
  await deny(id);
  expect((await scene.status('failing')).lastError).toContain('token_revoked');
  slack.outage = undefined;
  await showing(message, /Denied by .*\nReason: Too much\nThe call did not run/);
  await scene.status('connected');
  const next = await scene.ask({ again: true });
  await workspace.api(`DELETE /agents/${scene.agent.name}`);
  await showing(next.message, /^Cancelled/);
});

test('a connection that Slack is about to close takes clicks until another is open', async () => {
  const { message } = await scene.ask();
  await until(() => slack.sockets.size === 2);
  slack.troubles['apps.connections.open'] = ['hang', 'hang'];
  slack.refreshConnections();
  await until(() => slack.troubles['apps.connections.open'].length === 0);
  expect(slack.sockets.size).toBe(2);
  await slack.click(message, 'approve', 'U0ANN');
  await showing(message, 'The call ran.');
});

test('a rate limit is waited out, and a message whose answer was lost is taken up at its first click', async () => {
  slack.troubles['chat.postMessage'] = [429, 'lose'];
  const { id, message } = await scene.ask();
  const [limited, lost] = slack.requests.filter(({ method }) => method === 'chat.postMessage').slice(1);
  expect(lost.time - limited.time).toBeGreaterThanOrEqual(1000);
  const second = await until(() => scene.messagesOf(id)[1]);
  await slack.click(message, 'approve', 'U0ANN');
  await Promise.all([message, second].map((each) => showing(each, 'The call ran.')));
});

test('a Slack that hangs holds up no call and no other workspace', async () => {
  slack.troubles['chat.postMessage'] = ['hang'];
  const id = await scene.request();
  await until(() => slack.troubles['chat.postMessage'].length === 0);
  await workspace.api(`POST /approvals/${id}/decision`, { decision: 'approve' });
  await until(() => scene.payments.length === 1);
  const other = await slackScene();
  await other.ask();
  await other.end();
});

test('pending approvals move with the channel, and lose their buttons when Slack is removed', async () => {
  const { id, message } = await scene.ask();
  const asPosted = structuredClone(message);
  slack.channels.add('C0NEW');
  await workspace.api('PUT /slack', { channel: 'C0NEW' });
  await showing(message, 'moved to another channel');
  await scene.status('connected');
  expect(await scene.refusalOf(asPosted, 'approve', 'U0ANN')).toContain('no longer decided in this channel');
  const moved = await until(() => scene.messagesOf(id)[1]);
  expect([moved.channel, buttonsOf(moved)]).toEqual(['C0NEW', ['approve', 'deny', 'open']]);

  await workspace.api('DELETE /slack');
  await showing(moved, 'no longer updates');
  await until(() => slack.sockets.size === 0);
  expect([buttonsOf(moved), (await workspace.api('GET /slack/links')).items]).toEqual([['open'], []]);
});

test('a message is brought up to date after a restart, and the egress guard holds for Slack', async () => {
  const front = await SlackMock.front();
  const home = mkdtempSync(path.join(tmpdir(), 'toolgate-slack-'));
  const start = (env = {}) => startTestStack({ home, env: { TOOLGATE_SLACK_URL: front.origin, ...env } });
  let stack = await start();
  try {
    const own = await slackScene(stack);
    const { id, message } = await own.ask();
    await stack.stop();
    stack = await start({ TOOLGATE_EGRESS_DENY: `127.0.0.1:${front.port}` });
    const before = own.slack.requests.length;
    const api = (route, body?) => Object.assign(own.workspace, { stack }).api(route, body);
    await api(`POST /approvals/${id}/decision`, { decision: 'deny' });
    expect((await own.status('failing')).lastError).toContain('TOOLGATE_EGRESS_DENY');
    expect(own.slack.requests).toHaveLength(before);
    await stack.stop();
    stack = await start({ TOOLGATE_EGRESS_DENY: own.slack.socketHost });
    Object.assign(own.workspace, { stack });
    await showing(message, /^Denied/);
    await until(async () => (await own.status('failing')).lastError.includes('connection to Slack failed'));
    expect(own.slack.sockets.size).toBe(0);
    await own.slack.stop();
  } finally {
    await stack.stop();
    rmSync(home, { recursive: true });
  }
}, 180_000);
