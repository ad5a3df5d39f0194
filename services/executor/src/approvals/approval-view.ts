import { type Approval, POLICY, type Viewer } from '#contracts/approvals';
import type { StateIndex } from '#infrastructure/state/state-index';
import { markView } from '../calls/marks.js';
import { endingOf } from '../stored/endings.js';
import type { StoredCall } from '../stored/stored-call.entity.js';
import { objectionTo } from './approval-access.js';
import { Quorum } from './quorum.js';

export function approvalView(call: StoredCall, url: string, viewer: Viewer, index: StateIndex): Approval {
  const { id, workspace, state, connection, connectionId, method, tool, agent, person } = call;
  const { decidedBy, reason, ruleId, needsOtherApprover } = call;
  const isPending = call.approval === 'pending';
  const objection = isPending ? objectionTo(call, viewer, index) : undefined;
  const quorum = new Quorum(call, index);
  const approvers = quorum.view();
  const answers = isPending ? quorum.answers : call.answers;
  const rules = (call.rules ?? [])
    .filter(({ name, message }) => name ?? message)
    .map(({ overrulesOwner, ...shown }) => shown);
  const written = rules.filter(({ own }) => !own);
  const first = written.find(({ message }) => message) ?? written[0];
  return {
    ...{ id, workspace, status: call.approval!, state, url },
    ...{ connection, connectionId, method, tool, agent, person },
    createdAt: call.createdAt.toISOString(),
    expiresAt: call.expiresAt.toISOString(),
    decidedAt: call.decidedAt?.toISOString() ?? null,
    ...{ decidedBy, reason, ruleId, needsOtherApprover, definitionChanged: call.definitionChange !== null },
    findings: call.findings ?? [],
    labels: call.labels?.all ?? [],
    marks: Array.isArray(call.marks) ? call.marks.map((mark) => markView(mark, call.memberId, viewer)) : [],
    marksUnknown: call.marks === 'unknown',
    canDecide: isPending && !objection,
    whyNotDecide: objection?.message ?? null,
    approvers,
    answers: answers?.map(({ memberId, ...shown }) => shown) ?? soleAnswerOf(call),
    missing: isPending ? Math.max(1, ...approvers.map(({ missing }) => missing)) : 0,
    ...{ rules, ruleName: first?.name ?? null, message: first?.message ?? null },
    ...endingOf(call),
  };
}

function soleAnswerOf({ approval, decidedBy, decidedAt, reason }: StoredCall): Approval['answers'] {
  if ((approval !== 'approved' && approval !== 'denied') || !decidedBy || decidedBy === POLICY) return [];
  const decision = approval === 'approved' ? 'approve' : 'deny';
  return [{ person: decidedBy, decision, reason, answeredAt: decidedAt!.toISOString() }];
}
