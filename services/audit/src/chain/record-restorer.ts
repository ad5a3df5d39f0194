import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import type { AuditRecord } from '#contracts/audit';
import { log } from '#infrastructure/log';
import { Database } from '#infrastructure/postgres/database';
import { repeat, type Repetition } from '#infrastructure/timing';
import { ChainRepository } from './chain.repository.js';
import { isValid, recordsIn } from './message-records.js';
import { RecentRecords } from './recent-records.js';

const TICK_MS = 1000;
const RECORDS_PER_APPEND = 500;

/** Stores the recent records again when another PostgreSQL answers, which may lack them. The chain drops those that it has. */
@Injectable()
export class RecordRestorer implements OnModuleInit, OnModuleDestroy {
  private server?: string;
  private ticks?: Repetition;

  constructor(
    private readonly database: Database,
    private readonly chains: ChainRepository,
    private readonly recent: RecentRecords,
  ) {}

  async onModuleInit(): Promise<void> {
    this.server = await this.identifyServer();
    this.ticks = repeat('look for a failover of PostgreSQL', TICK_MS, () => this.tick());
  }

  async onModuleDestroy(): Promise<void> {
    await this.ticks?.stop();
  }

  private async tick(): Promise<void> {
    if (this.recent.messages.size === 0) return;
    const server = await this.identifyServer();
    if (server !== this.server) {
      log.warn('PostgreSQL has restarted or failed over, so the recent audit records are stored again');
      await this.restore([...this.recent.messages.keys()]);
      this.server = server;
    }
    this.recent.dropOld();
  }

  private async restore(messages: Buffer[]): Promise<void> {
    const records: AuditRecord[] = [];
    for (const data of messages) {
      records.push(...recordsIn(data)!.filter(isValid));
      if (records.length < RECORDS_PER_APPEND && data !== messages.at(-1)) continue;
      for (const [workspace, own] of Map.groupBy(records.splice(0), (record) => record.workspace))
        await this.chains.append(workspace, own);
    }
  }

  /** Any role may ask this, of a managed server too, and no two servers give the same answer. */
  private async identifyServer(): Promise<string> {
    const [{ started }] = await this.database.acrossWorkspaces((manager) =>
      manager.query<[{ started: string }]>('SELECT pg_postmaster_start_time()::text AS started'),
    );
    return started;
  }
}
