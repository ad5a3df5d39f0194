import { type Approvers, type Rule, rulesKeyOf } from '#contracts/state';
import { judge, OUT_OF_REACH } from '#policy/decide';
import type { Decision } from '#policy/decision';
import { loadSqlParser } from '#policy/functions/sql';
import type { Situation } from '#policy/matching';
import { whyPaused } from '#policy/pause';
import { canFit, demandsOf } from '#policy/quota-demands';
import { mayActThrough } from '#policy/reach';
import type { FileResolver } from '../workspace-file/file-resolver.js';
import type { Fault, SourceFile } from '../workspace-file/source-file.js';
import type { FileTest } from '../workspace-file/test.schema.js';
import { describeRule } from '../workspace-file/workspace-model.js';
import { ProposedState } from './proposed-state.js';
import { type TestCall, TestCallReader } from './test-call.js';
import { doubtsAbout } from './test-doubts.js';
import type { TestResult } from './test-report.js';

const DECIDERS: Partial<Record<Decision['decidedBy'], string>> = {
  connection_default: "by the connection's default",
  workspace_default: "by the workspace's default",
  unmapped: 'as no scope covers the request',
  reach: 'as the caller cannot reach the tool',
};

/** Runs the file's tests against what the resolver proposes. It throws if one of them names what does not exist. */
export async function runTests(source: SourceFile, resolver: FileResolver): Promise<TestResult[]> {
  const { tests = [] } = source.content;
  if (tests.length === 0) return [];
  const state = new ProposedState(resolver);
  const reader = new TestCallReader(resolver, state);
  const calls = tests.map((test, index) => reader.read(test, index));
  source.refuse(calls.filter((call): call is Fault => 'path' in call));

  // The CEL library reads the time of any zone through the local one, which must therefore skip no hour.
  process.env.TZ = 'UTC';
  const expressions = [
    ...state.rules.keys().map(({ condition }) => condition),
    ...state.quotas.map(({ sum }) => sum),
  ];
  if (expressions.some((text) => text?.includes('sql'))) await loadSqlParser();
  const describe = (rule: Rule): string => {
    const written = state.rules.get(rule)!;
    const { index } = written;
    const place = index === undefined ? 'kept from the workspace' : source.placeOf(['rules', index]);
    return `${rule.name ? `"${rule.name}"` : describeRule(written)} (${place})`;
  };
  return tests.map((test, index) => ({
    place: source.placeOf(['tests', index]),
    name: test.name ?? titleOf(test),
    ...runTest(test, calls[index] as TestCall, state, describe),
  }));
}

function runTest(
  test: FileTest,
  call: TestCall,
  state: ProposedState,
  describe: (rule: Rule) => string,
): Omit<TestResult, 'place' | 'name'> {
  const originals = [...state.rules.keys()].filter(
    ({ connectionId }) => connectionId === null || connectionId === call.connection.id,
  );
  // A tie between rules is settled by their ids, which are chance. So the rule that the test names wins it.
  const rules = originals.map((rule) => (rule.name === test.rule ? { ...rule, id: `a ${rule.id}` } : rule));
  const byTarget = Map.groupBy(rules, rulesKeyOf);
  const situation: Situation = { ...call, rulesFor: (target) => byTarget.get(target) ?? [] };
  const judgement = isShutOut(call) ? { strictest: OUT_OF_REACH, mildest: OUT_OF_REACH } : judge(situation);
  const { effect, decidedBy, ruleId, approvers = [] } = judgement.strictest;
  const rule = originals[rules.findIndex(({ id }) => id === ruleId)];
  // How full a quota is depends on the day, but some amounts never fit.
  const quota =
    effect === 'block' ? undefined : demandsOf(state.quotas, call).find((demand) => !canFit(demand))?.quota;
  const actual = quota ? 'block' : effect === 'block' && decidedBy === 'reach' ? 'unreachable' : effect;
  const isUnknown = effect !== judgement.mildest.effect;
  const cause = quota
    ? `by the quota ${quota.name ? `"${quota.name}"` : `of ${quota.limit}`}, as the amount is unreadable or can never fit`
    : rule
      ? `by the rule ${describe(rule)}${isUnknown ? ', as a condition is unknown for these arguments' : ''}`
      : (DECIDERS[decidedBy] ?? `by ${decidedBy}`);

  if (whyPaused(call.workspace, call.principal)) return pausedResult(test, actual);

  const mismatch = (): string | undefined => {
    if (actual === 'unreachable' && test.expect === 'block')
      return 'no rule is tried, as the caller cannot reach the tool. If that is meant, expect "unreachable"';
    if (actual !== test.expect) return `expected ${test.expect}, got ${actual} ${cause}`;
    if (test.rule && (quota ?? rule)?.name !== test.rule)
      return `expected the rule "${test.rule}", got ${actual} ${cause}`;
    const wanted = test.approvers?.map(({ group, count }) => ({ groupId: group, count }));
    if (!wanted || textOf(wanted) === textOf(approvers)) return undefined;
    return `expected approval by ${textOf(wanted)}, got ${textOf(approvers)} ${cause}`;
  };
  const doubts = [...doubtsAbout(test, situation, rules, judgement)];
  const failure = mismatch() ?? doubts.find(({ isFatal }) => isFatal)?.text;
  const notes = doubts.map(({ text }) => text).filter((text) => text !== failure);
  return { passed: !failure, expected: test.expect, actual, failure, notes };
}

function pausedResult(
  { expect }: FileTest,
  otherwise: FileTest['expect'],
): Omit<TestResult, 'place' | 'name'> {
  const passed =
    expect === 'paused' || expect === 'block' || (expect === 'unreachable' && otherwise === expect);
  const isLucky = expect === 'block' && otherwise !== 'block';
  return {
    ...{ passed, expected: expect, actual: 'paused' },
    failure: passed ? undefined : `expected ${expect}, but the file pauses the caller`,
    notes: isLucky ? ['it passes only because the caller is paused; expect "paused" if that is meant'] : [],
  };
}

/** A person's own key is refused before any rule is asked, if its base agent is not open to them. */
function isShutOut({ principal: { key, agent, member } }: TestCall): boolean {
  return (
    key.kind === 'personal' && agent?.kind === 'base' && member !== undefined && !mayActThrough(agent, member)
  );
}

function textOf(approvers: Approvers[]): string {
  const demands = approvers.map(({ groupId, count }) => `${count} of ${groupId}`);
  return demands.sort().join(' and ') || 'no particular group';
}

function titleOf({ caller: { agent, person, groups, role }, connection, tool }: FileTest): string {
  const who =
    person ??
    (groups?.length ? `somebody in ${groups.join(', ')}` : (groups ?? role) && `some ${role ?? 'member'}`);
  return `${[agent, who].filter(Boolean).join(' for ')} calls ${tool}${connection ? ` on ${connection}` : ''}`;
}
