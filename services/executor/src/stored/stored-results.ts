import { Injectable } from '@nestjs/common';
import { UNMAPPED } from '#contracts/provider';
import type { Connection, Inspection } from '#contracts/state';
import { asToolgateError } from '#infrastructure/log';
import type { Shares } from '#infrastructure/memory-budget';
import { StateFollower } from '#infrastructure/state/state-follower';
import { EndpointMap } from '#policy/http/endpoint-map';
import { joined, labelsOfResult, UNLABELLED } from '#policy/labels';
import type { Target } from '#policy/target';
import { hasQuote } from '#upstream/egress/quote';
import type { AuditEntry } from '../calls/audit-entry.js';
import { targetOfParams } from '../calls/backend.js';
import { screenedQuote } from '../calls/screens.js';
import { inspectionsOf, versionOf } from '../inspection/covering.js';
import { TrafficInspector } from '../inspection/traffic-inspector.js';
import { MarkReaders } from '../marks/mark-readers.js';
import { MarkService } from '../marks/mark.service.js';
import { CallPayloads } from './call-payloads.js';
import type { StoredOutcome } from './endings.js';
import type { StoredCall } from './stored-call.entity.js';

/** The one way by which a stored outcome reaches its caller. Since the run, inspections may have come and marks may have gone. */
@Injectable()
export class StoredResults {
  constructor(
    private readonly state: StateFollower,
    private readonly payloads: CallPayloads,
    private readonly inspector: TrafficInspector,
    private readonly readers: MarkReaders,
    private readonly marks: MarkService,
  ) {}

  async handOver(stored: StoredCall, shares: Shares, audit?: AuditEntry): Promise<StoredOutcome> {
    const kept = await this.payloads.outcome(stored, shares);
    const outcome = isFromUpstream(kept) ? await this.inspected(stored, kept, audit) : kept;
    if (isFromUpstream(outcome)) await this.markCaller(stored, audit);
    return outcome;
  }

  /** Must resolve before the caller is given anything that the call's upstream has said. */
  async markCaller(stored: StoredCall, audit?: AuditEntry): Promise<void> {
    if (!this.readers.in(stored.workspace)) return;
    const connection = this.state.index.connections.get(stored.connectionId);
    const today = connection ? labelsOfResult(connection, this.targetOf(stored, connection)) : UNLABELLED;
    const labels = joined([stored.labels ?? UNLABELLED, today]);
    const about = { callId: audit?.id ?? stored.id, connection: stored.connection, tool: stored.tool };
    const isPersonal = stored.isPersonal || Boolean(connection?.ownerId);
    if (await this.marks.mark(stored, { ...about, ...labels, isPersonal })) audit?.setMarked(labels.all);
  }

  private async inspected(
    stored: StoredCall,
    kept: StoredOutcome,
    audit?: AuditEntry,
  ): Promise<StoredOutcome> {
    const inspections = this.inspectionsOf(stored).filter(
      (each) => !kept.inspectedBy?.includes(versionOf(each)),
    );
    if (inspections.length === 0) return kept;
    const { workspace, connection, tool } = stored;
    const screen = this.inspector.messages({ subject: { workspace, connection, tool }, inspections, audit });
    if (kept.failure)
      return {
        failure: { ...kept.failure, message: await screenedQuote(kept.failure.message, screen.message) },
      };
    return screen.reply(kept.reply).then(
      (reply) => ({ ...kept, reply }),
      (error: unknown) => ({ failure: asToolgateError(error).toJSON() }),
    );
  }

  private inspectionsOf(stored: StoredCall): Inspection[] {
    const { index } = this.state;
    const all = index.inspections.group(stored.workspace);
    if (all.size === 0) return [];
    const connection = index.connections.get(stored.connectionId);
    // Without its connection a call has no risk class, so whatever is for every connection may be about it.
    if (!connection)
      return [...all.values()].filter(({ on, connectionId }) => on === 'results' && !connectionId);
    return inspectionsOf(index, { connection, target: this.targetOf(stored, connection) }, 'results');
  }

  private targetOf({ method, tool, labels }: StoredCall, connection: Connection): Target {
    if (connection.kind !== 'account') return targetOfParams(method, { name: tool, uri: tool });
    const map = EndpointMap.of(this.state.index.providerOf(connection));
    const scopes = (labels?.scopes ?? [UNMAPPED]).map((name) => map.scope(name));
    // Where they were not noted, it can have been any operation of those scopes.
    const operations =
      labels?.operations?.flatMap((id) => map.scopesOfOperation(id)) ??
      map.operations.filter(({ name }) => labels?.scopes?.includes(name));
    return { kind: 'request', name: tool, scopes, operations };
  }
}

function isFromUpstream({ failure }: StoredOutcome): boolean {
  return !failure || hasQuote(failure.message);
}
