import { Injectable } from '@nestjs/common';
import type { Explanation } from '#contracts/decisions';
import { ToolgateError } from '#contracts/errors';
import { demandOf } from '#contracts/inspections';
import { objectOf, parseJson } from '#contracts/json';
import type { Input } from '#contracts/rpc/operations';
import { StateFollower } from '#infrastructure/state/state-follower';
import { judge } from '#policy/decide';
import { examine, turnsOnMarks } from '#policy/examine';
import { type Labelling, labelsOfResult } from '#policy/labels';
import { PAUSED, whyPaused } from '#policy/pause';
import { type Principal, riskOf } from '#policy/reach';
import { Backends } from '../backends/backends.js';
import { groupsOf, situationOf } from '../callers/caller.js';
import { seenOf } from '../calls/marks.js';
import { inspectionsOf } from '../inspection/covering.js';
import { MarkService } from '../marks/mark.service.js';
import { QuotaUseService } from '../quotas/quota-use.service.js';
import { inspectArguments } from './inspect-arguments.js';

/** Says how a call would be decided, and why. */
@Injectable()
export class ExplainService {
  constructor(
    private readonly state: StateFollower,
    private readonly backends: Backends,
    private readonly quotas: QuotaUseService,
    private readonly marks: MarkService,
  ) {}

  async explain(input: Input<'executor.explain'>): Promise<Explanation> {
    const index = await this.state.current(input.workspace);
    const connection = index.connections.get(input.connectionId);
    if (!connection) throw new ToolgateError('not_found', 'The server no longer exists.');
    const member = index.members.get(input.memberId);
    const key = { kind: input.keyKind ?? (member ? 'personal' : 'agent'), allowTools: false } as const;
    const agent = index.agents.get(input.agentId);
    const today = { workspace: input.workspace, key, agent, member, groups: groupsOf(index, member) };
    const principal = without(input.ended ?? [], today);
    const pause = whyPaused(index.workspaces.get(input.workspace)!, principal);
    const given = input.arguments === undefined ? undefined : objectOf(parseJson(input.arguments));
    const backend = this.backends.of(connection);
    const { targets, catalogues } = backend;
    const asked = targets.ofWritten(connection, input.target, given);
    const { target, args: written } = (await backend.explained?.(connection, asked)) ?? asked;
    const inspections = inspectionsOf(index, { connection, target }, 'arguments');
    const { args, findings } = await inspectArguments(inspections, written);

    const catalogue = await catalogues.ifAvailable(connection, principal);
    const isListable = target.kind === 'tool' || target.kind === 'prompt';
    const item = isListable
      ? catalogue?.items[`${target.kind as 'tool' | 'prompt'}s`].get(target.name)
      : undefined;
    if (catalogue && !item && isListable) {
      return {
        effect: 'block',
        decidedBy: 'reach',
        needsOtherApprover: false,
        risk: riskOf(connection, target),
        isListed: false,
        dependsOnArguments: false,
      };
    }
    const situation = situationOf(index, principal, connection, {
      target,
      isChanged: item?.changeId !== undefined,
      now: input.at === undefined ? undefined : Date.parse(input.at),
    });
    const listing = judge({ ...situation, isListing: true });
    const seen = turnsOnMarks(examine({ ...situation, args })) ? await this.seenBy(input) : undefined;
    const { all: labels } = labelsOfResult(connection, target);
    const { strictest, mildest, observed } = examine({
      ...situation,
      seen,
      args,
      inspected: demandOf(findings),
    });
    const rule = index.ruleById(strictest.ruleId);
    const dependsOnArguments = !args && strictest.effect !== mildest.effect;
    const deciding =
      target.kind === 'request'
        ? [...target.scopes, ...(target.operations ?? [])].find(
            ({ name, operation }) => name === strictest.scope && operation === strictest.operation,
          )!
        : target;
    return {
      needsOtherApprover: false,
      ...strictest,
      ruleName: rule?.name ?? undefined,
      message: rule?.message ?? undefined,
      approvers: strictest.approvers?.map(({ groupId, count }) => ({
        group: index.groups.get(groupId)!.name,
        count,
      })),
      ...(observed.length > 0 && { observed }),
      findings,
      quotas:
        mildest.effect === 'block' ? undefined : await this.quotas.roomFor({ ...situation, args }, input.at),
      risk: riskOf(connection, deciding),
      labels: labels.length > 0 ? labels : undefined,
      seen: seen?.all,
      isListed: listing.mildest.effect !== 'block',
      dependsOnArguments,
      ...(pause && {
        ...PAUSED,
        ruleId: undefined,
        approvers: undefined,
        ruleName: undefined,
        message: pause,
      }),
    };
  }

  private async seenBy({ seen, ...holder }: Input<'executor.explain'>): Promise<Labelling | undefined> {
    return seen ? { all: seen, sure: seen } : seenOf(await this.marks.read(holder));
  }
}

/** The caller once these memberships and assignments have ended. */
function without(ended: NonNullable<Input<'executor.explain'>['ended']>, today: Principal): Principal {
  const { agent, member, groups } = today;
  const lasts = (subject: string | undefined, item: string): boolean =>
    !ended.some(({ subjectId, itemId }) => subjectId === subject && itemId === item);
  const narrowed = <Assignee extends { id: string; connectionIds: string[] }>(each: Assignee): Assignee => ({
    ...each,
    connectionIds: each.connectionIds.filter((id) => lasts(each.id, id)),
  });
  return {
    ...today,
    agent: agent && narrowed(agent),
    member: member && { ...member, groupIds: member.groupIds.filter((id) => lasts(member.id, id)) },
    groups: groups.filter(({ id }) => lasts(member?.id, id)).map(narrowed),
  };
}
