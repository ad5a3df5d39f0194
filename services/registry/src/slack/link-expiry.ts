import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Database } from '#infrastructure/postgres/database';
import { repeat, type Repetition } from '#infrastructure/timing';
import { ChangeLog } from '../changes/change-log.js';
import { Cascade } from '../endings/cascade.js';

/** Ends the links that were made with a management key which has since expired. They stopped counting at that moment. */
@Injectable()
export class LinkExpiry implements OnApplicationBootstrap, OnModuleDestroy {
  private sweeps?: Repetition;

  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
  ) {}

  onApplicationBootstrap(): void {
    this.sweeps = repeat('end the Slack links of expired keys', 10_000, () => this.sweep());
  }

  async onModuleDestroy(): Promise<void> {
    await this.sweeps?.stop();
  }

  private async sweep(): Promise<void> {
    const due = await this.database.acrossWorkspaces((manager) =>
      manager.query<{ id: string; workspace: string }[]>(
        `SELECT link.id, link.workspace FROM registry.slack_links link
         JOIN registry.keys parent ON parent.id = link.parent_id WHERE parent.expires_at <= now()`,
      ),
    );
    for (const { id, workspace } of due) {
      await this.changes.write({ workspace, name: 'toolgate' }, async (manager) => {
        const [entry] = await new Cascade(manager).endSlackLinks(
          { id },
          'it came from a management key which expired',
        );
        return entry ? { ...entry, value: undefined, change: {} } : { unchanged: undefined };
      });
    }
  }
}
