import { Injectable } from '@nestjs/common';
import { changeRecord } from '#contracts/audit';
import { ToolgateError } from '#contracts/errors';
import type { SinkAnswer, SinkTest } from '#contracts/sinks';
import { asToolgateError, log } from '#infrastructure/log';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { ChainRepository } from '../chain/chain.repository.js';
import { BacklogRepository } from './backlog.repository.js';
import { batchBody, type StoredRecord } from './batch-body.js';
import { type Cursor, CursorRepository, type SinkRef, type Turn } from './cursor.repository.js';

const MAX_BATCH_RECORDS = 500;
/** Batches that were halved grow again, since it may have been a few large records that did not fit. */
const GROWTH = 1.1;
const MAX_BACKOFF_SECONDS = 10;
const MAX_RETRY_AFTER_SECONDS = 300;

/** Sends a sink its next batch. No transaction is open while the receiver is waited for. */
@Injectable()
export class SinkSender {
  constructor(
    private readonly cursors: CursorRepository,
    private readonly backlog: BacklogRepository,
    private readonly chains: ChainRepository,
    private readonly rpc: RpcClient,
  ) {}

  /** Resolves to whether another turn should follow at once. */
  async takeTurn(sink: SinkRef): Promise<boolean> {
    const cursor = await this.cursors.lease(sink);
    if (!cursor) return false;
    let turn: Turn & { hasMore?: boolean } = {};
    try {
      turn = await this.advance(cursor);
    } finally {
      await this.cursors.release(cursor, turn);
    }
    return turn.hasMore ?? false;
  }

  /** Sends the record that the sink got last, or else its first, so that a receiver sees nothing but the log. */
  async test(sink: SinkRef): Promise<SinkTest> {
    const cursor = await this.cursors.find(sink);
    const before = cursor && { sequence: cursor.sequence - (cursor.deliveredAt ? 1 : 0), hash: null };
    const [record] = before ? (await this.backlog.after(sink.workspace, before, 1)).records : [];
    if (!cursor || !record)
      throw new ToolgateError('unavailable', 'There is no record for this sink yet. Try again shortly.');
    const { error, rejected } = await this.post(cursor, [record]);
    if (!error) await this.cursors.endWait(sink);
    return { sequence: record.sequence, error: error ?? (rejected ? 'It rejected the record.' : null) };
  }

  private async advance(cursor: Cursor): Promise<Turn & { hasMore?: boolean }> {
    const { id, workspace, sequence } = cursor;
    const limit = cursor.batchRecords ?? MAX_BATCH_RECORDS;
    const { head, hasDiverged, records } = await this.backlog.after(workspace, cursor, limit);
    if (hasDiverged) {
      log.warn({ workspace, sink: id }, 'The audit chain has gone back behind a sink, which starts again');
      return { to: await this.cursors.start(cursor) };
    }
    const lastMissing = (records[0]?.sequence ?? head + 1) - 1;
    if (lastMissing > sequence) return this.passGap(cursor, lastMissing);

    const gapAt = records.findIndex((record, index) => record.sequence > sequence + index + 1);
    const batch = gapAt < 0 ? records : records.slice(0, gapAt);
    const last = batch.at(-1);
    if (!last || !(await this.cursors.renew(cursor))) return {};
    const answer = await this.post(cursor, batch);
    if (answer.isTooLarge && batch.length > 1)
      return { batchRecords: Math.ceil(batch.length / 2), hasMore: true };
    if (answer.error) {
      const error = answer.isTooLarge
        ? `${answer.error} Record ${last.sequence} alone is too large for it.`
        : answer.error;
      if (cursor.failures === 0) log.warn({ workspace, sink: id }, `An audit sink is failing. ${error}`);
      return { attempt: { error, waitSeconds: waitAfter(cursor.failures, answer) } };
    }
    // OTLP does not say which records were rejected, and forbids sending the batch again.
    const lost = Math.min(answer.rejected ?? 0, batch.length);
    const error = lost > 0 ? `It rejected ${lost} of the records ${sequence + 1} to ${last.sequence}.` : null;
    if (error) log.warn({ workspace, sink: id }, `An audit sink has lost records. ${error}`);
    return {
      to: last,
      lost,
      attempt: { error },
      batchRecords:
        batch.length === cursor.batchRecords
          ? Math.min(Math.ceil(limit * GROWTH), MAX_BATCH_RECORDS)
          : undefined,
      hasMore: last.sequence < head,
    };
  }

  /** Retention does not wait for a sink, or one workspace could keep everybody's records. So the log says what the sink lacks. */
  private async passGap({ id, workspace, sequence }: Cursor, through: number): Promise<Turn> {
    const details = { id, from: sequence + 1, through, reason: 'they were no longer in the log' };
    await this.chains.append(workspace, [
      changeRecord({ workspace, actor: 'toolgate', action: 'sink.skipped', subject: id, details }),
    ]);
    return { to: { sequence: through, hash: null }, lost: through - sequence };
  }

  private post(cursor: Cursor, records: StoredRecord[]): Promise<SinkAnswer> {
    const { id, workspace } = cursor;
    return this.rpc
      .call('executor.postToSink', { id, workspace, body: batchBody(cursor, records) })
      .catch((error: unknown) => ({ error: asToolgateError(error).message }));
  }
}

function waitAfter(failures: number, { retryAfterSeconds = 0 }: SinkAnswer): number {
  const backoff = Math.min(2 ** failures, MAX_BACKOFF_SECONDS) * (0.5 + Math.random() / 2);
  return Math.max(backoff, Math.min(retryAfterSeconds, MAX_RETRY_AFTER_SECONDS));
}
