import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { type FindOptionsWhere, LessThanOrEqual } from 'typeorm';
import { Database } from '#infrastructure/postgres/database';
import { repeat, type Repetition } from '#infrastructure/timing';
import { ChangeLog } from '../changes/change-log.js';
import { RuleEntity } from '../tables/rule.entity.js';
import { deleteRule } from './rule.repository.js';

const isDue = (): FindOptionsWhere<RuleEntity> => ({ expiresAt: LessThanOrEqual(new Date().toISOString()) });

/** Removes rules that have expired, which records that and tells clients of their new lists. Executors pass over them by themselves. */
@Injectable()
export class RuleExpiry implements OnApplicationBootstrap, OnModuleDestroy {
  private sweeps?: Repetition;

  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
  ) {}

  onApplicationBootstrap(): void {
    this.sweeps = repeat('remove expired rules', 1000, () => this.sweep());
  }

  async onModuleDestroy(): Promise<void> {
    await this.sweeps?.stop();
  }

  private async sweep(): Promise<void> {
    const due = await this.database.acrossWorkspaces((manager) =>
      manager.find(RuleEntity, { where: isDue(), take: 100 }),
    );
    for (const { id, workspace } of due) {
      await this.changes.write({ workspace, name: 'toolgate' }, async (manager) => {
        const rule = await manager.findOneBy(RuleEntity, { id, ...isDue() });
        return rule ? deleteRule(manager, rule, 'rule.expired') : { unchanged: undefined };
      });
    }
  }
}
