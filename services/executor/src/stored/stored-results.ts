import { Injectable } from '@nestjs/common';
import { UNMAPPED } from '#contracts/provider';
import type { Connection } from '#contracts/state';
import type { Shares } from '#infrastructure/memory-budget';
import { StateFollower } from '#infrastructure/state/state-follower';
import { EndpointMap } from '#policy/http/endpoint-map';
import { joined, labelsOfResult, UNLABELLED } from '#policy/labels';
import type { Target } from '#policy/target';
import { hasQuote } from '#upstream/egress/quote';
import type { AuditEntry } from '../calls/audit-entry.js';
import { targetOfParams } from '../calls/backend.js';
import { MarkReaders } from '../marks/mark-readers.js';
import { MarkService } from '../marks/mark.service.js';
import { CallPayloads } from './call-payloads.js';
import type { StoredOutcome } from './endings.js';
import type { StoredCall } from './stored-call.entity.js';

/** The one way by which a stored outcome reaches its caller. It marks the caller again, whose marks may have gone since the run. */
@Injectable()
export class StoredResults {
  constructor(
    private readonly state: StateFollower,
    private readonly payloads: CallPayloads,
    private readonly readers: MarkReaders,
    private readonly marks: MarkService,
  ) {}

  async handOver(stored: StoredCall, shares: Shares, audit?: AuditEntry): Promise<StoredOutcome> {
    const outcome = await this.payloads.outcome(stored, shares);
    if (!outcome.failure || hasQuote(outcome.failure.message)) await this.markCaller(stored, audit);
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

  private targetOf({ method, tool, labels }: StoredCall, connection: Connection): Target {
    if (connection.kind !== 'account') return targetOfParams(method, { name: tool, uri: tool });
    const map = EndpointMap.of(this.state.index.providerOf(connection));
    return {
      kind: 'request',
      name: tool,
      scopes: (labels?.scopes ?? [UNMAPPED]).map((name) => map.scope(name)),
    };
  }
}
