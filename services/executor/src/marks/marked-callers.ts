import { Injectable } from '@nestjs/common';
import { changeRecord } from '#contracts/audit';
import type { MarkedCaller } from '#contracts/marks';
import type { Input, Output } from '#contracts/rpc/operations';
import { AuditTrail } from '#infrastructure/audit/audit-trail';
import { StateFollower } from '#infrastructure/state/state-follower';
import { joined } from '#policy/labels';
import { markView } from '../calls/marks.js';
import { objectionToClearing } from './clearing.js';
import { type Holder, MarkRepository } from './mark.repository.js';

type Request = Input<'executor.clearMarks'>;

/** How many entries are read at once. */
const BATCH = 100;

/** Marks as people see and clear them. */
@Injectable()
export class MarkedCallers {
  constructor(
    private readonly state: StateFollower,
    private readonly store: MarkRepository,
    private readonly trail: AuditTrail,
  ) {}

  async list({
    cursor = 0,
    limit,
    ...request
  }: Input<'executor.listMarks'>): Promise<Output<'executor.listMarks'>> {
    await this.state.current(request.workspace);
    const holders = await this.store.holders(request);
    const items: MarkedCaller[] = [];
    let at = cursor;
    while (at < holders.length && items.length < limit) {
      const some = holders.slice(at, (at += Math.min(BATCH, limit - items.length)));
      const views = await Promise.all(some.map((holder) => this.viewOf(holder, request)));
      items.push(...views.filter((view) => view !== undefined));
    }
    return { items, nextCursor: at < holders.length ? String(at) : null };
  }

  async clear(request: Request): Promise<Output<'executor.clearMarks'>> {
    const { workspace, viewer } = request;
    const index = await this.state.current(workspace);
    const marked = new Map<Holder, MarkedCaller>();
    for (const holder of await this.store.holders(request)) {
      const view = await this.viewOf(holder, request);
      if (!view) continue;
      const objection = objectionToClearing(holder, viewer, index);
      if (objection) throw objection;
      marked.set(holder, view);
    }
    for (const [holder, view] of marked) {
      const { agent, person, seen } = view;
      const subject = [agent, person].filter(Boolean).join(' for ');
      const details = { agent, person, seen };
      // The record comes first, so that no clearing goes without one.
      await this.trail.recordDurably(
        changeRecord({ workspace, actor: viewer.name, action: 'marks.cleared', subject, details }),
      );
      await this.store.clear(holder);
    }
    return { cleared: marked.size };
  }

  /** Marks end with their agent or person, whose id is never used again. The entry itself then ages out. */
  private async viewOf(holder: Holder, { viewer }: Request): Promise<MarkedCaller | undefined> {
    const { agents, members } = this.state.index;
    const [agent, member] = [agents.get(holder.agentId), members.get(holder.memberId)];
    if ((holder.agentId && !agent) || (holder.memberId && !member)) return undefined;
    const found = await this.store.find(holder);
    return (
      found && {
        agent: agent?.name ?? null,
        person: member?.email ?? null,
        seen: joined(found.marks).all,
        marks: found.marks.map((mark) => markView(mark, holder.memberId, viewer)),
        lapsesAt: new Date(found.lapsesAt).toISOString(),
        canClear: !objectionToClearing(holder, viewer, this.state.index),
      }
    );
  }
}
