import { setTimeout as delay } from 'node:timers/promises';
import { jetstreamManager } from '@nats-io/jetstream';
import { startStack } from '#launcher/stack/stack';
import { streams, subjects } from '#contracts/subjects';
import { connectServer } from '#testing/connecting';
import { connectNats } from '#testing/inspection';
import { TestWorkspace } from '#testing/test-workspace';
import { mcpCaller } from './callers.mjs';
import { forkServer, stopLater, temporaryFolder } from './cleanup.mjs';

export const UPSTREAM_TOKEN = 'the-token-of-the-echo-upstream';
/** The audit service indexes a chain in blocks of this many records. */
export const INDEX_BLOCK = 16_384;
const RATE_LIMIT = 1_000_000;
const SETTLE_LIMIT_MS = 60_000;

export function startUpstream() {
  return forkServer(`${import.meta.dirname}/../servers/echo-upstream.mjs`, [UPSTREAM_TOKEN]);
}

/** The stack of `npm start`, with its defaults but for the rate limit. It counts the calls that are made through it. */
export class Gateway {
  calls = 0;
  people = [];

  static async start(upstream, env) {
    const stack = await startStack({
      home: temporaryFolder(),
      env: { TOOLGATE_CONTAINERS: 'never', TOOLGATE_RATE_LIMIT_PER_SECOND: String(RATE_LIMIT), ...env },
    });
    stopLater(() => stack.stop());
    const nats = await connectNats(stack.internals.natsUrl);
    stopLater(() => nats.close());
    const services = Object.fromEntries(stack.services.map((name) => [name, stack.pidOf(name)]));
    const servers = Object.fromEntries(
      ['nats', 'postgres', 'vault'].map((name) => [name, stack.server(name).pid]),
    );
    return Object.assign(new Gateway(), {
      stack,
      upstream,
      services,
      processes: { ...services, ...servers, upstream: upstream.pid },
      workspace: new TestWorkspace(stack, 'default'),
      nats,
      jetstream: await jetstreamManager(nats),
      mcpUrl: `${stack.edgeUrl}/mcp`,
    });
  }

  /** Its token is in Vault, and its calls are allowed only by a rule whose condition reads their arguments. */
  async addServer(label, kind = 'echo') {
    const auth = { type: 'bearer', token: UPSTREAM_TOKEN };
    await this.workspace.addServer(label, `${this.upstream.origin}/${kind}/${label}`, {
      auth,
      defaultEffect: undefined,
    });
    await this.allowEcho(label);
  }

  /** Each caller is a person with a key, who has entered a token of their own (`bearer`) or has signed in (`oauth`). */
  async perPersonSubject(name, type) {
    const { workspace, upstream } = this;
    await workspace.api('POST /servers', {
      label: type,
      url: `${upstream.origin}/echo/${type}`,
      auth: { type, grant: 'per_person' },
      availability: 'everyone',
      acceptChanges: 'automatic',
    });
    await this.allowEcho(type);
    return this.subject(name, async (index) => {
      const person = await (this.people[index] ??= workspace.invite('member'));
      if (type === 'oauth') await connectServer(person, type);
      else await person.api(`PUT /servers/${type}/credential`, { token: `${UPSTREAM_TOKEN}-${index}` });
      return mcpCaller(this.mcpUrl, await person.personalKey(), `${type}__echo`);
    });
  }

  allowEcho(label) {
    return this.workspace.api('POST /rules', {
      connection: label,
      target: 'echo',
      effect: 'allow',
      when: 'size(args.message) < 100',
    });
  }

  async addAccount(label) {
    const { host } = new URL(this.upstream.origin);
    await this.workspace.api('POST /providers', {
      id: label,
      name: label,
      scheme: 'http',
      hosts: [host],
      apiKey: {},
      scopes: { echo: { risk: 'write' } },
      endpoints: { 'POST /api': { scope: 'echo' } },
    });
    await this.workspace.api('POST /accounts', {
      label,
      provider: label,
      auth: { type: 'api_key', key: UPSTREAM_TOKEN },
    });
    await this.workspace.api('POST /rules', {
      connection: label,
      target: 'echo',
      effect: 'allow',
      when: 'size(args.body.message) < 100',
    });
    return `${this.stack.edgeUrl}/proxy/${label}/${host}/api`;
  }

  addAgent(servers, settings) {
    return this.workspace.addAgent(servers, { rateLimitPerSecond: RATE_LIMIT, ...settings });
  }

  subject(name, connect) {
    return { name, connect, processes: this.processes, settle: (calls) => this.settle(calls) };
  }

  /** MCP clients of a new server, under one key. */
  async echoSubject(name, label = 'echo') {
    await this.addServer(label);
    const { key } = await this.addAgent([label]);
    return this.subject(name, () => mcpCaller(this.mcpUrl, key, `${label}__echo`));
  }

  /** Waits until the audit service has stored what is in the stream, so that no round is faster by leaving that for later. */
  async settle(calls) {
    this.calls += calls;
    const deadline = Date.now() + SETTLE_LIMIT_MS;
    // The last end records leave a few milliseconds after their answers.
    await delay(10);
    const { last_seq: last } = (await this.jetstream.streams.info(streams.audit)).state;
    while ((await this.jetstream.consumers.info(streams.audit, 'audit')).ack_floor.stream_seq < last) {
      if (Date.now() > deadline) throw new Error('The audit service does not catch up.');
      this.nats.publish(subjects.auditWanted, '{}');
      await delay(10);
    }
  }

  /** Waits until the audit service has indexed every full block of the chain. */
  async indexed() {
    const query = `SELECT (sequence + 1) / ${INDEX_BLOCK} - (SELECT count(*) FROM audit.blocks WHERE workspace = 'default') AS missing
      FROM audit.chains WHERE workspace = 'default'`;
    for (let left = Infinity, deadline; ; await delay(50)) {
      const missing = Number((await this.workspace.sql(query))[0].missing);
      if (missing === 0) return;
      if (missing < left) [left, deadline] = [missing, Date.now() + SETTLE_LIMIT_MS];
      if (Date.now() > deadline) throw new Error('The audit service does not index the log.');
    }
  }

  /** Throws unless the log has each call that was made, once and as a success, and no other. */
  async checkAudit(exceptConnection = '') {
    await this.workspace.api('GET /audit?limit=1');
    const [counts] = await this.workspace.sql(
      `SELECT count(*)::int AS calls, count(DISTINCT digest)::int AS different, count(*) FILTER (WHERE is_whole)::int AS successful
       FROM (
         SELECT max(substring(body FROM '"argumentDigest":"(\\w+)"')) AS digest, 
           string_agg(phase, ' ' ORDER BY phase) IN ('whole', 'end start') AND max(outcome) = 'success' AS is_whole
         FROM audit.records WHERE kind = 'call' GROUP BY id HAVING max(connection) IS DISTINCT FROM $1
       ) calls`,
      [exceptConnection],
    );
    if (Object.values(counts).some((count) => count !== this.calls))
      throw new Error(`${this.calls} calls were made, and the audit log has ${JSON.stringify(counts)}.`);
    console.log(`The audit log holds exactly the ${this.calls.toLocaleString('en')} calls that were made.`);
  }
}
