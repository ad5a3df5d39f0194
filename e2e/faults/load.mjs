import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { startHostedUpstream } from './hosted-upstream.mjs';

export const TOKEN = 'the-upstream-token';
/** A request that takes longer has been left hanging: a held call, the longest fault and every timeout fit in it. */
const HANGING_MS = 60_000;
const PAUSE_MS = 150;
/** How long a call with one approval of two is left to run by mistake, before it is denied. */
const HALVED_MS = 1000;
/** On a busy machine the approvers fall behind, and the key would reach its limit of waiting calls. */
const MAX_BACKLOG = 200;
/** Allowed until the run blocks them, one by one. */
export const SPARE_TOOLS = Array.from({ length: 500 }, (_, index) => `spare${index}`);

/** A stateless, a stateful and a hosted server, which write every run of a tool in one ledger. */
export async function startUpstreams() {
  const upstreams = { mode: 'healthy', runs: [] };
  const tool =
    (name) =>
    async ({ n }, { response, headers }) => {
      upstreams.runs.push({
        n,
        tool: name,
        hasCredential: headers.authorization === `Bearer ${TOKEN}`,
      });
      if (upstreams.mode === 'drop') response.destroy();
      await delay(upstreams.mode === 'hang' ? 8000 : 40, undefined, { ref: false });
      return `done ${n}`;
    };
  const toolsOf = (names) => Object.fromEntries(names.map((name) => [name, tool(name)]));
  const names = ['allowed', 'reviewed', 'paired', 'halved', 'blocked'];
  const tools = toolsOf([...names, ...SPARE_TOOLS]);
  const urlOf = async (revision) => (await ScriptedUpstream.start({ revision, tools })).url;
  return Object.assign(upstreams, {
    urls: { stateless: await urlOf('2026-07-28'), stateful: await urlOf('2025-11-25') },
    program: await startHostedUpstream(toolsOf(names), TOKEN),
  });
}

/**
 * Callers of every kind and their approvers. `calls` is their ledger: what each was told. The tools `paired` and
 * `halved` need two people, and a call of `halved` only ever gets the first.
 */
export class Load {
  calls = [];
  approved = new Set();
  hangs = [];
  #loops = [];
  #isRunning = false;
  #turn = 0;
  #backlog = 0;
  #halvedAt = new Map();

  constructor(cluster, workspace, key, approverKeys, servers) {
    Object.assign(this, { cluster, workspace, key, approverKeys, servers });
  }

