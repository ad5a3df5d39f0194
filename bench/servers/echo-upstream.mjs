// An MCP server of revision 2025-06-18, which every gateway in the comparison speaks, and an HTTP API at /api.
// The first part of the path says how it behaves: /echo, /many (20 tools), /changing or /hang.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { answerOAuth, isOAuthRequest } from './authorization-server.mjs';

const [token] = process.argv.slice(2);
const issued = new Set();
let listings = 0;

function tool(name, description = 'Gives back the message that it was sent, and does nothing else.') {
  const properties = { message: { type: 'string', description: 'Any text' } };
  return { name, description, inputSchema: { type: 'object', properties, required: ['message'] } };
}

function toolsOf(kind) {
  const others = (name) => Array.from({ length: 19 }, (_, index) => tool(`${name}_${index}`));
  if (kind === 'many') return [tool('echo'), ...others('other')];
  return kind === 'changing' ? [tool('echo'), ...others(`other_${listings++}`)] : [tool('echo')];
}

function resultOf(kind, { method, params }) {
  if (method === 'tools/call') return { content: [{ type: 'text', text: params.arguments.message }] };
  if (method === 'tools/list') return { tools: toolsOf(kind) };
  if (method === 'ping') return {};
  if (method !== 'initialize') return undefined;
  return {
    protocolVersion: '2025-06-18',
    capabilities: { tools: {} },
    serverInfo: { name: kind, version: '1' },
  };
}

function answer(request, response, body) {
  const send = (text, headers) =>
    response
      .writeHead(200, {
        'content-type': 'application/json',
        'content-length': Buffer.byteLength(text),
        ...headers,
      })
      .end(text);
  const kind = request.url.split('/')[1];
  if (isOAuthRequest(request)) return answerOAuth(request, response, body, issued);
  // A person's own token is the shared one with an ending.
  const bearer = request.headers.authorization?.slice('Bearer '.length) ?? '';
  if (!bearer.startsWith(token) && !issued.has(bearer)) return response.writeHead(401).end();
  if (request.method !== 'POST') return response.writeHead(request.method === 'DELETE' ? 200 : 405).end();
  if (kind === 'api') return send(body);

  const message = JSON.parse(body);
  if (message.id === undefined) return response.writeHead(202).end();
  if (kind === 'hang' && message.method === 'tools/call') return;
  const result = resultOf(kind, message);
  const reply = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
  const session = message.method === 'initialize' && { 'mcp-session-id': randomUUID() };
  send(JSON.stringify({ jsonrpc: '2.0', id: message.id, ...reply }), session);
}

createServer({ keepAliveTimeout: 0 }, (request, response) => {
  let body = '';
  request.setEncoding('utf8').on('data', (text) => (body += text));
  request.on('end', () => answer(request, response, body));
}).listen();
