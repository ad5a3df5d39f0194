// How many calls a second one workspace's audit chain takes, with nothing else running.
import { hash, randomBytes, randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { jetstream } from '@nats-io/jetstream';
import { subjects } from '#contracts/subjects';
import { nextRecordId } from '#infrastructure/audit/record-id';
import { Gateway, startUpstream } from '../harness/gateway.mjs';
import { CALLERS } from '../harness/load.mjs';
import { figure, printTable, printTarget, spread } from '../harness/report.mjs';
import { cpuMicroseconds } from '../harness/usage.mjs';

/** Rounds are long, so that the wait for the last block's index does not count for much. */
const CALLS_FOR_A_SECOND = 32_768;
const PEOPLE = 1000;

const withIds = (count, make) => Array.from({ length: count }, (_, index) => make(index, randomUUID));
const callers = withIds(PEOPLE, (index, id) => ({
  keyId: id(),
  personId: id(),
  person: `person-${index}@example.com`,
}));
const agents = withIds(10, (index, id) => ({ agentId: id(), agent: `agent-${index}` }));
const servers = withIds(20, (index, id) => ({
  connectionId: id(),
  connection: `server-${index}`,
  ruleId: id(),
}));
const pick = (list) => list[Math.floor(Math.random() * list.length)];

let made = 0;

/** A call's start and end, with the fields that the executor gives an allowed call. */
function callRecords() {
  const shared = { id: nextRecordId(), kind: 'call', time: new Date().toISOString(), workspace: 'default' };
  const start = {
    ...{ ...shared, ...pick(callers), ...pick(agents), ...pick(servers) },
    ...{
      method: 'tools/call',
      argumentDigest: hash('sha256', String(++made)),
      traceId: randomBytes(16).toString('hex'),
    },
    ...{
      decision: 'allow',
      decidedBy: 'rule',
      tool: `tool_${made % 50}`,
      phase: 'start',
      executor: 'benchmark',
    },
  };
  return { start, end: { ...shared, phase: 'end', outcome: 'success', durationMs: 1 + (made % 90) / 10 } };
}

/** As a busy executor publishes them: the starts of all callers, with the ends of their calls before. */
function messagesOf(calls) {
  const messages = [];
  for (let left = calls, ends = []; left > 0 || ends.length > 0; left -= CALLERS) {
    const next = Array.from({ length: Math.min(left, CALLERS) }, callRecords);
    messages.push(Buffer.from(JSON.stringify([...ends, ...next.map(({ start }) => start)])));
    ends = next.map(({ end }) => end);
  }
  return messages;
}

/** The clock stops once the records are stored, and every full block of them is in the index of searches. */
async function round(gateway, calls) {
  const [messages, stream] = [messagesOf(calls), jetstream(gateway.nats)];
  const cpu = () =>
    ['audit', 'postgres'].map((name) =>
      cpuMicroseconds(gateway.processes[name], { children: name === 'postgres' }),
    );
  const [cpuBefore, start] = [cpu(), performance.now()];
  for (const message of messages) await stream.publish(subjects.audit, message);
  await gateway.settle(calls);
  await gateway.indexed();
  const rate = calls / ((performance.now() - start) / 1000);
  const [audit, postgres] = cpu().map((used, index) => (used - cpuBefore[index]) / calls);
  return { rate, audit, postgres };
}

export default async function measureChain({ rounds, seconds }) {
  const gateway = await Gateway.start(await startUpstream());
  const calls = Math.ceil(seconds * CALLS_FOR_A_SECOND);
  // Once to warm up.
  await round(gateway, calls);
  const results = [];
  while (results.length < rounds) results.push(await round(gateway, calls));
  const all = (name) => results.map((result) => result[name]);
  printTable(
    `One chain, ${rounds} rounds of ${figure(calls)} calls by ${figure(PEOPLE)} people`,
    ['Calls a second', 'Audit service, µs a call', 'PostgreSQL, µs a call'],
    [['rate', 'audit', 'postgres'].map((name) => spread(all(name)))],
  );
  printTarget("Calls a second into one workspace's chain", all('rate'), { atLeast: 20_000 });

  await gateway.checkAudit();
  const { workspace } = gateway;
  const ended = async () => {
    for (; ; await delay(200)) {
      const state = await workspace.api('GET /audit/verification');
      if (state.status !== 'running') return state;
    }
  };
  // The daily check may be running, and would not cover the last round.
  await ended();
  await workspace.api('POST /audit/verification');
  const { status, verdict } = await ended();
  if (status !== 'intact' || verdict.records < gateway.calls)
    throw new Error(`The chain does not verify: ${JSON.stringify(verdict)}`);
  console.log(`Its ${figure(verdict.records)} records verify.`);
}
