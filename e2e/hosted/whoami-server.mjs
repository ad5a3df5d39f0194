// Answers with a digest of its variable TOKEN, since the value itself would be masked.
import { createHash } from 'node:crypto';
import { createInterface } from 'node:readline';

const text = createHash('sha256').update(process.env.TOKEN).digest('hex');
const results = {
  initialize: {
    protocolVersion: '2025-06-18',
    capabilities: { tools: {} },
    serverInfo: { name: 'whoami', version: '1' },
  },
  'tools/list': { tools: [{ name: 'whoami', inputSchema: { type: 'object' } }] },
  'tools/call': { content: [{ type: 'text', text }] },
};
for await (const line of createInterface(process.stdin)) {
  const { id, method } = JSON.parse(line);
  const answer = results[method]
    ? { result: results[method] }
    : { error: { code: -32601, message: 'Unknown' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
