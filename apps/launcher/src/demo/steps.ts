import assert from 'node:assert/strict';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import type { AdminClient } from '../first-use/admin-client.js';
import type { Stack } from '../stack/stack.js';
import { waitUntil } from '../system/wait.js';

export const step = (title: string): void => console.log(`\n${title}`);
export const show = (line: string): void => console.log(`   ${line}`);

export async function connect({ edgeUrl }: Stack, key: string): Promise<Client> {
  const client = new Client({ name: 'toolgate-demo', version: '1.0.0' });
  const requestInit = { headers: { authorization: `Bearer ${key}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${edgeUrl}/mcp`), { requestInit }));
  return client;
}

export async function call(
  client: Client,
  name: string,
  args: Record<string, unknown>,
): Promise<{ text: string; isError: boolean }> {
  const { content, isError = false } = await client.callTool({ name, arguments: args });
  return { text: content.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join(' '), isError };
}

/** Waits until a call is pending, and gives its approval. */
export async function nextApproval<Approval>(admin: AdminClient, signal: AbortSignal): Promise<Approval> {
  let items: { id: string }[] = [];
  await waitUntil(
    async () => {
      ({ items } = await admin.request<{ items: { id: string }[] }>('GET', '/approvals?status=pending'));
      return items.length > 0;
    },
    15_000,
    signal,
  );
  assert(items[0], 'the call did not wait for an approval');
  return admin.request<Approval>('GET', `/approvals/${items[0].id}`);
}