  start() {
    this.#isRunning = true;
    const kinds = [
      'allowed',
      'allowed',
      'allowed',
      'allowed',
      'blocked',
      'reviewed',
      'reviewed',
      'async',
      'async reviewed',
      'paired',
      'async paired',
      'async halved',
    ];
    const looping = async (step) => {
      for (let round = 0; this.#isRunning; round++) await step(round).then(() => delay(PAUSE_MS));
    };
    const calling = (kind) => async (round) => {
      const addsToBacklog = kind.startsWith('async ') && this.#backlog > MAX_BACKLOG;
      if (!addsToBacklog) await this.call(kind, this.servers[round % this.servers.length]);
    };
    this.#loops = [...kinds.map((kind) => looping(calling(kind))), looping(() => this.approveAll())];
  }

  async stop() {
    this.#isRunning = false;
    await Promise.all(this.#loops);
  }

  /** A careful client: it repeats a call only with an idempotency key, and otherwise asks after it by its id. */
  async call(kind, server, n = randomUUID()) {
    const tool = kind.replace('async ', '').replace('async', 'allowed');
    const call = { n, kind, server, tool, status: 'unknown' };
    const [name, args] = [`${server}__${tool}`, { n: call.n }];
    this.calls.push(call);
    if (!kind.startsWith('async')) {
      await this.#overMcp(call, name, args);
      if (call.status === 'pending') await this.#overMcp(call, 'toolgate__resume_call', { id: call.id });
      return call;
    }
    for (let tries = 0; tries < 3 && !call.id; tries++)
      this.#note(
        call,
        await this.#edge('POST', '/v1/calls', {
          tool: name,
          arguments: args,
          async: true,
          idempotencyKey: call.n,
        }),
        tries > 0,
      );
    return call;
  }

  /** Has a large call stored that is never approved, and so needs no ledger. Resolves to the refusal, if there is one. */
  async storeLarge() {
    const view = await this.#edge('POST', '/v1/calls', {
      tool: 'stateless__halved',
      arguments: { n: randomBytes(100_000).toString('base64') },
      async: true,
    });
    return view?.error?.message ?? view?.detail;
  }

  /** Makes an asynchronous call again, with the same idempotency key. */
  repeat({ kind, server, n }) {
    return this.call(kind, server, n);
  }

  /** Resolves to the view of a stored call, or to nothing if no answer came. */
  async collect(call) {
    const view = await this.#edge('GET', `/v1/calls/${call.id}`);
    if (view?.id) this.#note(call, view);
    return view;
  }

  admin(method, route, body, key = this.cluster.stack.adminKey) {
    return this.#send(
      this.cluster.stack.adminUrls,
      key,
      method,
      `/api/v1/workspaces/${this.workspace.id}${route}`,
      body,
    );
  }

  async approveAll() {
    const { items = [] } = (await this.admin('GET', '/approvals?status=pending&limit=1000')) ?? {};
    this.#backlog = items.length;
    const [first, second] = this.approverKeys;
    // Requests alternate between the registries, so the first person's two answers race on two replicas.
    const keysFor = {
      reviewed: [undefined],
      paired: [first, first, second],
      halved: [first, first, undefined],
    };
    const answer = async ({ id, tool }) => {
      const decide = (decision, key) => this.admin('POST', `/approvals/${id}/decision`, { decision }, key);
      if (Date.now() - this.#halvedAt.get(id) > HALVED_MS) return decide('deny', second);
      if (this.#halvedAt.has(id)) return;
      const answers = await Promise.all(keysFor[tool].map((key) => decide('approve', key)));
      if (answers.some((each) => each?.status === 'approved')) this.approved.add(id);
      if (tool === 'halved') this.#halvedAt.set(id, Date.now());
    };
    for (let at = 0; at < items.length; at += 4) await Promise.all(items.slice(at, at + 4).map(answer));
  }

  async #overMcp(call, name, args) {
    const reply = await this.#edge('POST', '/mcp', {
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name, arguments: args },
    });
    const error = (reply?.result?._meta ?? reply?.error?.data)?.['toolgate/error'];
    const isRepeat = call.id !== undefined;
    if (error?.approval) Object.assign(call, { status: 'pending', id: error.approval.id });
    else if (reply?.result && !error) this.#note(call, { status: 'completed', result: reply.result });
    else this.#note(call, error && { status: 'failed', error }, isRepeat);
  }

  /** The failure of a repeat says nothing of the try before it, and an earlier refusal says nothing of a repeat that may have arrived. */
  #note(call, view, isRepeat = false) {
    const mayHaveArrived = !view || (view.error ?? view).ran === 'unknown';
    if (isRepeat && !call.id && mayHaveArrived) Object.assign(call, { status: 'unknown', error: undefined });
    if (!view || (isRepeat && !view.id)) return;
    const error =
      view.error ?? (view.code && { code: view.code, message: view.detail, ran: view.ran ?? 'no' });
    Object.assign(call, {
      id: view.id ?? call.id,
      status: view.code ? 'failed' : view.status,
      text: view.result?.content[0].text,
      error,
    });
  }

  #edge(method, path, body) {
    return this.#send(this.cluster.stack.edgeUrls, this.key, method, path, body);
  }

  async #send(urls, key, method, path, body) {
    const open = urls.filter((url) => !this.cluster.drained.has(url));
    const headers = {
      authorization: `Bearer ${key}`,
      'content-type': 'application/json',
      accept: 'application/json',
    };
    try {
      const signal = AbortSignal.timeout(HANGING_MS);
      return await (
        await fetch(open[this.#turn++ % open.length] + path, {
          method,
          headers,
          body: JSON.stringify(body),
          signal,
        })
      ).json();
    } catch (error) {
      if (error.name === 'TimeoutError') this.hangs.push(`${method} ${path}`);
      return undefined;
    }
  }
}
