import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { AuditRecord } from '#contracts/audit';
import type { Erasure, KeptResult } from '#contracts/payloads';
import { Database } from '#infrastructure/postgres/database';
import { Settings } from '#infrastructure/settings';
import { repeat, type Repetition } from '#infrastructure/timing';
import { PayloadSealer } from '#infrastructure/vault/sealer';
import { erasedAmong, erasuresAmong, noteErasure } from './erasures.js';

const SWEEP_MS = 600_000;
const DELETED_AT_ONCE = 5000;

type RecordRef = Pick<AuditRecord, 'workspace' | 'id'>;
type Row = RecordRef & Pick<AuditRecord, 'person' | 'time'> & { sealed?: string; sealed_result?: string };

/** Keeps the arguments and results of calls beside the chain, which has only their digests: encrypted, and for a limited time. */
@Injectable()
export class PayloadRepository implements OnApplicationBootstrap, OnModuleDestroy {
  private sweeps?: Repetition;

  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly sealer: PayloadSealer,
  ) {}

  onApplicationBootstrap(): void {
    this.sweeps = repeat('drop old payloads', SWEEP_MS, () => this.dropOld());
  }

  async onModuleDestroy(): Promise<void> {
    await this.sweeps?.stop();
  }

  /** In the transaction that appends the records. */
  async keep(manager: EntityManager, records: AuditRecord[]): Promise<void> {
    for (const erasure of erasuresAmong(records)) await noteErasure(manager, erasure);
    const rows = this.rowsOf(records);
    const erased = await erasedAmong(manager, rows);
    if (rows.length === erased.size) return;
    await manager.query(
      `INSERT INTO audit.payloads SELECT * FROM json_populate_recordset(NULL::audit.payloads, $1) ON CONFLICT (id) DO UPDATE
       SET sealed = coalesce(payloads.sealed, excluded.sealed), sealed_result = coalesce(payloads.sealed_result, excluded.sealed_result)`,
      [JSON.stringify(rows.filter((row) => !erased.has(row)))],
    );
  }

  /** Undefined if the row has been changed or moved to another record, or the key has been deleted. */
  openArguments(record: RecordRef, sealed: string): string | undefined {
    return this.sealer.openText(purposeOf('arguments', record), sealed);
  }

  openResult(record: RecordRef, sealed: string): KeptResult | undefined {
    return this.sealer.open(purposeOf('result', record), sealed);
  }

  /** Resolves to how many it has deleted. */
  async erase({ workspace, person, until }: Erasure): Promise<number> {
    for (let count = 0; ;) {
      const [, deleted] = await this.database.inWorkspace(workspace, (manager) =>
        manager.query<[unknown, number]>(
          `DELETE FROM audit.payloads WHERE id IN (
             SELECT id FROM audit.payloads WHERE workspace = $1 AND person = $2 AND time <= $3 ORDER BY time LIMIT $4 FOR UPDATE)`,
          [workspace, person, until, DELETED_AT_ONCE],
        ),
      );
      if (deleted === 0) return count;
      count += deleted;
    }
  }

  /** A call's arguments come with its start and its result with its end, and the two share a row. */
  private rowsOf(records: AuditRecord[]): Row[] {
    const rows = new Map<string, Row>();
    for (const record of records) {
      const { id, workspace, arguments: text, result } = record;
      if (text === undefined && !result) continue;
      const { person, time } = result ?? record;
      const row: Row = rows.get(id) ?? { id, workspace, person, time };
      if (text !== undefined) row.sealed = this.sealer.sealText(purposeOf('arguments', record), text);
      if (result) row.sealed_result = this.sealer.seal(purposeOf('result', record), result.kept);
      rows.set(id, row);
    }
    return [...rows.values()];
  }

  private async dropOld(): Promise<void> {
    const { TOOLGATE_ARGUMENT_RETENTION_DAYS: ownDays, TOOLGATE_AUDIT_RETENTION_DAYS: logDays } =
      this.settings;
    const [, deleted] = await this.database.acrossWorkspaces((manager) =>
      manager.query<[unknown, number]>(
        `DELETE FROM audit.payloads WHERE id IN (
           SELECT id FROM audit.payloads WHERE time < now() - make_interval(days => $1) LIMIT $2 FOR UPDATE SKIP LOCKED)`,
        [Math.min(ownDays, logDays || ownDays), DELETED_AT_ONCE],
      ),
    );
    if (deleted === DELETED_AT_ONCE) this.sweeps?.hurry();
  }
}

function purposeOf(part: 'arguments' | 'result', { workspace, id }: RecordRef): string {
  return `${part} ${workspace} ${id}`;
}
