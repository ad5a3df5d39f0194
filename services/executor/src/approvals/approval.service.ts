import { Injectable } from '@nestjs/common';
import { IsNull, LessThan, Not } from 'typeorm';
import type { AlwaysFor, Approval, ApprovalDetail, Viewer } from '#contracts/approvals';
import { ToolgateError } from '#contracts/errors';
import { demandOf } from '#contracts/inspections';
import { type JsonObject, objectOf } from '#contracts/json';
import { textOfJson } from '#contracts/json-text';
import type { Input, Output } from '#contracts/rpc/operations';
import { type Shares, withShares } from '#infrastructure/memory-budget';
import { Database } from '#infrastructure/postgres/database';
import { StateFollower } from '#infrastructure/state/state-follower';
import { judge } from '#policy/decide';
import { examine, turnsOnMarks } from '#policy/examine';
import { joined } from '#policy/labels';
import type { Situation } from '#policy/matching';
import { operationIdsOf, scopeNamesOf, type Target } from '#policy/target';
import { Backends } from '../backends/backends.js';
import { Caller, situationOf } from '../callers/caller.js';
import { targetOfParams } from '../calls/backend.js';
import { type Marks, seenOf } from '../calls/marks.js';
import { reviewTerms } from '../calls/review-terms.js';
import { CatalogueCache } from '../catalogues/catalogue-cache.js';
import { MarkService } from '../marks/mark.service.js';
import { CallAnnouncer, type Origin } from '../stored/call-announcer.js';
import { CallPayloads } from '../stored/call-payloads.js';
import { CallSweeper } from '../stored/call-sweeper.js';
import { TOOLGATE } from '../stored/endings.js';
import { StoredCall } from '../stored/stored-call.entity.js';
import { StoredCallRepository } from '../stored/stored-call.repository.js';
import { type AlwaysAllow, alwaysAllow, notOffered } from './always-allow.js';
import {
  isPrivate,
  isVisible,
  objectionTo,
  objectionToAnyAnswer,
  visibleTo,
  waitsFor,
} from './approval-access.js';
import { isAtSameUrl } from './approval-rules.js';
import { approvalView } from './approval-view.js';
import { reconsidered } from './quorum.js';
import { answered } from './verdict.js';

const SCAN_ROWS = 500;

