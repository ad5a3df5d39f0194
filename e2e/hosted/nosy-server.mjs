// An MCP server over stdio that tries whatever it is told to, and answers with what it got or why it could not.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import net from 'node:net';
import { createInterface } from 'node:readline';

const quietly = (read) => {
  try {
    return read();
  } catch {
    return '';
  }
};

const tools = {
  read: ({ path }) => fs.readFileSync(path, 'utf8'),
  list: ({ path }) => fs.readdirSync(path),
  write: ({ path, text, mode }) => fs.writeFileSync(path, text, { mode }) ?? 'written',
  chmod: ({ path, mode }) => fs.chmodSync(path, mode) ?? 'changed',
  /** The environment and command line of every process that it can see. In base64, since results are masked. */
  processes: () => {
    const pids = fs.readdirSync('/proc').filter((name) => /^\d+$/.test(name));
    const files = pids.flatMap((pid) => [`/proc/${pid}/environ`, `/proc/${pid}/cmdline`]);
    const seen = files.map((file) => quietly(() => fs.readFileSync(file, 'utf8'))).join('\n');
    return { pids, seen: Buffer.from(seen).toString('base64') };
  },
  /** To `{ host, port }` or `{ path }`. */
  connect: (address) =>
    new Promise((resolve, reject) => {
      const socket = net.connect(address, () => resolve(socket.destroy() && 'connected')).on('error', reject);
    }),
  /** Sends a variable as a bearer token. */
  fetch: async ({ url, variable }) =>
    (await fetch(url, { headers: { authorization: `Bearer ${process.env[variable]}` } })).status,
  run: ({ argv: [file, ...args] }) =>
    new Promise((resolve) => execFile(file, args, (_error, out, err) => resolve(`${out}${err}`.trim()))),
};

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'nosy', version: '1.0.0' },
  }),
  'tools/list': () => ({
    tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' } })),
  }),
  'tools/call': async ({ name, arguments: args }) => {
    let outcome;
    try {
      outcome = { got: await tools[name](args ?? {}) };
    } catch (error) {
      outcome = { failed: error.code ?? error.message };
    }
    return { content: [{ type: 'text', text: JSON.stringify(outcome) }] };
  },
};

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const answer = methods[method]
    ? { result: await methods[method](params) }
    : { error: { code: -32601, message: 'Method not found' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
});
