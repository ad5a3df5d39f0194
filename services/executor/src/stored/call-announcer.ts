import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { changeRecord } from '#contracts/audit';
import type { EventName, EventOf } from '#contracts/events';
import { subjects } from '#contracts/subjects';
import { inBackground } from '#infrastructure/log';
import { Bus } from '#infrastructure/nats/bus';
import { ensureEventStream } from '#infrastructure/nats/event-stream';
import { Database } from '#infrastructure/postgres/database';
import { Outbox } from '#infrastructure/postgres/outbox';
import { Settings } from '#infrastructure/settings';
import { repeat, type Repetition, SingleFlight } from '#infrastructure/timing';
import { TOOLGATE } from './endings.js';
import type { CallRef, StoredCall } from './stored-call.entity.js';

/** For the audit log: the way by which a person's answer came, unless that was the API. */
export type Origin = { via: string } & Record<string, string>;

/** Turns each step of a stored call into events and audit records, which commit with it. */
@Injectable()
export class CallAnnouncer implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly outbox: Outbox;
  private readonly runs = new SingleFlight<void>();
  private sweeps?: Repetition;

  constructor(
    private readonly settings: Settings,
    private readonly bus: Bus,
    database: Database,
  ) {
    this.outbox = new Outbox(database, 'executor.outbox');
  }

  async onApplicationBootstrap(): Promise<void> {
    await ensureEventStream(this.bus);
    this.sweeps = repeat('publish events', 1000, () => this.publish());
  }

  async onModuleDestroy(): Promise<void> {
    await this.sweeps?.stop();
  }

  approvalUrl({ workspace, id }: CallRef): string {
    return `${this.settings.TOOLGATE_ADMIN_URL}/workspaces/${workspace}/approvals/${id}`;
  }

  async note(
    manager: EntityManager,
    before: StoredCall | undefined,
    call: StoredCall,
    origin?: Origin,
  ): Promise<void> {
    const { id: callId, workspace, connection, tool, agent, person, approval, decidedBy, reason } = call;
    const messages: [string, unknown][] = [];
    const about = (): Omit<EventOf<'call-finished'>, 'status'> => ({
      id: randomUUID(),
      workspace,
      time: new Date().toISOString(),
      callId,
      connection,
      tool,
      agent,
      person,
      approverGroups: call.approvers?.map(({ group }) => group),
    });
    const post = <Name extends EventName>(name: Name, event: EventOf<Name>): void =>
      void messages.push([subjects.event(workspace, name), event]);
    const record = (action: string, actor: string, why = reason): void => {
      const subject = `${tool} on ${connection} for ${person ?? agent}`;
      const details = {
        id: callId,
        connection,
        tool,
        agent,
        person,
        reason: why,
        ...(actor !== TOOLGATE && origin),
      };
      const links = {
        ...(approval && { approvalId: callId, ruleId: call.ruleId ?? undefined }),
        ...(call.task && { taskId: callId }),
      };
      messages.push([
        subjects.audit,
        [{ ...changeRecord({ workspace, actor, action, subject, details }), ...links }],
      ]);
    };

    const url = this.approvalUrl(call);
    const answer = call.answers?.at(-1);
    const isAnswered = answer && !before?.answers?.some((earlier) => isDeepStrictEqual(earlier, answer));
    if (isAnswered && answer.decision === 'approve') {
      record('approval.answered', answer.person, answer.reason);
      if (approval === 'pending') post('approval-answered', { ...about(), url, answeredBy: answer.person });
    }
    // If the rules have come to ask other people, those have yet to hear of it.
    const asksOthers = approval === 'pending' && !isDeepStrictEqual(before?.approvers, call.approvers);
    if (approval && (approval !== before?.approval || asksOthers)) {
      if (approval === 'pending')
        post('approval-requested', { ...about(), url, expiresAt: call.expiresAt.toISOString() });
      else post('approval-decided', { ...about(), url, status: approval, decidedBy });
      // Of several approvers, the last has decided it.
      const decider = (call.decidedByMemberId && answer?.person) ?? decidedBy;
      const actor = approval === 'expired' ? TOOLGATE : (decider ?? person ?? agent ?? TOOLGATE);
      record(`approval.${approval === 'pending' ? 'requested' : approval}`, actor);
    }
    if (
      call.state === 'finished' &&
      call.status !== (before?.state === 'finished' ? before.status : undefined)
    ) {
      post('call-finished', { ...about(), status: call.status! });
    }
    // No run has recorded these endings, and none will.
    if (before?.state === 'ready' && call.state === 'finished') {
      if (call.task?.upstream) record('task.abandoned', TOOLGATE);
      else if (approval === 'approved') {
        const ending = call.status === 'expired' ? 'expired' : 'cancelled';
        record(`approval.${ending}`, TOOLGATE, `It was approved, and ended as ${call.status} before it ran.`);
      }
    }
    if (messages.length > 0) await this.outbox.post(manager, workspace, messages);
  }

  /** After the commit. */
  flush(): void {
    // A run that is under way may have read the outbox before the commit.
    inBackground(
      'publish events',
      this.publish().then(() => this.publish()),
    );
  }

  private publish(): Promise<void> {
    return this.runs.run('', () =>
      this.outbox.drain('%', ({ subject, payload }) => this.bus.jetstream.publish(subject, payload)),
    );
  }
}
