import { randomInt, randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { jetstream, jetstreamManager } from '@nats-io/jetstream';
import { PermissionViolationError } from '@nats-io/transport-node';
import { jest } from '@jest/globals';
import { servicePermissions } from '#contracts/nats-permissions';
import { operations, serviceOf } from '#contracts/rpc/operations';
import { serviceNames } from '#contracts/services';
import { streams, subjects } from '#contracts/subjects';
import { log } from '#infrastructure/log';
import { Bus } from '#infrastructure/nats/bus';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { StreamTransport } from '#infrastructure/rpc/stream-transport';
import { readSettings } from '#infrastructure/settings';
import { connectNats, readLogs } from '#testing/inspection';
import { sharedStack } from '#testing/test-stack';
import { until } from '#testing/until';

// Each connection here has the login that the launcher gave to a running service.

const stack = sharedStack();
const { serviceEnv, natsUrl: adminUrl } = stack.internals;
const SESSIONS = 'KV_toolgate-client-sessions';
const JETSTREAM = [
  '$JS.API.INFO',
  '$JS.API.STREAM.NAMES',
  '$JS.API.STREAM.CREATE.NEW',
  '$KV.toolgate-client-sessions.key',
  `$JS.API.DIRECT.GET.${SESSIONS}`,
  ...[SESSIONS, streams.audit, streams.events].flatMap((stream) => [
    ...['INFO', 'CREATE', 'UPDATE', 'MSG.GET'].map((verb) => `$JS.API.STREAM.${verb}.${stream}`),
    `$JS.API.CONSUMER.CREATE.${stream}`,
    `$JS.API.CONSUMER.MSG.NEXT.${stream}.none`,
  ]),
];

let admin;
const cleanUps = [];
beforeEach(async () => {
  admin = await connectNats(adminUrl);
  cleanUps.push(() => admin.close());
});
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

async function connectAs(service) {
  const nats = await connectNats(serviceEnv[service].TOOLGATE_NATS_URL);
  cleanUps.push(() => nats.close());
  return nats;
}

async function busOf(service) {
  const bus = await Bus.connect(service, readSettings(serviceEnv[service]));
  cleanUps.push(() => bus.onApplicationShutdown());
  return bus;
}

async function listen(subject) {
  const heard = [];
  admin.subscribe(subject, { callback: (_error, message) => void heard.push(message) });
  await admin.flush();
  return heard;
}

/** Those of the subjects on which NATS lets the service's user publish, or subscribe. */
async function permitted(service, verb: 'publish' | 'subscribe', candidates: string[]) {
  const nats = await connectAs(service);
  const refused = new Set();
  void (async () => {
    for await (const status of nats.status())
      if (status.error instanceof PermissionViolationError) refused.add(status.error.subject);
  })();
  for (const subject of candidates) {
    if (verb === 'publish') nats.publish(subject);
    else nats.subscribe(subject, { callback: () => {} });
  }
  // NATS answers in order, and nobody may publish this.
  nats.publish('last');
  await until(() => refused.has('last'));
  return candidates.filter((subject) => !refused.has(subject));
}

describe.each(serviceNames)('the user of %s', (service) => {
  const others = serviceNames.filter((other) => other !== service);
  const rpcSubjects = (matches) =>
    Object.entries(operations).flatMap(([name, { callers }]) =>
      callers
        .filter((caller) => matches(serviceOf(name), caller))
        .flatMap((caller) => [subjects.rpc(name, caller), subjects.rpc(name, caller, 'replica')]),
    );

  test('calls the operations that list it, and none in the name of another', async () => {
    const all = rpcSubjects(() => true);
    expect(await permitted(service, 'publish', all)).toEqual(rpcSubjects((_, caller) => caller === service));
  });

  test('hears the calls of its own operations alone', async () => {
    const all = rpcSubjects(() => true);
    expect(await permitted(service, 'subscribe', all)).toEqual(rpcSubjects((server) => server === service));
  });

  test("neither reads nor writes the others' streams of frames and inboxes", async () => {
    const inboxes = others.map((other) => `${subjects.inbox(other)}.a.b`);
    const frames = (receivers, senders) =>
      receivers.flatMap((receiver) => senders.map((sender) => `${subjects.frames(receiver, sender)}.a.b`));
    expect(await permitted(service, 'publish', [...inboxes, ...frames(serviceNames, others)])).toEqual([]);
    expect(await permitted(service, 'subscribe', [...inboxes, ...frames(others, serviceNames)])).toEqual([]);
  });

  if (service !== 'registry')
    test("cannot publish the registry's state", async () => {
      const state = [subjects.stateChanged, subjects.stateAnnounced, subjects.workspaceChanged];
      expect(await permitted(service, 'publish', state)).toEqual([]);
    });
});

describe('a runner that is taken over', () => {
  const foreign = [
    ...Object.values(subjects).filter((subject) => typeof subject === 'string'),
    ...JETSTREAM,
    subjects.event('default', 'approval-decided'),
    'toolgate.v1.default.calls.request',
  ];

  test('neither sends nor hears state, audit records or events, and cannot use JetStream', async () => {
    expect(await permitted('runner', 'publish', foreign)).toEqual([]);
    const wildcards = ['>', '*.*.>', 'toolgate.internal.>', '$JS.>', '$KV.>'];
    expect(await permitted('runner', 'subscribe', [...foreign, ...wildcards])).toEqual([]);
  });

  test('is answered only about hosted servers, so it cannot ask for the state either', () => {
    const answered = Object.entries(operations).filter(([, { callers }]) => callers.includes('runner'));
    expect(answered.map(([name]) => name).sort()).toEqual(['registry.hostedInUse', 'registry.pinPackage']);
  });
});

describe('an edge that is taken over', () => {
  const fixed = Object.values(subjects).filter((subject) => typeof subject === 'string');
  const own = [subjects.clientSessionChanged, subjects.edgeAlive, subjects.clientCancelled];
  const foreign = [
    ...fixed.filter((subject) => !own.includes(subject)),
    ...JETSTREAM,
    subjects.event('default', 'approval-decided'),
    'toolgate.v1.default.calls.request',
    '_INBOX.default.reply',
  ];

  test('cannot publish state, audit records or events, or use JetStream', async () => {
    expect(foreign).toEqual(expect.arrayContaining([subjects.stateChanged, subjects.audit]));
    expect(await permitted('mcp-edge', 'publish', foreign)).toEqual([]);
  });

  test('cannot subscribe to them, by name or by wildcard', async () => {
    const wildcards = ['>', '*.*.>', 'toolgate.v1.>', '$JS.>', '$KV.>'].concat(
      [
        '>',
        '*.*',
        'rpc.>',
        'rpc.*.*.mcp-edge',
        'frames.>',
        'frames.*.mcp-edge.>',
        'inbox.>',
        'inbox.*.>',
      ].map((rest) => `toolgate.internal.${rest}`),
    );
    expect(await permitted('mcp-edge', 'subscribe', [...foreign, ...wildcards])).toEqual([]);
  });

  test('cannot have NATS answer to a subject of its choice, as a user of JetStream can', async () => {
    const target = `target.${randomUUID()}`;
    const heard = await listen(`${target}.*`);
    const granted = servicePermissions('mcp-edge').publish.allow.map((each) => each.replace(/[*>]/g, 'any'));
    const edge = await connectAs('mcp-edge');
    for (const subject of [...granted, ...foreign]) edge.publish(subject, '{}', { reply: `${target}.edge` });
    await edge.flush();

    (await connectAs('registry')).publish('$JS.API.INFO', '', { reply: `${target}.registry` });
    await until(() => heard.length > 0);
    await delay(500);
    expect(heard.map(({ subject }) => subject)).toEqual([`${target}.registry`]);
  });

  test('cannot have a service answer to a subject of its choice', async () => {
    const subject = subjects.rpc('executor.readPreferences', 'mcp-edge');
    const sessionId = randomUUID().replaceAll('-', '');
    const requests = await listen(subject);
    await (await rpcOfEdge()).call('executor.readPreferences', { sessionId });
    const { data } = await until(() => requests.find((request) => request.string().includes(sessionId)));

    const proper = `${subjects.frames('mcp-edge', 'executor')}.${sessionId}.0`;
    const forged = `${subjects.frames('registry', 'executor')}.${sessionId}.0`;
    const heard = await listen(`${subjects.frames('*', '*')}.${sessionId}.0`);
    const edge = await connectAs('mcp-edge');
    for (const reply of [forged, proper]) edge.publish(subject, data, { reply });
    await until(() => heard.length > 0);
    await delay(500);
    expect(new Set(heard.map((message) => message.subject))).toEqual(new Set([proper]));
  });

  test('can put a count of refusals on the audit log, and nothing else', async () => {
    const batches = await listen(subjects.audit);
    const rpc = await rpcOfEdge();
    const count = randomInt(1000, 1_000_000);
    const forged = { kind: 'change', workspace: 'default', actor: 'ann', action: 'rule.create' };
    await expect(rpc.call('executor.recordRefusals', { code: 'Ann did it', count })).rejects.toThrow();
    await rpc.call('executor.recordRefusals', { ...forged, code: 'forbidden', count });
    expect(await until(() => recordsIn(batches).find((record) => record.count === count))).toEqual({
      id: expect.any(String),
      time: expect.any(String),
      kind: 'count',
      phase: 'whole',
      workspace: '_instance',
      outcome: 'refused',
      code: 'forbidden',
      count,
    });
  });

  async function rpcOfEdge() {
    const bus = await busOf('mcp-edge');
    const transport = new StreamTransport(bus);
    cleanUps.push(() => transport.onApplicationShutdown());
    return new RpcClient(bus, transport);
  }
});

const recordsIn = (batches) => batches.flatMap((batch) => (batch.string()[0] === '[' ? batch.json() : []));

test("the edge's own refusals reach the audit log", async () => {
  const batches = await listen(subjects.audit);
  const response = await fetch(`${stack.edgeUrl}/mcp`, { headers: { origin: 'https://other.example' } });
  expect(response.status).toBe(403);
  await until(() =>
    recordsIn(batches).some(({ workspace, code }) => workspace === '_instance' && code === 'forbidden'),
  );
});

test('a subscriber ignores what a consumer delivers to its subject', async () => {
  const [stored, target] = ['stored', 'target'].map((name) => `${name}.${randomUUID()}`);
  const settings = readSettings({ ...serviceEnv.executor, TOOLGATE_NATS_URL: adminUrl });
  const bus = await Bus.connect('executor', settings);
  cleanUps.push(() => bus.onApplicationShutdown());
  const handled = [];
  bus.subscribe(target, (payload) => handled.push(payload));
  await bus.nats.flush();
  const delivered = await listen(target);

  const manager = await jetstreamManager(admin);
  await manager.streams.add({ name: 'DETOUR', subjects: [stored] });
  cleanUps.push(() => manager.streams.delete('DETOUR'));
  await jetstream(admin).publish(stored, '"forged"');
  await manager.consumers.add('DETOUR', { deliver_subject: target, ack_policy: 'none' });
  await until(() => delivered.length > 0);
  admin.publish(target, '"published"');
  await until(() => handled.includes('published'));
  expect(handled).toEqual(['published']);
});

test('a service logs a subject that NATS refuses it, and the running ones have met none', async () => {
  const logged = jest.spyOn(log, 'error').mockImplementation(() => {});
  cleanUps.push(() => logged.mockRestore());
  (await busOf('mcp-edge')).publish(subjects.audit, []);
  const [facts, message] = await until(() => logged.mock.calls[0]);
  expect(facts).toEqual({ operation: 'publish', subject: subjects.audit });
  expect(message).toContain('toolgate provision nats');
  expect(readLogs(stack)).not.toContain('toolgate provision nats');
});
