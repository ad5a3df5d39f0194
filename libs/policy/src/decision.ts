import type { DecidedBy } from '#contracts/audit';
import type { Approvers, Effect, Rule } from '#contracts/state';

export interface Decision {
  effect: Effect;
  decidedBy: DecidedBy;
  ruleId?: string;
  needsOtherApprover?: boolean;
  /** The demands of every rule that asks for this review, one for each group. All must be met. */
  approvers?: Approvers[];
  /** Of a request to an account: the scope that decided. */
  scope?: string;
  /** And its operation, if it has one. */
  operation?: string;
}

/** What some rules can come to, mildest first. Undefined stands for "none of them matches". */
export type Possible = (Decision | undefined)[];

export function decisionOf({ id, effect, approver, approvers }: Rule): Decision {
  const decision: Decision = { effect, decidedBy: 'rule', ruleId: id };
  if (effect !== 'review' || (approver !== 'other' && !approvers)) return decision;
  return { ...decision, needsOtherApprover: true, ...(approvers && { approvers: [approvers] }) };
}

export function rank(decision?: Decision): number {
  if (!decision) return 0;
  const review = decision.approvers ? 4 : decision.needsOtherApprover ? 3 : 2;
  return { allow: 1, review, block: 5 }[decision.effect];
}

/** Ties are settled by id, so that even the rule named in the audit log does not depend on order. */
export function stricter<Either extends Decision | undefined>(one: Either, other: Either): Either {
  if (!one || !other) return one ?? other;
  const difference = rank(one) - rank(other);
  const isFirst =
    difference > 0 ||
    (difference === 0 && (one.ruleId ?? one.decidedBy) <= (other.ruleId ?? other.decidedBy));
  const winner = isFirst ? one : other;
  if (!one.approvers || !other.approvers) return winner;
  const byGroup = Map.groupBy([...one.approvers, ...other.approvers], ({ groupId }) => groupId);
  const approvers = [...byGroup.keys()].sort().map((groupId) => ({
    groupId,
    count: Math.max(...byGroup.get(groupId)!.map(({ count }) => count)),
  }));
  return { ...winner, approvers };
}

/** Every way in which two independent parts can come out, the stricter winning each. */
export function combine(ones: Possible, others: Possible): Possible {
  const byRank: Possible = [];
  for (const one of ones) {
    for (const other of others) {
      const winner = stricter(one, other);
      byRank[rank(winner)] = stricter(byRank[rank(winner)], winner);
    }
  }
  return Object.values(byRank);
}
