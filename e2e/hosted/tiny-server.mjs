// The least that passes for an MCP server over stdio. It tries the URL in REACH when it starts.
import { createInterface } from 'node:readline';

const { REACH, EXPOSED = '' } = process.env;
console.error(`tiny is up ${EXPOSED}`);
if (REACH) await fetch(REACH).catch(() => undefined);
const results = {
  initialize: {
    protocolVersion: '2025-06-18',
    capabilities: { tools: {} },
    serverInfo: { name: 'tiny', version: '1' },
  },
  'tools/list': { tools: [{ name: 'look', inputSchema: { type: 'object' } }] },
};
for await (const line of createInterface(process.stdin)) {
  const { id, method } = JSON.parse(line);
  const answer = results[method]
    ? { result: results[method] }
    : { error: { code: -32601, message: 'Unknown' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
