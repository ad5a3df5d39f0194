import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { subjects } from '#contracts/subjects';
import { connectNats, dumpPostgres } from '#testing/inspection';
import { serveOnLoopback } from '#testing/loopback-server';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { adminProxy, cliOf } from './cli/cli-runner.js';
import { DeliveryClock } from './webhooks/delivery-clock.js';

const TOOL = '<!channel> & `pay`';
let workspace, received, statuses, receiver;
beforeEach(async () => {
  workspace = await TestWorkspace.create();
  [received, statuses] = [[], []];
  receiver = await serveOnLoopback(async (request, response) => {
    received.push({ url: request.url, headers: request.headers, body: await text(request) });
    response.writeHead(statuses.shift() ?? 204).end();
  });
});

async function approveOneCall() {
  await workspace.addServer('a', (await ScriptedUpstream.start({ tools: { [TOOL]: () => 'paid' } })).url, {
    defaultEffect: 'review',
  });
  const called = (await workspace.client(['a'], { label: 'a' })).call(TOOL, { iban: 'private' });
  const approval = await workspace.nextApproval();
  await workspace.api(`POST /approvals/${approval.id}/decision`, { decision: 'approve' });
  await called;
  return approval;
}

test('requests, decisions and catalogue changes are signed, and a failed delivery is repeated under its id', async () => {
  const { id, secret } = await workspace.api('POST /webhooks', { url: receiver.origin });
  statuses.push(500);
  await approveOneCall();
  await until(() => received.length === 4);
  const events = received.map(({ body, headers }) => new Webhook(secret).verify(body, headers));
  expect(new Set(events.map(({ type }) => type))).toEqual(
    new Set(['tool-catalog-changed', 'approval-requested', 'approval-decided']),
  );
  expect(new Set(received.map(({ headers }) => headers['webhook-id'])).size).toBe(3);
  expect(JSON.stringify(received)).not.toContain('private');
  await until(async () =>
    (await workspace.api(`GET /webhooks/${id}/deliveries`)).items.every(
      ({ status }) => status === 'delivered',
    ),
  );
});

test("the Slack format has the link, a tool's name stays text, and the URL is kept secret", async () => {
  const path = `/services/T01/${crypto.randomUUID()}`;
  const { secret } = await workspace.api('POST /webhooks', {
    url: receiver.origin + path,
    format: 'slack',
    events: ['approval-requested'],
  });
  const { url } = await approveOneCall();
  await until(() => received.length === 1);
  expect(received[0].url).toBe(path);
  expect(JSON.parse(received[0].body).text).toBe(
    `Approval needed: \`&lt;!channel&gt; &amp;  pay \` on \`a\` for agent-1. <${url}|Review the call>`,
  );
  const kept = (await dumpPostgres(workspace.stack)) + (await workspace.request('GET /webhooks')).text;
  expect([kept.includes(path), kept.includes(secret)]).toEqual([false, false]);
});

test('a webhook goes through the egress guard', async () => {
  const { id } = await workspace.api('POST /webhooks', { url: workspace.stack.adminUrl });
  await workspace.addServer('a', (await ScriptedUpstream.start()).url);
  await until(async () =>
    /own services/.test((await workspace.api(`GET /webhooks/${id}/deliveries`)).items[0]?.lastError),
  );
  await workspace.api(`DELETE /webhooks/${id}`);
});

const addWebhook = (more = {}) => workspace.api('POST /webhooks', { url: receiver.origin, ...more });
const latestOf = async ({ id }) => (await workspace.api(`GET /webhooks/${id}/deliveries`)).items[0];

async function announce(event) {
  const nats = await connectNats(workspace.stack.internals.natsUrl);
  nats.publish(subjects.event(workspace.id, event), JSON.stringify({ id: crypto.randomUUID() }));
  await nats.drain();
}

test('a webhook has a name of its own, which is its host unless one is given', async () => {
  const { host } = new URL(receiver.origin);
  const [first, second] = [await addWebhook(), await addWebhook()];
  const named = await addWebhook({ name: 'Slack #ops', format: 'slack' });
  expect([first.name, second.name, named.name]).toEqual([host, `${host} 2`, 'Slack #ops']);

  const again = await workspace.request('POST /webhooks', { url: receiver.origin, name: 'Slack #ops' });
  const taken = await workspace.request(`PATCH /webhooks/${first.id}`, { name: 'Slack #ops' });
  expect([again.status, taken.status]).toEqual([409, 409]);
  const renamed = await workspace.api(`PATCH /webhooks/${named.id}`, { name: 'Ops' });
  expect(renamed).toMatchObject({ name: 'Ops', format: 'slack', events: named.events });
  await workspace.api(`DELETE /webhooks/${named.id}`);
  const last = await until(async () =>
    (await workspace.audit('kind=change')).find(({ action }) => action === 'webhook.removed'),
  );
  expect(last.subject).toBe('Ops');
});

