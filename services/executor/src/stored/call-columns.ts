import { randomUUID } from 'node:crypto';
import { usesUserToken } from '#auth/auth-modes';
import { POLICY } from '#contracts/approvals';
import { auditText } from '#contracts/audit';
import { endpointVersion, originOf } from '#contracts/state';
import type { Settings } from '#infrastructure/settings';
import type { StateIndex } from '#infrastructure/state/state-index';
import type { Decision } from '#policy/decision';
import { labelsOfResult } from '#policy/labels';
import { operationIdsOf, scopeNamesOf } from '#policy/target';
import { digestOf } from '../calls/call-identity.js';
import type { Call, DecidedCall } from '../calls/call.js';
import { heldChangeOf } from '../calls/present-state.js';
import { approvalTime, reviewTerms, type Ruling } from '../calls/review-terms.js';
import type { Task } from '../calls/task.js';
import { FORMAT, type StoredCall } from './stored-call.entity.js';

export interface Keeping {
  isAsync?: boolean;
  idempotencyKey?: string;
  requestDigest?: string;
  /** Only with `isAsync`. */
  task?: Task;
}

/** Until its token is in Vault, no runner may start a call. */
const TOKEN_WRITE_MS = 10_000;

/** The columns with which a call is first stored, without its sealed arguments. */
export function columnsOfNewCall(
  call: DecidedCall,
  { isAsync = false, idempotencyKey, requestDigest, task }: Keeping,
  state: StateIndex,
  settings: Settings,
): Partial<StoredCall> & Pick<StoredCall, 'digest' | 'createdAt'> {
  const { caller, connection, method, target, decision } = call;
  const { workspace, agent, member } = caller;
  const now = Date.now();
  const hasToken = usesUserToken(connection) && Boolean(caller.userToken);
  const isReviewed = decision.effect === 'review';
  const lifetime = isReviewed ? approvalTime('approvalExpirySeconds', call, agent) : undefined;
  return {
    ...{
      id: randomUUID(),
      workspace,
      format: FORMAT,
      revision: state.revision,
      createdAt: new Date(now),
      expiresAt: new Date(now + (lifetime ?? settings.TOOLGATE_APPROVAL_EXPIRY_SECONDS) * 1000),
    },
    ...{
      callerId: caller.id,
      keyId: caller.key.id,
      agentId: agent?.id ?? null,
      agent: agent?.name ?? null,
      memberId: member?.id ?? null,
      person: member?.email ?? null,
    },
    ...{
      connectionId: connection.id,
      connection: connection.label,
      origin: originOf(connection),
      method,
      tool: auditText(target.name),
      digest: digestOf(call),
      findings: call.findings ?? null,
      labels: {
        ...labelsOfResult(connection, target),
        ...(target.kind === 'request' && {
          scopes: scopeNamesOf(target),
          operations: target.isOpaque ? undefined : operationIdsOf(target),
        }),
      },
      isPersonal: call.isPersonal,
      argumentsShared: state.workspaces.get(workspace)!.sharePersonalArguments,
    },
    ...{
      isJoinable: isReviewed && !idempotencyKey,
      isAsync,
      idempotencyKey,
      requestDigest,
      hasToken,
      task: task ?? null,
    },
    ...(task?.upstream && { endpointVersion: endpointVersion(connection) }),
    ...{
      state: 'ready' as const,
      rounds: 0,
      touchedAt: new Date(hasToken ? now + TOKEN_WRITE_MS : now),
      approval: null,
      needsOtherApprover: false,
      approvers: null,
      answers: null,
      rules: null,
      marks: null,
    },
    ...(isReviewed && underReview(call, state)),
  };
}

/** The columns that put a call before a person. */
export function underReview(call: Call & Ruling, state: StateIndex): Partial<StoredCall> {
  const undecided = { decidedAt: null, decidedBy: null, decidedByMemberId: null, reason: null, ruleId: null };
  return {
    state: 'waiting',
    approval: 'pending',
    reviewId: randomUUID(),
    origin: originOf(call.connection),
    endpointVersion: endpointVersion(call.connection),
    ...reviewTerms(call, state),
    answers: null,
    findings: call.findings ?? null,
    definitionChange: heldChangeOf(call) ?? null,
    ...undecided,
  };
}

/** The columns that let a waiting call run because policy has come to allow it. That is no approval of a later review. */
export function releasedBy(
  { effect, ruleId }: Decision,
  { state }: StoredCall,
): Partial<StoredCall> | undefined {
  if (effect !== 'allow' || state !== 'waiting') return undefined;
  return {
    state: 'ready',
    approval: 'approved',
    decidedAt: new Date(),
    decidedBy: POLICY,
    ruleId: ruleId ?? null,
  };
}
