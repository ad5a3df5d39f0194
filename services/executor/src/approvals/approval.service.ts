import { Injectable } from '@nestjs/common';
import { type FindOptionsWhere, IsNull, LessThan, MoreThan, Not } from 'typeorm';
import type { AlwaysFor, Approval, ApprovalDetail, Viewer } from '#contracts/approvals';
import { ToolgateError } from '#contracts/errors';
import { type JsonObject, objectOf } from '#contracts/json';
import { textOfJson } from '#contracts/json-text';
import type { Input, Output } from '#contracts/rpc/operations';
import { type Shares, withShares } from '#infrastructure/memory-budget';
import { Database } from '#infrastructure/postgres/database';
import { StateFollower } from '#infrastructure/state/state-follower';
import { judge } from '#policy/decide';
import type { Situation } from '#policy/matching';
import type { Target } from '#policy/target';
import { Backends } from '../backends/backends.js';
import { Caller, situationOf } from '../callers/caller.js';
import { targetOfParams } from '../calls/backend.js';
import { CatalogueCache } from '../catalogues/catalogue-cache.js';
import { CallAnnouncer } from '../stored/call-announcer.js';
import { CallPayloads } from '../stored/call-payloads.js';
import { CallSweeper } from '../stored/call-sweeper.js';
import { endingOf, finished, TOOLGATE } from '../stored/endings.js';
import { StoredCall } from '../stored/stored-call.entity.js';
import { StoredCallRepository } from '../stored/stored-call.repository.js';
import { type AlwaysAllow, alwaysAllow, notOffered } from './always-allow.js';
import { isAtSameUrl, isRequester } from './approval-rules.js';

/** Approvals as people see and decide them. */
@Injectable()
export class ApprovalService {
  constructor(
    private readonly state: StateFollower,
    private readonly database: Database,
    private readonly store: StoredCallRepository,
    private readonly payloads: CallPayloads,
    private readonly sweeper: CallSweeper,
    private readonly announcer: CallAnnouncer,
    private readonly catalogues: CatalogueCache,
    private readonly backends: Backends,
  ) {}

  async list({
    workspace,
    viewer,
    id,
    status,
    cursor,
    limit,
  }: Input<'executor.listApprovals'>): Promise<Output<'executor.listApprovals'>> {
    await this.sweeper.endOrphans(workspace);
    const where = {
      workspace,
      approval: status ?? Not(IsNull()),
      ...ownOnly(viewer),
      ...(id && { id }),
      ...(cursor && { position: LessThan(cursor) }),
    };
    const rows = await this.database.inWorkspace(workspace, (manager) =>
      manager.find(StoredCall, { where, order: { position: 'DESC' }, take: limit + 1 }),
    );
    const page = rows.slice(0, limit);
    return {
      items: page.map((call) => this.toView(call)),
      nextCursor: rows.length > limit ? String(page.at(-1)!.position) : null,
    };
  }

  get(request: Input<'executor.getApproval'>): Promise<Output<'executor.getApproval'>> {
    return withShares((shares) => this.detail(request, shares));
  }

  private async detail(
    { workspace, viewer, id }: Input<'executor.getApproval'>,
    shares: Shares,
  ): Promise<Output<'executor.getApproval'>> {
    const call = await this.find(workspace, viewer, id);
    const canDecide = call.approval === 'pending' && !viewer.isAuditor && !this.mustBeOther(call, viewer);
    const isPrivate = this.isPrivate(call, viewer);
    const params = isPrivate ? undefined : await this.payloads.findParams(call, shares);
    if (!params) {
      const withheld = isPrivate ? 'personal' : 'expired';
      const nothing = { arguments: null, otherParams: null, scopes: [], effect: null };
      const offer = notOffered('Only somebody who can read the arguments can always allow a call.');
      return this.withOffer(call, offer, { ...nothing, withheld, canDecide });
    }
    const connection = this.state.index.connections.get(call.connectionId);
    const target = connection
      ? this.backends.of(connection).targets.ofStored(connection, call.method, params)
      : targetOfParams(call.method, params);
    const { name, arguments: args = {}, ...others } = params;
    const situation = this.situationOf(call, target, objectOf(args));
    return this.withOffer(call, this.offerTo(viewer, call, situation), {
      arguments: textOfJson(args),
      scopes: target.kind === 'request' ? target.scopes.map((scope) => scope.name) : [],
      otherParams: Object.keys(others).length > 0 ? textOfJson(others) : null,
      withheld: null,
      effect: situation ? judge(situation).strictest.effect : null,
      canDecide,
    });
  }

  private withOffer(
    call: StoredCall,
    { rules, whyNot }: AlwaysAllow,
    detail: Omit<ApprovalDetail, keyof Approval | 'canAlwaysAllow' | 'alwaysFor' | 'whyNotAlways'>,
  ): Output<'executor.getApproval'> {
    const alwaysFor = Object.keys(rules) as AlwaysFor[];
    const offer = { canAlwaysAllow: alwaysFor.length > 0, alwaysFor, whyNotAlways: whyNot ?? null };
    return { approval: { ...this.toView(call), ...detail, ...offer }, rules };
  }