interface OpenedCall {
  params: JsonObject;
  target: Target;
  /** With the marks under which the call was made too, since its arguments still hold what the caller had read. */
  situation?: Situation;
  /** Its caller's present ones, if a rule asks for them. */
  marks?: Marks;
}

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
    private readonly marks: MarkService,
  ) {}

  async list(request: Input<'executor.listApprovals'>): Promise<Output<'executor.listApprovals'>> {
    const { workspace, viewer, limit, waitingForMe } = request;
    await this.sweeper.endOrphans(workspace);
    const rows: StoredCall[] = [];
    // Whom a call waits for depends on keys and groups, which PostgreSQL does not have here.
    const take = waitingForMe ? Math.max(limit + 1, SCAN_ROWS) : limit + 1;
    for (let { cursor } = request; rows.length <= limit;) {
      const found = await this.findPage({ ...request, cursor }, take);
      rows.push(...found.filter((call) => !waitingForMe || waitsFor(call, viewer, this.state.index)));
      if (found.length < take) break;
      cursor = found.at(-1)!.position;
    }
    const page = rows.slice(0, limit);
    return {
      items: page.map((call) => this.toView(call, viewer)),
      nextCursor: rows.length > limit ? String(page.at(-1)!.position) : null,
    };
  }

  private findPage(request: Input<'executor.listApprovals'>, take: number): Promise<StoredCall[]> {
    const { workspace, viewer, id, status, connection, tool, agent, person, waitingForMe, cursor } = request;
    const filter = {
      workspace,
      approval: status ?? Not(IsNull()),
      ...(waitingForMe && { state: 'waiting' as const }),
      ...(id && { id }),
      ...(connection && { connection }),
      ...(tool && { tool }),
      ...(agent && { agent }),
      ...(person && { person: person.toLowerCase() }),
      ...(cursor && { position: LessThan(cursor) }),
    };
    const where = visibleTo(viewer, this.state.index).map((some) => ({ ...some, ...filter }));
    return this.database.inWorkspace(workspace, (manager) =>
      manager.find(StoredCall, { where, order: { position: 'DESC' }, take }),
    );
  }

  get(request: Input<'executor.getApproval'>): Promise<Output<'executor.getApproval'>> {
    return withShares((shares) => this.detail(request, shares));
  }

  private async detail(
    { workspace, viewer, id }: Input<'executor.getApproval'>,
    shares: Shares,
  ): Promise<Output<'executor.getApproval'>> {
    const { index } = this.state;
    const found = await this.find(workspace, viewer, id);
    const isNeeded = found.approval === 'pending' || !isPrivate(found, viewer, index);
    const opened = isNeeded ? await this.open(found, shares) : undefined;
    const call = await this.reconsider(found, viewer, opened);
    const isWithheld = isPrivate(call, viewer, index);
    if (!opened || isWithheld) {
      const nothing = { arguments: null, otherParams: null, scopes: [], operations: [], effect: null };
      const offer = notOffered('Only somebody who can read the arguments can always allow a call.');
      return this.withOffer(call, viewer, offer, {
        ...nothing,
        withheld: isWithheld ? 'personal' : 'expired',
      });
    }
    const { params, target, situation, marks } = opened;
    const { name, arguments: args = {}, ...others } = params;
    return this.withOffer(call, viewer, this.offerTo(viewer, call, situation), {
      arguments: textOfJson(args),
      scopes: target.kind === 'request' ? scopeNamesOf(target) : [],
      operations: target.kind === 'request' ? operationIdsOf(target) : [],
      otherParams: Object.keys(others).length > 0 ? textOfJson(others) : null,
      withheld: null,
      effect: situation ? judge({ ...situation, seen: seenOf(marks) }).strictest.effect : null,
    });
  }

  private withOffer(
    call: StoredCall,
    viewer: Viewer,
    { rules, whyNot }: AlwaysAllow,
    detail: Omit<ApprovalDetail, keyof Approval | 'canAlwaysAllow' | 'alwaysFor' | 'whyNotAlways'>,
  ): Output<'executor.getApproval'> {
    const alwaysFor = Object.keys(rules) as AlwaysFor[];
    const offer = { canAlwaysAllow: alwaysFor.length > 0, alwaysFor, whyNotAlways: whyNot ?? null };
    return { approval: { ...this.toView(call, viewer), ...detail, ...offer }, rules };
  }

  /** An answer from a place that shows a copy of the request names that request, and holds for no later one. */
  async decide(
    { workspace, viewer, id, ...verdict }: Input<'executor.decideApproval'>,
    from?: { reviewId: string | null; origin: Origin },
  ): Promise<Approval> {
    const { index } = this.state;
    let call = await this.find(workspace, viewer, id);
    const isApproval = verdict.decision === 'approve';
    if (call.approval === 'pending') await this.sweeper.endIfRestored(call);
    if (call.approval === 'pending' && isApproval)
      call = await withShares(async (shares) => this.reconsider(call, viewer, await this.open(call, shares)));

    let refusal: ToolgateError | undefined;
    const step = (now: StoredCall): Partial<StoredCall> | undefined => {
      if (now.approval !== 'pending') refusal = noLongerPending(now);
      else if (from && from.reviewId !== now.reviewId)
        refusal = new ToolgateError(
          'conflict',
          'This request has lapsed, and a new request has taken its place.',
        );
      else refusal = isApproval ? objectionTo(now, viewer, index) : objectionToAnyAnswer(viewer, index);
      return refusal ? undefined : answered(now, viewer, verdict, index);
    };
    const after = await this.store.change(call, step, from?.origin);
    if (refusal) throw refusal;
    return this.toView(after, viewer);
  }

  private async find(workspace: string, viewer: Viewer, id: string): Promise<StoredCall> {
    return this.seenBy(viewer, await this.store.find(workspace, { id, approval: Not(IsNull()) }));
  }

  private seenBy(viewer: Viewer, call: StoredCall | undefined): StoredCall {
    if (call && isVisible(call, viewer, this.state.index)) return call;
    throw new ToolgateError('not_found', 'There is no such approval that you can see.');
  }

  /** Undefined if its params are no longer kept. */
  private async open(call: StoredCall, shares: Shares): Promise<OpenedCall | undefined> {
    const params = await this.payloads.findParams(call, shares);
    if (!params) return undefined;
    const connection = this.state.index.connections.get(call.connectionId);
    const target = connection
      ? this.backends.of(connection).targets.ofStored(connection, call.method, params)
      : targetOfParams(call.method, params);
    const situation = this.situationOf(call, target, objectOf(params.arguments));
    if (!situation || !turnsOnMarks(examine(situation))) return { params, target, situation };
    const marks = await this.marks.read(call);
    const [now, then] = [seenOf(marks), seenOf(call.marks)];
    const seen = now && then ? joined([now, then]) : now;
    return { params, target, marks, situation: { ...situation, seen } };
  }

  /** Rules can change while a call waits. People are shown, and answer to, what would be demanded if it ran now. */
  private async reconsider(call: StoredCall, viewer: Viewer, opened?: OpenedCall): Promise<StoredCall> {
    if (call.approval !== 'pending') return call;
    const { index } = this.state;
    const { situation } = opened ?? {};
    const marks = Array.isArray(call.marks) ? undefined : opened?.marks;
    const { strictest: decision, matched = [] } = situation ? examine(situation) : {};
    const connection = index.connections.get(call.connectionId)!;
    const terms =
      decision?.effect === 'review'
        ? reviewTerms({ decision, matched, connection, marks }, index)
        : undefined;
    if (!reconsidered(call, terms, index)) return call;
    return this.seenBy(viewer, await this.store.change(call, (now) => reconsidered(now, terms, index)));
  }

  /** The call as policy would see it now, if it has yet to run and its caller could still make it. */
  private situationOf(call: StoredCall, target: Target, args: JsonObject): Situation | undefined {
    const { index } = this.state;
    const connection = index.connections.get(call.connectionId);
    const caller = Caller.goingOn(index, call);
    if (!connection || !caller || (call.state !== 'waiting' && call.state !== 'ready')) return undefined;
    const isChanged =
      call.definitionChange !== null &&
      this.catalogues.peek(connection, caller)?.items.tools.get(target.name)?.changeId !== undefined;
    const inspected = demandOf(
      call.findings?.filter(({ inspectionId }) => index.inspections.get(inspectionId)),
    );
    return situationOf(index, caller, connection, { target, args, isChanged, inspected });
  }

  private offerTo(viewer: Viewer, call: StoredCall, situation?: Situation): AlwaysAllow {
    if (call.approval !== 'pending') return notOffered('This approval is no longer pending.');
    if (call.approvers) return notOffered('A rule demands certain approvers for each such call.');
    if (objectionTo(call, viewer, this.state.index))
      return notOffered('Someone else must approve this call.');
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

  private toView(call: StoredCall, viewer: Viewer): Approval {
    return approvalView(call, this.announcer.approvalUrl(call), viewer, this.state.index);
  }
}

function noLongerPending({ approval, decidedBy, reason }: StoredCall): ToolgateError {
  const why = decidedBy === TOOLGATE ? ` ${reason}` : '';
  return new ToolgateError('conflict', `This approval is no longer pending: it is ${approval}.${why}`);
}
