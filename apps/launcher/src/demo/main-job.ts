import assert from 'node:assert/strict';
import type { Client } from '@modelcontextprotocol/client';
import { AdminClient } from '../first-use/admin-client.js';
import { waitUntil } from '../system/wait.js';
import type { Stack } from '../stack/stack.js';
import { call, connect, nextApproval, show, step } from './steps.js';

interface AuditItem {
  time: string;
  agent: string;
  tool: string;
  decision: string;
  outcome: string;
}

interface Approval {
  id: string;
  arguments: string;
}

const LABEL = 'everything';
const AGENT = 'demo';
const ALLOWED = 'echo';
const BLOCKED = 'get-env';
const REVIEWED = 'get-sum';
const RESUME = 'toolgate__resume_call';

const exposed = (tool: string): string => `${LABEL}__${tool}`;

/** What Toolgate is for, through its public interfaces only. Each step is printed and checked. */
export async function runMainJob(stack: Stack, upstreamUrl: string, signal: AbortSignal): Promise<void> {
  const admin = new AdminClient(stack, signal);
  await registerAndDiscover(admin, upstreamUrl);
  const key = await createAgent(admin);

  const client = await connect(stack, key);
  try {
    await listAndCall(client);
    await blockAndCall(client, admin);
    await reviewAndApprove(client, admin, signal);
  } finally {
    await client.close();
  }
  await showAudit(admin, signal);
}

async function registerAndDiscover(admin: AdminClient, url: string): Promise<void> {
  step('1. Register an MCP server (@modelcontextprotocol/server-everything)');
  await admin.request('POST', '/servers', { label: LABEL, url, defaultEffect: 'allow' });
  show(`POST /servers: "${LABEL}" at ${url}`);

  step('2. Discover its tools');
  const { tools } = await admin.request<{ tools: { name: string }[] }>(
    'POST',
    `/servers/${LABEL}/discover`,
    {},
  );
  const names = tools.map(({ name }) => name);
  assert(
    names.includes(ALLOWED) && names.includes(BLOCKED),
    `discovery did not find ${ALLOWED} and ${BLOCKED}`,
  );
  show(`POST /servers/${LABEL}/discover: ${summary(names)}`);
}

async function createAgent(admin: AdminClient): Promise<string> {
  step('3. Give the server to an agent');
  await admin.request('POST', '/agents', { name: AGENT, servers: [LABEL] });
  const { key } = await admin.request<{ key: string }>('POST', `/agents/${AGENT}/keys`, {});
  show(
    `POST /agents, POST /agents/${AGENT}/keys: "${AGENT}" has a key for Toolgate, and none for the server`,
  );
  return key;
}

async function listAndCall(client: Client): Promise<void> {
  step('4. List tools as that agent, with an MCP client on /mcp');
  const names = await listedNames(client);
  for (const tool of [ALLOWED, BLOCKED])
    assert(names.includes(exposed(tool)), `${exposed(tool)} is not listed`);
  show(`tools/list: ${summary(names)}`);

  step('5. Call a tool');
  const message = 'hello through Toolgate';
  const { text, isError } = await call(client, exposed(ALLOWED), { message });
  assert(!isError && text.includes(message), `${exposed(ALLOWED)} answered: ${text}`);
  show(`${exposed(ALLOWED)}: ${text}`);
}

async function blockAndCall(client: Client, admin: AdminClient): Promise<void> {
  step('6. Block a tool, and call it anyway');
  await admin.request('POST', '/rules', { connection: LABEL, target: BLOCKED, effect: 'block' });
  assert(!(await listedNames(client)).includes(exposed(BLOCKED)), `${exposed(BLOCKED)} is still listed`);
  show(`POST /rules: ${BLOCKED} is blocked, and no longer listed`);
  const { text, isError } = await call(client, exposed(BLOCKED), {});
  assert(isError, `${exposed(BLOCKED)} ran although it is blocked`);
  show(`${exposed(BLOCKED)}: ${text}`);
}

async function reviewAndApprove(client: Client, admin: AdminClient, signal: AbortSignal): Promise<void> {
  step('7. Put a tool under review, and call it');
  await admin.request('POST', '/rules', { connection: LABEL, target: REVIEWED, effect: 'review' });
  const waiting = call(client, exposed(REVIEWED), { a: 19, b: 23 });
  // Awaited below; until then a failure must not count as unhandled.
  waiting.catch(() => undefined);
  const { id, arguments: args } = await nextApproval<Approval>(admin, signal);
  show(`GET /approvals: ${REVIEWED} with ${args} is waiting, and so is the agent`);

  step('8. Approve it');
  await admin.request('POST', `/approvals/${id}/decision`, { decision: 'approve' });
  show(`POST /approvals/${id}/decision: approved`);
  const { text, isError } = await waiting;
  assert(!isError && text.includes('42'), `${exposed(REVIEWED)} answered: ${text}`);
  show(`${exposed(REVIEWED)}: ${text}`);
  const resumed = await call(client, RESUME, { id });
  assert(resumed.text === text, `${RESUME} answered: ${resumed.text}`);
  show(`${RESUME}: the same answer, from the store`);
}

async function showAudit(admin: AdminClient, signal: AbortSignal): Promise<void> {
  step(`9. Read the audit records (GET /audit?kind=call&connection=${LABEL})`);
  let items: AuditItem[] = [];
  const count = (tool: string, decision: string, outcome: string): number =>
    items.filter(
      (item) =>
        item.agent === AGENT && item.tool === tool && item.decision === decision && item.outcome === outcome,
    ).length;
  // Records reach the log through a stream, a moment after the call.
  const isComplete = await waitUntil(
    async () => {
      ({ items } = await admin.request<{ items: AuditItem[] }>(
        'GET',
        `/audit?kind=call&connection=${LABEL}`,
      ));
      return [
        count(ALLOWED, 'allow', 'success'),
        count(BLOCKED, 'block', 'refused'),
        count(REVIEWED, 'review', 'success'),
        count(REVIEWED, 'review', 'replayed'),
      ].every((found) => found === 1);
    },
    15_000,
    signal,
  );
  for (const { time, agent, tool, decision, outcome } of items) {
    show(`${time}  agent=${agent}  tool=${tool}  decision=${decision}  outcome=${outcome}`);
  }
  assert(isComplete, 'the audit log does not show each call once');
}

async function listedNames(client: Client): Promise<string[]> {
  return (await client.listTools()).tools.map(({ name }) => name);
}

function summary(names: string[]): string {
  return `${names.length} tools (${names.slice(0, 3).join(', ')}, ...)`;
}