  async decide({
    workspace,
    viewer,
    id,
    decision,
    reason,
  }: Input<'executor.decideApproval'>): Promise<Approval> {
    if (this.state.index.members.get(viewer.memberId)?.role === 'auditor')
      throw new ToolgateError('forbidden', 'An auditor decides no approval.');
    const call = await this.find(workspace, viewer, id);
    if (this.mustBeOther(call, viewer) && decision === 'approve') {
      throw new ToolgateError(
        'forbidden',
        'A rule demands that someone else approves this call: not its person, nor whoever made or holds its key.',
      );
    }
    if (call.approval === 'pending') await this.sweeper.endIfRestored(call);
    let isDecided = false;
    const after = await this.store.change(call, (now) => {
      if (now.approval !== 'pending') return undefined;
      isDecided = true;
      const decided = {
        decidedAt: new Date(),
        decidedBy: viewer.name,
        decidedByMemberId: viewer.memberId ?? null,
        reason: reason?.toWellFormed() || null,
      };
      if (decision === 'approve') return { ...decided, approval: 'approved', state: 'ready' };
      const why = reason ? ` Their reason: ${JSON.stringify(reason)}.` : '';
      const denial = new ToolgateError(
        'approval_denied',
        `A person has denied this call.${why} Do not repeat it.`,
      );
      return {
        ...decided,
        approval: 'denied',
        ...finished({ failure: denial.toJSON() }),
        isJoinable: now.isJoinable && !now.isAsync,
      };
    });
    if (!isDecided)
      throw new ToolgateError(
        'conflict',
        `This approval is no longer pending: it is ${after.approval}.${after.decidedBy === TOOLGATE ? ` ${after.reason}` : ''}`,
      );
    return this.toView(after);
  }

  private async find(workspace: string, viewer: Viewer, id: string): Promise<StoredCall> {
    const call = await this.store.find(workspace, { id, approval: Not(IsNull()), ...ownOnly(viewer) });
    if (!call) throw new ToolgateError('not_found', 'There is no such approval that you can see.');
    return call;
  }

  private mustBeOther(call: StoredCall, viewer: Viewer): boolean {
    return call.needsOtherApprover && isRequester(call, viewer.memberId, this.state.index);
  }

  /** The arguments of a call to a personal connection are its owner's, unless the workspace shared them then and does now. */
  private isPrivate(call: StoredCall, viewer: Viewer): boolean {
    const { connections, workspaces } = this.state.index;
    // A row of format 1 does not say that it is personal.
    const isPersonal = call.isPersonal || Boolean(connections.get(call.connectionId)?.ownerId);
    const isShared = call.argumentsShared && workspaces.get(call.workspace)!.sharePersonalArguments;
    const isOwn = call.memberId === viewer.memberId && call.createdAt > new Date(viewer.heldSince ?? 0);
    return isPersonal && !isShared && !isOwn;
  }

  /** The call as policy would see it now, if it has yet to run and its caller could still make it. */
  private situationOf(call: StoredCall, target: Target, args: JsonObject): Situation | undefined {
    const { index } = this.state;
    const connection = index.connections.get(call.connectionId);
    const caller = Caller.ifValid(index, call);
    if (!connection || !caller || (call.state !== 'waiting' && call.state !== 'ready')) return undefined;
    const isChanged =
      call.definitionChange !== null &&
      this.catalogues.peek(connection, caller)?.items.tools.get(target.name)?.changeId !== undefined;
    return situationOf(index, caller, connection, { target, args, isChanged });
  }

  private offerTo(viewer: Viewer, call: StoredCall, situation?: Situation): AlwaysAllow {
    if (call.approval !== 'pending') return notOffered('This approval is no longer pending.');
    if (this.mustBeOther(call, viewer)) return notOffered('Someone else must approve this call.');
    if (!situation) return notOffered('Its caller cannot make calls at present.');
    const connection = this.state.index.connections.get(call.connectionId)!;
    // The rule would run the call at the new URL, where its approval lapses.
    if (!isAtSameUrl(call, connection))
      return notOffered('Its server has got another URL since it was asked for.');
    if (connection.ownerId && connection.ownerId !== viewer.memberId)
      return notOffered('The rules of a personal server or account are written by its owner.');
    if (!connection.ownerId && !viewer.isManager)
      return notOffered('The rules of a shared server or account are written by admins and power users.');
    return alwaysAllow(situation);
  }

  private toView(call: StoredCall): Approval {
    const { id, workspace, state, connection, connectionId, method, tool, agent, person } = call;
    const { decidedBy, reason, ruleId, needsOtherApprover } = call;
    return {
      ...{ id, workspace, status: call.approval!, state, url: this.announcer.approvalUrl(call) },
      ...{ connection, connectionId, method, tool, agent, person },
      createdAt: call.createdAt.toISOString(),
      expiresAt: call.expiresAt.toISOString(),
      decidedAt: call.decidedAt?.toISOString() ?? null,
      ...{ decidedBy, reason, ruleId, needsOtherApprover, definitionChanged: call.definitionChange !== null },
      ...endingOf(call),
    };
  }
}

function ownOnly({ isManager, isAuditor, memberId, heldSince }: Viewer): FindOptionsWhere<StoredCall> {
  return isManager || isAuditor ? {} : { memberId: memberId!, createdAt: MoreThan(new Date(heldSince ?? 0)) };
}
