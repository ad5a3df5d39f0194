// A caller has a connection of its own. Its `call` sends a message to the echo tool, and gives what came back.
import { EventEmitter, once } from 'node:events';
import { headers as natsHeaders } from '@nats-io/transport-node';
import { createParser } from 'eventsource-parser';
import { Client } from 'undici';
import { connectNats } from '#testing/inspection';

const REVISION = '2025-06-18';
const MODERN_REVISION = '2026-07-28';
const clientInfo = { name: 'bench', version: '1' };
const handshake = { protocolVersion: REVISION, capabilities: {}, clientInfo };

const textOf = (reply) =>
  (reply.result?.isError ? undefined : reply.result?.content[0].text) ?? JSON.stringify(reply);

/** undici's lowest level, so that the generator leaves as much of the machine as it can to what it measures. */
function openHttp(url, key) {
  const { origin, pathname } = new URL(url);
  const client = new Client(origin, { headersTimeout: 0, bodyTimeout: 0 });
  const headers = {
    authorization: `Bearer ${key}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  const send = ({ body, onChunk, ...request }) =>
    new Promise((resolve, reject) => {
      const chunks = [];
      let head;
      client.dispatch(
        { method: 'POST', path: pathname, headers, body: JSON.stringify(body), ...request },
        {
          onRequestStart() {},
          onResponseStart: (_controller, status, given) => void (head = { status, headers: given }),
          onResponseData: (_controller, chunk) => void (onChunk ? onChunk(chunk) : chunks.push(chunk)),
          onResponseEnd: () => resolve({ ...head, text: Buffer.concat(chunks).toString() }),
          onResponseError: (_controller, error) => reject(error),
        },
      );
    });
  return { headers, send, close: () => client.destroy() };
}

/** Streamable HTTP with a session, as today's clients speak it. */
export async function mcpCaller(url, key, name) {
  const { headers, send, close } = openHttp(url, key);
  let id = 0;
  const post = (method, params) => send({ body: { jsonrpc: '2.0', id: ++id, method, params } });
  const greeting = await post('initialize', handshake);
  if (greeting.status !== 200) throw new Error(`The handshake failed: ${greeting.text}`);
  headers['mcp-session-id'] = greeting.headers['mcp-session-id'];
  headers['mcp-protocol-version'] = REVISION;
  await send({ body: { jsonrpc: '2.0', method: 'notifications/initialized' } });
  const ask = async (method, params) => JSON.parse((await post(method, params)).text);
  return {
    ask,
    call: async (message) => textOf(await ask('tools/call', { name, arguments: { message } })),
    /** Takes up the connection, and resolves if the stream ends. */
    listen: (onChunk) => send({ method: 'GET', onChunk }),
    /** The last call, which still holds the connection. */
    cancel: async () => {
      const other = openHttp(url, key);
      const body = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: id } };
      await other.send({ headers, body }).finally(other.close);
    },
    endSession: () => send({ method: 'DELETE' }),
    close,
  };
}

export function modernCaller(url, key, name) {
  const { headers, send, close } = openHttp(url, key);
  Object.assign(headers, {
    'mcp-protocol-version': MODERN_REVISION,
    'mcp-method': 'tools/call',
    'mcp-name': name,
  });
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': MODERN_REVISION,
    'io.modelcontextprotocol/clientInfo': clientInfo,
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  let id = 0;
  const call = async (message) => {
    const params = { name, arguments: { message }, _meta };
    return textOf(
      JSON.parse((await send({ body: { jsonrpc: '2.0', id: ++id, method: 'tools/call', params } })).text),
    );
  };
  return { call, close };
}

/** HTTP+SSE, the only transport of mcp-hub's MCP endpoint. */
export async function sseCaller(url, name) {
  const [stream, posts, events] = [openHttp(url), openHttp(url), new EventEmitter()];
  const parser = createParser({ onEvent: ({ event, data }) => events.emit(event, data) });
  stream.send({ method: 'GET', onChunk: (chunk) => parser.feed(chunk.toString()) }).catch(() => undefined);
  const [path] = await once(events, 'endpoint');
  let id = 0;
  const ask = async (method, params) => {
    const reply = new Promise((resolve) => events.once('message', resolve));
    await posts.send({ path, body: { jsonrpc: '2.0', id: ++id, method, params } });
    return JSON.parse(await reply);
  };
  await ask('initialize', handshake);
  await posts.send({ path, body: { jsonrpc: '2.0', method: 'notifications/initialized' } });
  return {
    call: async (message) => textOf(await ask('tools/call', { name, arguments: { message } })),
    close: () => Promise.all([stream.close(), posts.close()]),
  };
}

/** A JSON API that takes the arguments inside `wrap`, and answers with a tool's `result` unless `read` says otherwise. */
export function restCaller(url, key, wrap, read = textOf) {
  const { send, close } = openHttp(url, key);
  return { call: async (message) => read(JSON.parse((await send({ body: wrap({ message }) })).text)), close };
}

export async function natsCaller(url, key, tool) {
  const nats = await connectNats(url, '_INBOX.default');
  const headers = natsHeaders();
  headers.set('Authorization', `Bearer ${key}`);
  const call = async (message) => {
    const request = JSON.stringify({ tool, arguments: { message } });
    return textOf(
      (await nats.request('toolgate.v1.default.calls.request', request, { headers, timeout: 10_000 })).json(),
    );
  };
  return { call, close: () => nats.close() };
}
