// Each trouble gives the plan for troublemaker.mjs. `count` is how many requests make it, spread over `count / 20` agents or more.
import { randomUUID } from 'node:crypto';
import { jetstream } from '@nats-io/jetstream';
import { dump } from 'js-yaml';
import { builtInDetectorSchema } from '#contracts/inspections';
import { subjects } from '#contracts/subjects';
import { UPSTREAM_TOKEN } from './gateway.mjs';

const MB = 1_000_000;
const MASKED = '[masked by Toolgate]';
const callOf = (label) =>
  `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"${label}__echo","arguments":`;

/** What the troubles of one run share. */
export class Scene {
  #servers = 0;

  constructor(gateway, upstream) {
    Object.assign(this, { gateway, workspace: gateway.workspace, stack: gateway.stack, upstream });
  }

  async addServer(kind, settings) {
    const label = (this.lastLabel = `${kind}-${++this.#servers}`);
    const auth = { type: 'bearer', token: UPSTREAM_TOKEN };
    const server = {
      label,
      url: `${this.upstream.origin}/${kind}`,
      auth,
      defaultEffect: 'allow',
      acceptChanges: 'automatic',
    };
    await this.workspace.api('POST /servers', { ...server, ...settings });
    return label;
  }

  /** Callers of a new server, at most `perAgent` for each key. */
  async callers(kind, count, { path = '/mcp', perAgent = 20, settings } = {}) {
    const label = await this.addServer(kind, settings);
    await this.workspace.api(`POST /servers/${label}/discover`);
    const senders = [];
    for (let left = count; left > 0; left -= perAgent) {
      const { key } = await this.workspace.addAgent([label], { rateLimitPerSecond: 10_000 });
      senders.push(...Array(Math.min(left, perAgent)).fill({ url: this.stack.edgeUrl + path, key }));
    }
    return { label, senders };
  }
}

const strangers = (urlOf, key) => (scene, count) => ({
  senders: Array(count).fill({ url: urlOf(scene.stack), key }),
  before: '[',
  unit: '1.10,',
  bytes: 8 * MB,
  after: '0]',
});

const results = (kind, more) => async (scene, count) => {
  const { label, senders } = await scene.callers(kind, count);
  return { senders, before: `${callOf(label)}{}}}`, tail: MASKED, ...more };
};

const largeArguments =
  (kind, settings, [before, unit, after]) =>
  async (scene, count) => {
    const { label, senders } = await scene.callers(kind, count, { settings });
    return {
      senders,
      before: `${callOf(label)}{"data":${before}`,
      unit,
      bytes: 7 * MB,
      after: `${after}}}}`,
    };
  };

/** The same trouble, with every detector on the servers that it adds. */
const inspected = (on, plan) => async (scene, count) => {
  const planned = await plan(scene, count);
  const detect = builtInDetectorSchema.options;
  await scene.workspace.api('POST /inspections', {
    connection: scene.lastLabel,
    on,
    detect,
    action: 'redact',
  });
  return planned;
};

const catalogues = (kind) => async (scene, count) => {
  const { adminUrl, adminKey: key } = scene.stack;
  const senders = [];
  while (senders.length < count) {
    const label = await scene.addServer(kind);
    senders.push({
      url: `${adminUrl}/api/v1/workspaces/${scene.workspace.id}/servers/${label}/discover`,
      key,
    });
  }
  return { senders, before: '{}' };
};

const platformCalls = (kind, fields, more) => async (scene, count) => {
  const { label, senders } = await scene.callers(kind, count, {
    path: '/v1/calls',
    perAgent: 128,
    ...more?.callers,
  });
  return { senders, before: JSON.stringify({ tool: `${label}__echo`, ...fields }), ...more?.plan };
};

/** The audit service is held while the records gather, as in an outage. Nobody has to send anything afterwards. */
async function auditBacklog({ gateway, workspace }, count) {
  const record = () => ({
    ...{ id: randomUUID(), time: new Date().toISOString(), workspace: workspace.id },
    ...{ kind: 'call', phase: 'whole', outcome: 'refused', connection: 'loud', tool: 'echo' },
  });
  process.kill(gateway.services.audit, 'SIGSTOP');
  try {
    for (let left = count; left > 0; left -= 500)
      await jetstream(gateway.nats).publish(
        subjects.audit,
        JSON.stringify(Array.from({ length: 500 }, record)),
      );
  } finally {
    process.kill(gateway.services.audit, 'SIGCONT');
  }
  return { senders: [] };
}

