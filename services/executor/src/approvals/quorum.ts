import { isDeepStrictEqual } from 'node:util';
import type { Approval } from '#contracts/approvals';
import { RIGHTS } from '#contracts/roles';
import { type Member, OPERATOR } from '#contracts/state';
import type { StateIndex } from '#infrastructure/state/state-index';
import { groupsOf } from '../callers/caller.js';
import type { Demand, ReviewTerms } from '../calls/review-terms.js';
import type { StoredAnswer, StoredCall } from '../stored/stored-call.entity.js';

/** Whether somebody is the person whom a call is for, or has its key or one that replaced it. No member means the operator. */
export function isRequester(
  call: StoredCall,
  memberId: string | null | undefined,
  state: StateIndex,
): boolean {
  const id = memberId ?? OPERATOR;
  return (
    id === call.memberId || state.keyLineFrom(call.keyId).some(({ holderIds }) => holderIds.includes(id))
  );
}

/** A pause may be for an account that was taken over, so it also holds for the approvals given before it. */
export function canApprove({ suspended, pause, role }: Member): boolean {
  return !suspended && !pause && RIGHTS[role].acts;
}

/** The answers to a call, measured against its demands with the memberships and standing of this moment. */
export class Quorum {
  private readonly demands: Demand[];
  /** The approvals that still count. */
  readonly answers: StoredAnswer[];

  constructor(
    private readonly call: StoredCall,
    private readonly state: StateIndex,
  ) {
    this.demands = call.approvers ?? [];
    this.answers = (call.answers ?? []).filter(
      ({ memberId, decision }) => decision === 'approve' && this.demandsOn(memberId).length > 0,
    );
  }

  get isMet(): boolean {
    return this.demands.length > 0 && this.demands.every((demand) => this.missingOf(demand) === 0);
  }

  /** The demands towards which this person's approval counts. */
  demandsOn(memberId: string | null | undefined): Demand[] {
    const member = this.state.members.get(memberId);
    return member ? this.demands.filter((demand) => this.counts(member, demand)) : [];
  }

  hasAnswered(memberId: string | undefined): boolean {
    return this.answers.some((answer) => answer.memberId === memberId);
  }

  missingOf(demand: Demand): number {
    const given = this.answers.filter(({ memberId }) => this.demandsOn(memberId).includes(demand));
    return Math.max(0, demand.count - given.length);
  }

  /** Of a call that is no longer pending, nothing is missing. */
  view(): Approval['approvers'] {
    const isPending = this.call.approval === 'pending';
    return this.demands.map((demand) => ({
      group: demand.group,
      count: demand.count,
      missing: isPending ? this.missingOf(demand) : 0,
      hasTooFewPeople: isPending && !this.hasEnoughFor(demand),
    }));
  }

  private hasEnoughFor(demand: Demand): boolean {
    const people = this.state.members.group(this.call.workspace).values();
    return (
      people
        .filter((member) => this.counts(member, demand))
        .take(demand.count)
        .toArray().length === demand.count
    );
  }

  private counts(member: Member, { groupId }: Demand): boolean {
    // The first test is cheap, and spares most people of a large workspace the others.
    return (
      member.groupIds.includes(groupId) &&
      canApprove(member) &&
      groupsOf(this.state, member).some(({ id }) => id === groupId) &&
      !isRequester(this.call, member.id, this.state)
    );
  }
}

/** The columns of a pending call with only the answers that count. If those are enough, it is approved. */
export function tallied(call: StoredCall, state: StateIndex): Partial<StoredCall> {
  const { answers, isMet } = new Quorum(call, state);
  if (!isMet) return { answers: answers.length > 0 ? answers : null };
  const { memberId: decidedByMemberId, reason } = answers.at(-1)!;
  const decidedBy = answers.map(({ person }) => person).join(', ');
  return {
    answers,
    approval: 'approved',
    state: 'ready',
    decidedAt: new Date(),
    decidedBy,
    decidedByMemberId,
    reason,
  };
}

/** The columns that bring a pending call in line with what the rules ask today. Nothing if it is. */
export function reconsidered(
  call: StoredCall,
  terms: ReviewTerms | undefined,
  state: StateIndex,
): Partial<StoredCall> | undefined {
  if (call.approval !== 'pending') return undefined;
  const columns = { ...terms, ...tallied({ ...call, ...terms }, state) };
  const isSame = Object.entries(columns).every(([name, value]) =>
    isDeepStrictEqual(call[name as keyof StoredCall], value),
  );
  return isSame ? undefined : columns;
}
