// A stdio server with what outlasts a request: node lasting-server.mjs legacy|modern|late
import { randomUUID } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';

const [mode] = process.argv.slice(2);
/** The handshake comes when discovery has stopped waiting for it, and is still reading the tools. */
const [handshakeMs, listMs] = mode === 'late' ? [5100, 2500] : [0, 0];
const processId = randomUUID();
const capabilities = { tools: {}, resources: { subscribe: true } };
const serverInfo = { name: 'lasting', version: '1' };
const subscriptions = [];

const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const text = (value) => ({ content: [{ type: 'text', text: String(value) }] });
const tagged = (id) => ({ _meta: { 'io.modelcontextprotocol/subscriptionId': id } });

const tools = {
  process: () => text(processId),
  job: () => ({ resultType: 'task', taskId: processId, status: 'working' }),
  polled: () => text(existsSync('polled')),
  finish: () => text(writeFileSync('finished', '')),
  flood({ _meta: { progressToken } }) {
    for (let progress = 0; progress < 600; progress++)
      send({
        method: 'notifications/progress',
        params: { progressToken, progress, message: 'x'.repeat(50_000) },
      });
    return text('flooded');
  },
  update() {
    for (const extra of subscriptions)
      send({ method: 'notifications/resources/updated', params: { uri: 'test://doc', ...extra } });
    return text(subscriptions.length);
  },
};

const methods = {
  ...(mode !== 'legacy' && {
    'server/discover': () => ({
      supportedVersions: ['2026-07-28'],
      capabilities: { ...capabilities, extensions: { 'io.modelcontextprotocol/tasks': {} } },
    }),
  }),
  ...(mode !== 'modern' && {
    initialize: ({ protocolVersion }) =>
      setTimeout(handshakeMs, { protocolVersion, capabilities, serverInfo }),
  }),
  'tools/list': () =>
    setTimeout(listMs, {
      tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' } })),
    }),
  'tools/call': (params) => tools[params.name](params),
  'resources/list': () => ({ resources: [{ uri: 'test://doc', name: 'doc' }] }),
  'resources/templates/list': () => ({ resourceTemplates: [] }),
  'resources/subscribe': () => (subscriptions.push({}), {}),
  'subscriptions/listen'({ notifications }, id) {
    subscriptions.push(tagged(id));
    send({ method: 'notifications/subscriptions/acknowledged', params: { notifications, ...tagged(id) } });
    return new Promise(() => undefined);
  },
  'tasks/get'({ taskId }) {
    writeFileSync('polled', '');
    if (taskId !== processId) return { taskId, status: 'cancelled' };
    const status = existsSync('finished') ? 'completed' : 'working';
    return { taskId, status, pollIntervalMs: 100, result: text('done') };
  },
};

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  if (method in methods) send({ id, result: await methods[method](params, id) });
  else send({ id, error: { code: -32601, message: 'No such method.' } });
});