/** About 9 MB of YAML, whose 1,500 operations refer to schemas that refer to each other. */
function imports({ stack: { adminUrl, adminKey: key }, workspace }, count) {
  const entries = (length, entryOf) => Object.fromEntries(Array.from({ length }, (_, at) => entryOf(at)));
  const refTo = (at) => ({ $ref: `#/components/schemas/Thing${at % 1500}` });
  const text = () => ({
    type: 'string',
    description: 'What this field holds, told at some length. '.repeat(2),
  });
  const schemas = entries(1500, (at) => [
    `Thing${at}`,
    { properties: entries(32, (field) => [`field${field}`, field < 2 ? refTo(at + field) : text()]) },
  ]);
  const paths = entries(1500, (at) => [
    `/things${at}`,
    { post: { requestBody: { content: { 'application/json': { schema: refTo(at) } } } } },
  ]);
  const document = dump({ openapi: '3.0.3', paths, components: { schemas } });
  return {
    senders: Array(count).fill({
      url: `${adminUrl}/api/v1/workspaces/${workspace.id}/providers/import`,
      key,
    }),
    before: JSON.stringify({ id: 'large', hosts: ['api.example.com'], document }),
  };
}

const REVIEWED = { defaultEffect: 'review' };

export const troubles = [
  {
    name: '8 MB bodies with a made-up key',
    count: 8,
    plan: strangers(({ edgeUrl }) => `${edgeUrl}/mcp`, 'tg_agent_made-up'),
  },
  {
    name: '8 MB bodies without a key, on the admin port',
    count: 8,
    plan: strangers(({ adminUrl }) => `${adminUrl}/api/v1/workspaces/default/providers`),
  },
  { name: 'An import of 9 MB of OpenAPI in YAML', count: 1, plan: imports },
  { name: 'A result of 30 MB of numbers', count: 1, plan: results('numbers') },
  { name: 'The same as an event stream', count: 1, plan: results('events') },
  {
    name: 'The same through the platform API',
    count: 1,
    plan: platformCalls('numbers', {}, { plan: { tail: MASKED } }),
  },
  { name: 'The same as an asynchronous call', count: 1, plan: platformCalls('numbers', { async: true }) },
  { name: 'A result of a million content blocks', count: 1, plan: results('blocks') },
  { name: 'Slow readers of 20 MB results', count: 20, plan: results('text', { readsSlowly: true }) },
  { name: 'A catalogue with a 30 MB schema', count: 1, plan: catalogues('schema') },
  { name: 'A catalogue of 9,000 tools, 27 MB', count: 1, plan: catalogues('wide') },
  {
    name: 'Asynchronous calls to a hanging server',
    count: 128,
    plan: platformCalls('hang', { async: true }, { plan: { isSentOnce: true } }),
  },
  {
    name: 'Held calls with 7 MB of text',
    count: 20,
    plan: largeArguments('echo', REVIEWED, ['"', 'x', '"']),
  },
  {
    name: 'Calls with 7 MB of empty objects',
    count: 4,
    plan: largeArguments('echo', {}, ['[', '{},', '{}]']),
  },
  { name: 'Inspecting 30 MB of numbers', count: 1, plan: inspected('results', results('numbers')) },
  { name: 'Inspecting a million content blocks', count: 1, plan: inspected('results', results('blocks')) },
  { name: 'Inspecting 20 MB of text', count: 1, plan: inspected('results', results('text')) },
  {
    name: 'Inspecting 7 MB of addresses to redact',
    count: 4,
    plan: inspected('arguments', largeArguments('echo', {}, ['"', 'ann@example.com ', '"'])),
  },
  {
    name: 'Callers waiting for approval',
    count: 1000,
    plan: platformCalls('echo', {}, { callers: { settings: REVIEWED, perAgent: 1000 } }),
  },
  { name: 'A backlog of audit records', count: 100_000, plan: auditBacklog },
];
