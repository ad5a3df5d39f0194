import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { ChainVerifier, type Checkpoint, linkHash } from '#contracts/audit-chain';
import { Database } from '#infrastructure/postgres/database';
import { confineToWorkspace } from '#infrastructure/postgres/row-security';
import { Settings } from '#infrastructure/settings';
import { dropOldActivity } from '../activity/activity.repository.js';
import { dropBlocks } from '../terms/term-index.js';
import { ChainReader } from './chain-reader.js';
import { CheckpointService } from './checkpoint.service.js';

const DAY_MS = 86_400_000;

type Anchor = Pick<Checkpoint, 'workspace' | 'sequence' | 'hash'>;

/** Keeps one partition of records for each month, and drops those that are past the retention. */
@Injectable()
export class PartitionService implements OnModuleInit {
  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly checkpoints: CheckpointService,
    private readonly reader: ChainReader,
  ) {}

  onModuleInit(): Promise<void> {
    return this.provide();
  }

  /** This month's and the next. */
  provide(): Promise<void> {
    return this.locked(async (manager, names) => {
      const now = new Date();
      for (const ahead of [0, 1]) {
        const [from, to] = [ahead, ahead + 1].map((months) =>
          new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + months)).toISOString(),
        );
        const name = `records_${from!.slice(0, 7).replace('-', '_')}`;
        if (names.includes(name)) continue;
        // Unlike PARTITION OF, attaching does not wait for readers, such as a running pg_dump.
        await manager.query(
          `CREATE TABLE audit.${name} (LIKE audit.records);
           ALTER TABLE audit.records ATTACH PARTITION audit.${name} FOR VALUES FROM ('${from}') TO ('${to}');
           ${confineToWorkspace(`audit.${name}`)}`,
        );
      }
    });
  }

  /** Each chain gets a signed checkpoint from which the rest of it can be verified. */
  dropOldest(): Promise<void> {
    return this.locked(async (manager, [name]) => {
      await dropOldActivity(manager);
      const days = this.settings.TOOLGATE_AUDIT_RETENTION_DAYS;
      const [year, month] = name!.split('_').slice(1).map(Number);
      const cutoff = Date.now() - days * DAY_MS;
      if (days === 0 || Date.UTC(year!, month!) > cutoff) return;

      const anchors = await manager.query<Anchor[]>(
        `SELECT last.* FROM audit.chains, LATERAL (
           SELECT workspace, sequence, hash FROM audit.${name} WHERE workspace = chains.workspace ORDER BY sequence DESC LIMIT 1
         ) last`,
      );
      for (const { workspace, sequence, hash } of anchors) {
        // Otherwise moving or forging rows in an old partition would get the removal of young ones signed.
        if (!(await this.wasSignedBy(manager, { workspace, sequence, hash }, cutoff + DAY_MS)))
          throw new Error(
            `audit.${name} is kept: no checkpoint of its age covers its records of "${workspace}".`,
          );
        await manager.query('DELETE FROM audit.checkpoints WHERE workspace = $1 AND sequence < $2', [
          workspace,
          sequence,
        ]);
        await dropBlocks(manager, workspace, sequence);
        await this.checkpoints.sign(manager, { kind: 'start', workspace, sequence, hash });
      }
      await manager.query(`DROP TABLE audit.${name}`);
    });
  }

  /** Whether the chain leads from this record to a checkpoint that Vault had signed by then. */
  private async wasSignedBy(manager: EntityManager, anchor: Anchor, time: number): Promise<boolean> {
    const { workspace } = anchor;
    const [end] = await manager.query<Checkpoint[]>(
      "SELECT * FROM audit.checkpoints WHERE workspace = $1 AND kind = 'head' AND sequence >= $2 ORDER BY sequence LIMIT 1",
      [workspace, anchor.sequence],
    );
    if (!end || !(Date.parse(end.time) <= time)) return false;
    let { sequence, hash } = anchor;
    while (sequence < end.sequence) {
      const rows = await this.reader.page({ workspace, after: sequence, through: end.sequence });
      if (rows.length === 0) return false;
      for (const { body } of rows) hash = linkHash(hash, ++sequence, body);
    }
    const bounds = { chain: workspace, start: null, end };
    return hash === end.hash && !new ChainVerifier(bounds, await this.checkpoints.publicKeys()).isBroken;
  }

  /** `work` gets the partitions' names, oldest first. */
  private locked(work: (manager: EntityManager, names: string[]) => Promise<void>): Promise<void> {
    return this.database.acrossWorkspaces(async (manager) => {
      await manager.query("SELECT pg_advisory_xact_lock(hashtext('toolgate.partitions'))");
      // While this waits for the table, every append waits behind it.
      await manager.query("SET LOCAL lock_timeout = '2s'");
      const partitions = await manager.query<{ name: string }[]>(
        `SELECT relname AS name FROM pg_inherits JOIN pg_class ON oid = inhrelid
         WHERE inhparent = 'audit.records'::regclass AND relname ~ '^records_\\d{4}_\\d{2}$' ORDER BY 1`,
      );
      await work(
        manager,
        partitions.map(({ name }) => name),
      );
    });
  }
}
