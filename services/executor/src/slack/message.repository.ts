import { Injectable } from '@nestjs/common';
import type { SlackApp } from '#contracts/state';
import { Bus } from '#infrastructure/nats/bus';
import { Database } from '#infrastructure/postgres/database';
import { TIMEOUT_MS } from './slack-clients.js';

/** An app, with the channel in which it takes decisions. One that has been removed has none. */
export type Outlet = Omit<SlackApp, 'channel'> & { channel: string | null };

export interface Message {
  callId: string;
  /** The request that it asks about. One that takes its place gets a message of its own. */
  reviewId: string | null;
  channel: string;
  /** Slack's id for it. Null until it is posted. */
  ts: string | null;
  /** Of the call's row and of the outlet, when the message was last looked at. */
  version: string | null;
  /** Of what it shows. */
  digest: string | null;
}

/**
 * PostgreSQL gives a row a new `xmin` with each change, so no way of ending a call has to know about Slack. Whose
 * answers count also depends on rules and groups, so a pending call is looked at every minute besides.
 */
const VERSION = `concat_ws(' ', call.xmin, $3::text, CASE WHEN approval = 'pending' THEN to_char(now(), 'MI') END)`;
const IS_SAME_ROW = `split_part(coalesce(message.version, ''), ' ', 1) = call.xmin::text`;
const TURN_SECONDS = (2 * TIMEOUT_MS) / 1000;

@Injectable()
export class MessageRepository {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
  ) {}

  /** The oldest approval that has no message, and some messages whose calls have changed, each with its new version. */
  due({ workspace, botId, channel }: Outlet): Promise<Message[]> {
    return this.query(
      workspace,
      `(SELECT id AS "callId", $3::text AS channel, NULL AS ts, ${VERSION} AS version, NULL AS digest, review_id AS "reviewId"
        FROM executor.calls call
        WHERE workspace = $1 AND state = 'waiting' AND approval = 'pending' AND $3::text IS NOT NULL
          AND NOT EXISTS (SELECT FROM executor.slack_messages WHERE call_id = call.id AND bot_id = $2 AND channel = $3
            AND review_id IS NOT DISTINCT FROM call.review_id)
        ORDER BY position LIMIT 1)
       UNION ALL
       (SELECT call_id, channel, ts, ${VERSION}, message.digest, message.review_id
        FROM executor.slack_messages message JOIN executor.calls call ON call.id = call_id
        WHERE message.workspace = $1 AND bot_id = $2 AND message.version IS DISTINCT FROM ${VERSION}
        ORDER BY ${IS_SAME_ROW}, call.touched_at LIMIT 10)`,
      [botId, channel],
    );
  }

  /** Without a version, this only adds a message that is not known yet, which is then due. */
  async save(
    { workspace, botId }: Outlet,
    { channel, ts, callId, reviewId, version, digest }: Message,
  ): Promise<void> {
    await this.query(
      workspace,
      `INSERT INTO executor.slack_messages VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
       ON CONFLICT (workspace, channel, ts) DO UPDATE SET version = $6, digest = $7 WHERE $6 IS NOT NULL`,
      [channel, ts, botId, callId, version, digest, reviewId],
    );
  }

  /** One replica at a time writes to Slack for an app. Its turn outlasts a request, and is renewed before each. */
  async takeTurn({ workspace, botId, id }: Outlet): Promise<boolean> {
    const rows = await this.query<unknown>(
      workspace,
      `INSERT INTO executor.slack_turns AS turn VALUES ($1, $2, $3, $4, now() + make_interval(secs => $5))
       ON CONFLICT (workspace, bot_id) DO UPDATE
       SET app_id = $3, holder = $4, free_at = excluded.free_at, error = CASE WHEN turn.app_id = $3 THEN turn.error END
       WHERE turn.free_at <= now() OR (turn.holder = $4 AND turn.app_id = $3) OR (turn.holder IS NULL AND turn.app_id <> $3)
       RETURNING 1`,
      [botId, id, this.bus.replica, TURN_SECONDS],
    );
    return rows.length > 0;
  }

  /** No replica gets the next turn before the pause is over. An undefined error leaves the status as it is. */
  async endTurn({ workspace, id }: Outlet, pauseSeconds: number, error?: string | null): Promise<void> {
    await this.query(
      workspace,
      `UPDATE executor.slack_turns
       SET holder = NULL, free_at = now() + make_interval(secs => $4), error = CASE WHEN $5 THEN error ELSE $6 END
       WHERE workspace = $1 AND app_id = $2 AND holder = $3`,
      [id, this.bus.replica, pauseSeconds, error === undefined, error],
    );
  }

  /** A message that Slack has not let be updated is given up after a week. */
  async forgetOld(): Promise<void> {
    await this.database.acrossWorkspaces((manager) =>
      manager.query(
        `DELETE FROM executor.slack_messages message WHERE NOT EXISTS (
           SELECT FROM executor.calls call WHERE call.id = call_id AND (state <> 'finished' OR touched_at > now() -
             CASE WHEN ${IS_SAME_ROW} THEN interval '1 hour' ELSE interval '7 days' END))`,
      ),
    );
  }

  private query<Row>(workspace: string, sql: string, parameters: unknown[]): Promise<Row[]> {
    return this.database.inWorkspace(workspace, (manager) => manager.query(sql, [workspace, ...parameters]));
  }
}
