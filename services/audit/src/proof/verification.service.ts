import { Injectable } from '@nestjs/common';
import { type ChainVerdict, ChainVerifier, type Verification } from '#contracts/audit-chain';
import { inBackground, log } from '#infrastructure/log';
import { Database } from '#infrastructure/postgres/database';
import { within } from '#infrastructure/timing';
import { columnsFit } from '../chain/record-row.js';
import { TermIndex } from '../terms/term-index.js';
import { ChainReader } from './chain-reader.js';
import { CheckpointService } from './checkpoint.service.js';

/** A check whose replica has died counts as running for this long. */
const LEASE = "now() + interval '30 seconds'";
const ANSWER_MS = 5000;

/** Checks whole chains against their checkpoints, and keeps the last verdict on each. */
@Injectable()
export class VerificationService {
  constructor(
    private readonly database: Database,
    private readonly checkpoints: CheckpointService,
    private readonly reader: ChainReader,
    private readonly index: TermIndex,
  ) {}

  async state(workspace: string): Promise<Verification> {
    const [row] = await this.query<{
      isRunning: boolean;
      checked_at: Date | null;
      verdict: ChainVerdict | null;
    }>(
      workspace,
      'SELECT running_until > now() AS "isRunning", checked_at, verdict FROM audit.verifications WHERE workspace = $1',
    );
    const verdict = row?.verdict ?? null;
    const status = row?.isRunning ? 'running' : !verdict ? 'never' : verdict.fault ? 'broken' : 'intact';
    return { status, checkedAt: row?.checked_at?.toISOString() ?? null, verdict };
  }

  /** A short log's check has ended by the time that this answers. */
  async start(workspace: string): Promise<Verification> {
    const checking = this.check(workspace);
    inBackground('verify an audit chain', checking);
    await within(ANSWER_MS, checking);
    return this.state(workspace);
  }

  async countBroken(): Promise<number> {
    const [{ count }] = await this.database.acrossWorkspaces((manager) =>
      manager.query<[{ count: number }]>(
        "SELECT count(*) FROM audit.verifications WHERE verdict ->> 'fault' IS NOT NULL",
      ),
    );
    return count;
  }

  /** One of those that have not been checked for a day. */
  async overdue(): Promise<string | undefined> {
    // A chain that has been deleted whole is known only by its last checkpoint.
    const witnessed = await this.checkpoints.witnessed();
    const [chain] = await this.database.acrossWorkspaces((manager) =>
      manager.query<{ workspace: string }[]>(
        `SELECT workspace FROM (SELECT workspace FROM audit.chains UNION SELECT unnest($1::text[])) known
         LEFT JOIN audit.verifications USING (workspace)
         WHERE coalesce(checked_at NOT BETWEEN now() - interval '1 day' AND now(), true) AND coalesce(running_until < now(), true)
         ORDER BY checked_at NULLS FIRST LIMIT 1`,
        [witnessed],
      ),
    );
    return chain?.workspace;
  }

  /** Does nothing if another check of the chain is running. */
  async check(workspace: string): Promise<void> {
    const claimed = await this.query(
      workspace,
      `INSERT INTO audit.verifications VALUES ($1, ${LEASE}) ON CONFLICT (workspace) DO UPDATE SET running_until = ${LEASE}
       WHERE coalesce(verifications.running_until < now(), true) RETURNING workspace`,
    );
    if (claimed.length === 0) return;
    try {
      const verdict = await this.verify(workspace);
      if (verdict.fault) log.error({ workspace, ...verdict.fault }, 'The audit chain is broken');
      await this.query(
        workspace,
        'UPDATE audit.verifications SET checked_at = now(), verdict = $2 WHERE workspace = $1',
        JSON.stringify(verdict),
      );
    } finally {
      await this.query(workspace, 'UPDATE audit.verifications SET running_until = NULL WHERE workspace = $1');
    }
  }

  private async verify(workspace: string): Promise<ChainVerdict> {
    await this.checkpoints.signHead(workspace);
    const bounds = await this.checkpoints.bounds(workspace);
    const verifier = new ChainVerifier(bounds, await this.checkpoints.publicKeys());
    const through = bounds.end?.sequence ?? 0;
    const start = bounds.start?.sequence ?? 0;
    for (let after = start; !verifier.isBroken; after = verifier.nextSequence - 1) {
      const rows = await this.reader.page({ workspace, after, through });
      if (rows.length === 0) break;
      for (const row of rows) {
        verifier.takeRecord(row.sequence, row.hash, row.body);
        if (!verifier.isBroken && !columnsFit(row))
          verifier.fail(row.sequence, 'A column by which it is found has been changed.');
        if (row.checkpoint) verifier.takeCheckpoint(row.checkpoint);
      }
      await this.index.mend(workspace, { start, after, through: verifier.nextSequence - 1 });
      await this.query(
        workspace,
        `UPDATE audit.verifications SET running_until = ${LEASE} WHERE workspace = $1`,
      );
    }
    const stray = await this.strayRecord(workspace);
    const verdict = verifier.finish();
    if (stray !== null) verdict.fault ??= { sequence: stray, reason: 'It has been put outside the chain.' };
    const hasBeenTrimmed =
      verdict.fault && (await this.checkpoints.bounds(workspace)).start?.sequence !== bounds.start?.sequence;
    return hasBeenTrimmed ? this.verify(workspace) : verdict;
  }

  /** Searches would show it, though no checkpoint will ever cover it. */
  private async strayRecord(workspace: string): Promise<number | null> {
    const [row] = await this.query<{ sequence: number | null }>(
      workspace,
      `SELECT CASE
         WHEN min(sequence) <= (SELECT coalesce(max(sequence), 0) FROM audit.checkpoints WHERE workspace = $1 AND kind = 'start') THEN min(sequence)
         WHEN max(sequence) > (SELECT coalesce(max(sequence), 0) FROM audit.chains WHERE workspace = $1) THEN max(sequence)
       END AS sequence FROM audit.records WHERE workspace = $1`,
    );
    return row!.sequence;
  }

  private query<Row>(workspace: string, sql: string, ...more: unknown[]): Promise<Row[]> {
    return this.database.inWorkspace(workspace, (manager) => manager.query<Row[]>(sql, [workspace, ...more]));
  }
}
