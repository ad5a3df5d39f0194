// A stdio server on the official SDK: node talking-server.mjs legacy|modern|both [extra tool]
import { appendFileSync, readFileSync } from 'node:fs';
import { randomUUID } from 'node:crypto';
import { inputRequired, Server } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';

const [eras, extraTool] = process.argv.slice(2);
const processId = randomUUID();
const notes = `${process.env.HOME}/notes`;
const waiting = new Set();
const form = { message: 'Sure?', requestedSchema: { type: 'object', properties: {} } };

const tools = {
  echo: ({ message }) => message,
  process: () => processId,
  secret: () => `It is ${process.env.PASSWORD}.`,
  note({ text }) {
    appendFileSync(notes, text);
    return readFileSync(notes, 'utf8');
  },
  async chatter(_args, request) {
    process.stdout.write('Working...\n{not json}\n{"method":"GET","id":1}\n\n');
    await request.notify({
      method: 'notifications/progress',
      params: { progressToken: request._meta.progressToken, progress: 1 },
    });
    return 'x'.repeat(3_000_000);
  },
  ask: (_args, { inputResponses }) =>
    inputResponses?.sure?.action ?? inputRequired({ inputRequests: { sure: inputRequired.elicit(form) } }),
  wait: (_args, { signal }) =>
    new Promise((resolve) => {
      waiting.add(signal);
      signal.addEventListener('abort', () => resolve(String(waiting.delete(signal))));
    }),
  waiting: () => String(waiting.size),
  crash: () => process.exit(3),
  ...(extraTool && { [extraTool]: () => 'new' }),
};

function createServer() {
  const server = new Server({ name: 'talking', version: '1' }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', () => ({
    tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' } })),
  }));
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    const result = await tools[params.name](params.arguments, mcpReq);
    return typeof result === 'string' ? { content: [{ type: 'text', text: result }] } : result;
  });
  return server;
}

if (eras === 'legacy') await createServer().connect(new StdioServerTransport());
else serveStdio(createServer, { legacy: eras === 'both' ? 'serve' : 'reject' });
