import { Injectable } from '@nestjs/common';
import type { Delivery, LatestAttempt } from '#contracts/decisions';
import type { Page } from '#contracts/page';
import type { Input } from '#contracts/rpc/operations';
import { Database } from '#infrastructure/postgres/database';
import type { SentEvent } from './webhook-body.js';

export interface DueDelivery {
  workspace: string;
  webhookId: string;
  eventId: string;
  event: SentEvent;
  payload: string;
  attempts: number;
}

export type WantedEvent = Pick<DueDelivery, 'eventId' | 'payload'> & { event: string; webhookIds: string[] };
export type DeliveryQueue = Pick<DueDelivery, 'workspace' | 'webhookId'> & { count: number };

const IS_DUE = `status = 'pending' AND due_at <= now()`;
const AS_DELIVERY = `event_id AS "eventId", event, status, attempts, last_error AS "lastError", attempted_at AS "lastAttemptAt",
  CASE WHEN status = 'pending' THEN due_at END AS "nextAttemptAt", created_at AS "createdAt"`;
/** The latest attempt of each webhook in $1. */
const LATEST = `unnest($1::uuid[]) AS given (id), LATERAL (
  SELECT * FROM executor.deliveries WHERE webhook_id = given.id AND attempted_at IS NOT NULL
  ORDER BY attempted_at DESC LIMIT 1) latest`;

@Injectable()
export class DeliveryRepository {
  constructor(private readonly database: Database) {}

  async add(workspace: string, events: WantedEvent[]): Promise<void> {
    await this.database.inWorkspace(workspace, (manager) =>
      manager.query(
        `INSERT INTO executor.deliveries (workspace, webhook_id, event_id, event, payload)
         SELECT $1, unnest("webhookIds"), "eventId", event, payload
         FROM json_to_recordset($2) AS given ("webhookIds" uuid[], "eventId" text, event text, payload text)
         ORDER BY 2, 3 ON CONFLICT DO NOTHING`,
        [workspace, JSON.stringify(events)],
      ),
    );
  }

  /**
   * The webhooks that have due deliveries, counted up to `most`; the one that has waited longest comes first. The query
   * hops from one webhook to the next in the index, so that a long backlog costs no more than a short one.
   */
  queues(most: number): Promise<DeliveryQueue[]> {
    return this.database.acrossWorkspaces((manager) =>
      manager.query(
        `WITH RECURSIVE heads AS (
           (SELECT workspace, webhook_id, due_at FROM executor.deliveries WHERE status = 'pending' ORDER BY 2, 3 LIMIT 1)
           UNION ALL SELECT following.* FROM heads, LATERAL (
             SELECT workspace, webhook_id, due_at FROM executor.deliveries
             WHERE status = 'pending' AND webhook_id > heads.webhook_id ORDER BY 2, 3 LIMIT 1) following
         )
         SELECT workspace, webhook_id AS "webhookId", (SELECT count(*) FROM (
           SELECT FROM executor.deliveries WHERE webhook_id = heads.webhook_id AND ${IS_DUE} ORDER BY due_at LIMIT $1) due)
         FROM heads WHERE due_at <= now() ORDER BY due_at`,
        [most],
      ),
    );
  }

  /** Takes the oldest `count` of each queue by putting them off; if this executor dies, they fall due again. */
  async claim(queues: DeliveryQueue[]): Promise<DueDelivery[]> {
    const [rows] = await this.database.acrossWorkspaces((manager) =>
      manager.query<[DueDelivery[]]>(
        `WITH due AS MATERIALIZED (
           SELECT oldest.* FROM unnest($1::uuid[], $2::int[]) AS given (id, most), LATERAL (
             SELECT webhook_id, event_id FROM executor.deliveries WHERE webhook_id = given.id AND ${IS_DUE}
             ORDER BY due_at LIMIT most FOR UPDATE SKIP LOCKED) oldest
         )
         UPDATE executor.deliveries SET due_at = now() + interval '1 minute', attempts = attempts + 1
         WHERE (webhook_id, event_id) IN (SELECT * FROM due)
         RETURNING workspace, webhook_id AS "webhookId", event_id AS "eventId", event, payload, attempts`,
        [queues.map(({ webhookId }) => webhookId), queues.map(({ count }) => count)],
      ),
    );
    return rows;
  }

  async conclude(
    { workspace, webhookId, eventId }: DueDelivery,
    status: Delivery['status'],
    error: string | null,
    pauseSeconds = 0,
  ): Promise<void> {
    await this.database.inWorkspace(workspace, (manager) =>
      manager.query(
        `UPDATE executor.deliveries
         SET status = $3, last_error = $4, attempted_at = now(), due_at = now() + make_interval(secs => $5)
         WHERE webhook_id = $1 AND event_id = $2`,
        [webhookId, eventId, status, error, pauseSeconds],
      ),
    );
  }

  /** Notes a delivery that was tried once, outside the queue. */
  async addConcluded(
    { workspace, webhookId, eventId, event, payload }: Omit<DueDelivery, 'attempts'>,
    error: string | null,
  ): Promise<Delivery> {
    const [delivery] = await this.database.inWorkspace(workspace, (manager) =>
      manager.query<[Delivery]>(
        `INSERT INTO executor.deliveries (workspace, webhook_id, event_id, event, payload, status, last_error, attempts, attempted_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, 1, now()) RETURNING ${AS_DELIVERY}`,
        [workspace, webhookId, eventId, event, payload, error ? 'failed' : 'delivered', error],
      ),
    );
    return delivery;
  }

  latestAttempts({ workspace, webhookIds }: Input<'executor.listLatestAttempts'>): Promise<LatestAttempt[]> {
    return this.database.inWorkspace(workspace, (manager) =>
      manager.query(
        `SELECT webhook_id AS "webhookId", last_error AS "lastError", attempted_at AS "lastAttemptAt" FROM ${LATEST}`,
        [webhookIds],
      ),
    );
  }

  async list({ workspace, webhookId }: Input<'executor.listDeliveries'>): Promise<Page<Delivery>> {
    const items = await this.database.inWorkspace(workspace, (manager) =>
      manager.query<Delivery[]>(
        `SELECT ${AS_DELIVERY} FROM executor.deliveries WHERE webhook_id = $1 ORDER BY created_at DESC LIMIT 100`,
        [webhookId],
      ),
    );
    return { items, nextCursor: null };
  }

  /** These webhooks keep their latest attempt, so that a failing one does not pass for untried after a quiet week. */
  async forgetOld(webhookIds: string[]): Promise<void> {
    await this.database.acrossWorkspaces((manager) =>
      manager.query(
        `DELETE FROM executor.deliveries WHERE created_at < now() - interval '7 days'
         AND (webhook_id, event_id) NOT IN (SELECT webhook_id, event_id FROM ${LATEST})`,
        [webhookIds],
      ),
    );
  }
}
