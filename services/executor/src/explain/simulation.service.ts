import { Injectable } from '@nestjs/common';
import type { AuditItem } from '#contracts/audit';
import type { Proposal, SimulatedCharge } from '#contracts/decisions';
import { demandOf } from '#contracts/inspections';
import { objectOf, parseJson } from '#contracts/json';
import type { Input, Output } from '#contracts/rpc/operations';
import type { Connection } from '#contracts/state';
import { StateFollower } from '#infrastructure/state/state-follower';
import type { StateIndex } from '#infrastructure/state/state-index';
import { compare, type Comparison } from '#policy/proposal';
import { demandsOf } from '#policy/quota-demands';
import { Backends } from '../backends/backends.js';
import { groupsOf, situationOf } from '../callers/caller.js';

type Replayed = Comparison & { reason?: string; demands?: SimulatedCharge['demands'] };

/** The outcomes of a call that was sent, and so would have been charged. */
const SENT = new Set<AuditItem['outcome']>([
  'success',
  'error',
  'withheld',
  'unknown',
  'task',
  'input_required',
  'running',
]);
const UNCHANGED: Comparison = { differs: false };
const UNRECORDED = 'It depends on arguments that were not recorded.';
const UNMARKED = "It depends on the caller's marks, which are recorded only where a rule has read them.";

/** Decides recorded calls again, under today's policy and under a proposed change of it. */
@Injectable()
export class SimulationService {
  constructor(
    private readonly state: StateFollower,
    private readonly backends: Backends,
  ) {}

  async simulate({
    workspace,
    proposal,
    calls,
  }: Input<'executor.simulate'>): Promise<Output<'executor.simulate'>> {
    const index = await this.state.current(workspace);
    const simulation: Output<'executor.simulate'> = {
      examined: calls.length,
      changed: [],
      unjudged: [],
      charges: [],
    };
    for (const call of calls) {
      const { id, time, connection, tool, agent, person } = call;
      const {
        before,
        after,
        differs,
        lacksMarks,
        reason = lacksMarks ? UNMARKED : UNRECORDED,
        demands = [],
      } = this.replay(index, proposal, call);
      const facts = { id, time, connection, tool, agent, person, before };
      if (demands.length > 0) simulation.charges.push({ call: facts, demands });
      if (differs) simulation.changed.push({ ...facts, after: after! });
      else if (differs === undefined) simulation.unjudged.push({ ...facts, reason });
    }
    return simulation;
  }

  private replay(index: StateIndex, proposal: Proposal, call: AuditItem): Replayed {
    // No rule has a say in a name that led nowhere, or in a built-in tool.
    if (call.decision && (!call.connectionId || call.decidedBy === undefined)) return UNCHANGED;
    const [connection, key] = [index.connections.get(call.connectionId), index.keyById(call.keyId!)];
    const [agent, member] = [index.agents.get(call.agentId), index.members.get(call.personId)];
    if (!connection || !call.decision)
      return { reason: 'Its server has been removed, or had not been discovered.' };
    if (!key || (call.agentId && !agent) || (call.personId && !member))
      return { reason: 'Its key, agent or person has been removed.' };
    if (!touches(index, proposal, connection)) return UNCHANGED;
    if (call.method === 'completion/complete')
      return { reason: 'The record does not say whether it completed a prompt or a resource.' };

    const principal = { workspace: call.workspace, key, agent, member, groups: groupsOf(index, member) };
    const args = call.arguments === undefined ? undefined : objectOf(parseJson(call.arguments));
    const { targets, catalogues } = this.backends.of(connection);
    const target = targets.ofRecord(connection, call, args);
    if (target === 'unruled') return UNCHANGED;
    if (target === 'unknown') return { reason: UNRECORDED };
    const { kind, name } = target;
    const listed =
      kind === 'tool' || kind === 'prompt'
        ? catalogues.peek(connection, principal)?.items[`${kind}s`]
        : undefined;
    const item = listed?.get(name);
    if (listed && !item) return UNCHANGED;
    const isChanged = item?.changeId !== undefined;
    const now = Date.parse(call.time);
    const seen = call.seen && { all: call.seen, sure: call.seen };
    const situation = situationOf(index, principal, connection, {
      target,
      seen,
      args,
      isChanged,
      inspected: demandOf(call.findings),
      now,
    });
    const comparison = compare(situation, proposal);
    if (comparison.after === 'block' || !SENT.has(call.outcome)) return comparison;
    const enforced = proposal.addQuotas.filter(({ mode }) => mode !== 'observe');
    const demands = demandsOf(enforced, situation).map(({ quota, pool, amount }) => ({
      ...{ quota: proposal.addQuotas.indexOf(quota), pool },
      amount: Number.isNaN(amount) ? null : amount,
    }));
    const isUnrecorded = !args && demands.some(({ amount }) => amount === null);
    return isUnrecorded
      ? { ...comparison, differs: comparison.differs || undefined }
      : { ...comparison, demands };
  }
}

function touches(index: StateIndex, proposal: Proposal, { id, defaultEffect }: Connection): boolean {
  return (
    id in proposal.connections ||
    (proposal.defaultEffect !== undefined && defaultEffect === null) ||
    [
      ...proposal.addRules,
      ...proposal.addQuotas,
      ...proposal.removeRuleIds.flatMap((ruleId) => index.ruleById(ruleId) ?? []),
    ].some(({ connectionId }) => (connectionId ?? id) === id)
  );
}