test('the status follows real deliveries and tests, in the list and in toolgate status', async () => {
  const webhook = await addWebhook({ name: 'On call', events: ['approval-requested'] });
  const listed = async () => (await workspace.api('GET /webhooks')).items[0];
  const attention = async (env = {}) => (await cliOf(workspace).json('status', { env })).attention;
  expect(await listed()).toMatchObject({ status: 'untried', lastError: null, lastAttemptAt: null });

  await workspace.api(`PATCH /webhooks/${webhook.id}`, { events: ['call-finished'] });
  statuses.push(410, 500);
  await announce('call-finished');
  await until(async () => (await listed()).status === 'failing');
  expect(await latestOf(webhook)).toMatchObject({ status: 'failed', attempts: 1, nextAttemptAt: null });
  expect(await attention()).toMatchObject([
    { problem: expect.stringContaining('HTTP 410'), remedy: "toolgate webhooks test 'On call'" },
  ]);
  const { key } = await (await workspace.invite('power_user')).api('POST /keys', { kind: 'management' });
  const asked = [];
  const proxy = await adminProxy(workspace, (request) => void asked.push(request));
  expect(await attention({ ...proxy.env, TOOLGATE_KEY: key })).toEqual([]);
  // Asking would leave a refusal in the audit log.
  expect(asked.join()).not.toContain('/webhooks');
  const ofNobody = await workspace.api('POST /keys', { kind: 'management' });
  expect(await attention({ TOOLGATE_KEY: ofNobody.key })).toHaveLength(1);

  const test = () => workspace.api(`POST /webhooks/${webhook.id}/test`);
  expect(await test()).toMatchObject({ event: 'test', status: 'failed', nextAttemptAt: null });
  expect(await listed()).toMatchObject({ status: 'failing', lastError: 'It answered HTTP 500.' });
  expect(await test()).toMatchObject({ status: 'delivered', lastError: null });
  expect(await listed()).toMatchObject({ status: 'healthy', lastError: null });
  expect(await attention()).toEqual([]);
  expect(new Webhook(webhook.secret).verify(received[2].body, received[2].headers)).toMatchObject({
    type: 'test',
    data: { workspace: workspace.id },
  });
});

test('a delivery is tried again after each pause of the schedule and no sooner, and then given up', async () => {
  const clock = await DeliveryClock.of(workspace);
  const attempts = [];
  const failing = await serveOnLoopback(async (request, response) => {
    await clock.stop();
    // Each attempt fails in its own way, which shows when it has been noted.
    response.writeHead(500 + attempts.push(request.headers['webhook-id'])).end();
  });
  const webhook = await addWebhook({ url: failing.origin, events: ['call-finished'] });
  const failed = (attempt) =>
    until(async () => {
      const delivery = await latestOf(webhook);
      return delivery?.lastError === `It answered HTTP ${500 + attempt}.` && delivery;
    });
  const witness = await addWebhook({ events: ['approval-decided'] });
  /** Once a later event has been delivered, an executor has taken all that is due. */
  async function advance(seconds) {
    await clock.advance(seconds);
    const before = (await latestOf(witness))?.eventId;
    await announce('approval-decided');
    await until(async () => {
      const latest = await latestOf(witness);
      return latest?.eventId !== before && latest.status === 'delivered';
    });
  }

  try {
    await announce('call-finished');
    for (const [at, pause] of [1, 5, 30, 300, 1800, 7200, 18_000, 36_000].entries()) {
      const { status, lastAttemptAt, nextAttemptAt } = await failed(at + 1);
      expect([status, Date.parse(nextAttemptAt) - Date.parse(lastAttemptAt)]).toEqual([
        'pending',
        pause * 1000,
      ]);
      // A running clock also follows real time, so only a pause that outlasts the test can be seen not to end early.
      if (pause > 60) {
        await advance(pause - 60);
        expect((await latestOf(webhook)).attempts).toBe(at + 1);
      }
      await advance(Math.min(pause, 60));
    }
    await failed(9);
    await advance(3 * 86_400);
  } finally {
    await clock.close();
  }
  expect(await latestOf(webhook)).toMatchObject({ status: 'failed', attempts: 9, nextAttemptAt: null });
  expect(attempts).toEqual(Array(9).fill(attempts[0]));
  expect((await workspace.api(`GET /webhooks/${webhook.id}`)).status).toBe('failing');
});
