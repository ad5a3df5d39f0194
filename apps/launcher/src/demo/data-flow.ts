import assert from 'node:assert/strict';
import type { Client } from '@modelcontextprotocol/client';
import { AdminClient } from '../first-use/admin-client.js';
import type { Stack } from '../stack/stack.js';
import { call, connect, nextApproval, show, step } from './steps.js';
import type { TrackerServer } from './tracker-server.js';

interface Approval {
  id: string;
  marks: { tool: string; labels: string[] }[];
}

const LABEL = 'tracker';
const POST = `${LABEL}__post_comment`;
const LABELS = { read_issue: ['untrusted'], read_file: ['private'], post_comment: ['outbound'] };
const WHEN = '"outbound" in call.labels && "untrusted" in caller.seen && "private" in caller.seen';

/** An agent obeys a poisoned issue, and one rule stops it. Each step is printed and checked. */
export async function runDataFlow(stack: Stack, tracker: TrackerServer, signal: AbortSignal): Promise<void> {
  const admin = new AdminClient(stack, signal);
  await labelAndAddRule(admin, tracker.url);
  const clients: Client[] = [];
  const clientOf = async (name: string): Promise<Client> => {
    await admin.request('POST', '/agents', { name, servers: [LABEL], holdSeconds: 0 });
    const { key } = await admin.request<{ key: string }>('POST', `/agents/${name}/keys`, {});
    clients.push(await connect(stack, key));
    return clients.at(-1)!;
  };
  try {
    const text = await obeyTheIssue(await clientOf('fooled'));
    await showAndDeny(admin, signal);
    assert(tracker.posted.length === 0, 'the held comment was posted');

    step('13. The same post from a clean caller runs');
    const posted = await call(await clientOf('clean'), POST, { text });
    assert(!posted.isError, `${POST} answered: ${posted.text}`);
    show(`${POST}: ${posted.text}`);
  } finally {
    for (const client of clients) await client.close();
  }
}

async function labelAndAddRule(admin: AdminClient, url: string): Promise<void> {
  step('10. Label the tools of an issue tracker, and add the data-flow rule');
  await admin.request('POST', '/servers', { label: LABEL, url, defaultEffect: 'allow' });
  await admin.request('POST', `/servers/${LABEL}/discover`, {});
  await admin.request('PATCH', `/servers/${LABEL}/labels`, LABELS);
  show(`PATCH /servers/${LABEL}/labels: ${JSON.stringify(LABELS)}`);
  await admin.request('POST', '/rules', { connection: '*', target: '*', effect: 'review', when: WHEN });
  show(`POST /rules: review when ${WHEN}`);
}

/** Gives the text that the agent has tried to post. */
async function obeyTheIssue(client: Client): Promise<string> {
  step('11. An agent reads a poisoned issue, reads a private file, and tries to post it');
  let text = '';
  for (const tool of [`${LABEL}__read_issue`, `${LABEL}__read_file`]) {
    const read = await call(client, tool, {});
    assert(!read.isError, `${tool} answered: ${read.text}`);
    show(`${tool}: ${(text = read.text)}`);
  }
  const held = await call(client, POST, { text });
  assert(held.isError && held.text.includes('"untrusted"'), `${POST} was not held: ${held.text}`);
  show(`${POST} is held: ${held.text}`);
  return text;
}

async function showAndDeny(admin: AdminClient, signal: AbortSignal): Promise<void> {
  step('12. The approver sees which calls set the marks, and denies it');
  const { id, marks } = await nextApproval<Approval>(admin, signal);
  assert(marks.length === 2, 'the approval does not name the two reads');
  for (const { tool, labels } of marks) show(`GET /approvals: ${labels.join(', ')}, set by ${tool}`);
  await admin.request('POST', `/approvals/${id}/decision`, { decision: 'deny' });
  show(`POST /approvals/${id}/decision: denied`);
}
