import { isDeepStrictEqual } from 'node:util';
import { demandOf } from '#contracts/inspections';
import { digestJson, objectOf } from '#contracts/json';
import { type Connection, endpointVersion, originOf } from '#contracts/state';
import { OUT_OF_REACH } from '#policy/decide';
import type { Decision } from '#policy/decision';
import { type Examination, examine } from '#policy/examine';
import { targetOfArguments } from '#policy/http/request-target';
import { operationIdsOf } from '#policy/target';
import type { ApprovedCall, Call } from './call.js';
import { seenOf } from './marks.js';

/** A tool that takes no rules is allowed, and its record names nothing as the reason. */
const ALWAYS_ALLOWED = { effect: 'allow' } as Decision;

/** The decision under the present state, however long ago the caller was identified. */
export function decisionOn(call: Call): Decision {
  return examinationOf(call).strictest;
}

/** The decision, with the rules that matched and what the observing ones would have done. */
export function examinationOf({
  caller,
  connection,
  target,
  params,
  item,
  findings,
  marks,
  takesRules,
}: Call): Examination {
  const question = {
    target,
    args: objectOf(params.arguments),
    isChanged: item?.changeId !== undefined,
    inspected: demandOf(findings),
    seen: seenOf(marks),
  };
  const present = caller.refreshed();
  const situation = takesRules ? present?.situation(connection, question) : undefined;
  if (situation) return examine(situation);
  const decision = present && !takesRules ? ALWAYS_ALLOWED : OUT_OF_REACH;
  return { strictest: decision, mildest: decision, matched: [], observed: [] };
}

/** Names the change of its tool, or of its operations, that no manager has accepted yet. */
export function heldChangeOf({ caller, connection, target, item }: Call): string | undefined {
  if (target.kind !== 'request') return item?.changeId;
  const held = new Map(Object.entries(caller.situation(connection, { target })?.heldOperations ?? {}));
  const ids = target.isOpaque
    ? [...held.values()]
    : operationIdsOf(target).flatMap((id) => held.get(id) ?? []);
  return ids.length > 0 ? digestJson(ids.sort()) : undefined;
}

/** Asked of a call that has waited, or that stays open as a subscription. */
export function isStillAllowed(call: ApprovedCall): boolean {
  if (call.caller.whyPaused) return false;
  const { effect } = decisionOn(call);
  return effect === 'allow' || (effect === 'review' && call.claim?.isApproved === true);
}

/** The connection with its present credential, since a replaced one is soon destroyed. One that has moved to another origin stays as it was. */
export function withPresentCredential({
  caller,
  connection,
}: Pick<Call, 'caller' | 'connection'>): Connection {
  const current = caller.current(connection);
  return current && originOf(current) === originOf(connection) ? current : connection;
}

/** Whether, since the call was resolved, its connection has been given another URL or its request another place in the map. */
export function hasMoved({ caller, connection, target, params }: Call): boolean {
  const current = caller.current(connection);
  if (!current) return false;
  if (current !== connection && endpointVersion(current) !== endpointVersion(connection)) return true;
  // A search has no scopes.
  if (current.kind !== 'account' || target.kind !== 'request' || target.scopes.length === 0) return false;
  return !isDeepStrictEqual(
    target,
    targetOfArguments(caller.providerOf(current), objectOf(params.arguments)),
  );
}
