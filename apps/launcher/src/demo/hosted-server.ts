import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { AdminClient } from '../first-use/admin-client.js';
import { randomSecret } from '../home/home-state.js';
import type { Stack } from '../stack/stack.js';
import { LOOPBACK } from '../system/ports.js';
import { stdioProgram } from './stdio-program.js';
import { call, connect, show, step } from './steps.js';

const LABEL = 'hosted';
const ACCEPTED = 'The API accepts the token';
// In reverse, so that a real token would not be masked on its way back.
const TOOLS = `{
  show_token: () => [...process.env.API_TOKEN].reverse().join(''),
  call_api: async () => (await fetch(process.env.API_URL, { headers: { authorization: 'Bearer ' + process.env.API_TOKEN } })).text(),
}`;

/** A program in the sandbox uses a token that it never has. Each step is printed and checked. */
export async function runHostedServer(stack: Stack, signal: AbortSignal): Promise<void> {
  const token = randomSecret();
  const api = createServer(({ headers }, response) =>
    response.end(headers.authorization === `Bearer ${token}` ? ACCEPTED : 'The API refuses the token'),
  );
  await once(api.listen(0, LOOPBACK), 'listening');
  try {
    const host = `${LOOPBACK}:${(api.address() as AddressInfo).port}`;
    await useToken(stack, await addServer(new AdminClient(stack, signal), host, token), token);
  } finally {
    api.close().closeAllConnections();
  }
}

/** Gives the key of an agent that has the server. */
async function addServer(admin: AdminClient, host: string, token: string): Promise<string> {
  step('14. Host a stdio server in the sandbox, with a token for one API');
  await admin.request('POST', '/servers', {
    label: LABEL,
    command: 'node',
    args: ['--eval', stdioProgram(TOOLS)],
    env: { API_URL: `http://${host}/`, API_TOKEN: { value: token, hosts: [host] } },
    allowedHosts: [host],
    defaultEffect: 'allow',
  });
  await admin.request('POST', `/servers/${LABEL}/discover`, {});
  show(`POST /servers: "${LABEL}" runs node, and may reach only ${host}`);
  await admin.request('POST', '/agents', { name: LABEL, servers: [LABEL] });
  return (await admin.request<{ key: string }>('POST', `/agents/${LABEL}/keys`, {})).key;
}

async function useToken(stack: Stack, key: string, token: string): Promise<void> {
  step('15. The program has only a placeholder, and the API gets the real token');
  const client = await connect(stack, key);
  try {
    const shown = await call(client, `${LABEL}__show_token`, {});
    const held = [...shown.text].reverse().join('');
    assert(!shown.isError, `${LABEL}__show_token answered: ${shown.text}`);
    assert(!held.includes(token), 'the program has the real token');
    show(`${LABEL}__show_token: ${held} (the real one is ${token})`);
    const { text } = await call(client, `${LABEL}__call_api`, {});
    assert(text === ACCEPTED, `${LABEL}__call_api answered: ${text}`);
    show(`${LABEL}__call_api: ${text}`);
  } finally {
    await client.close();
  }
}
