import { Controller, type OnModuleInit } from '@nestjs/common';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { ActivityRepository } from '../activity/activity.repository.js';
import { ConsumerProgress } from '../chain/consumer-progress.js';
import { SearchRepository } from './search.repository.js';

@Controller()
export class SearchController implements OnModuleInit {
  constructor(
    private readonly rpc: RpcServer,
    private readonly progress: ConsumerProgress,
    private readonly repository: SearchRepository,
    private readonly activities: ActivityRepository,
  ) {}

  onModuleInit(): void {
    this.rpc.handle('audit.activity', async ({ workspace, range }) => {
      const incomplete = !(await this.progress.caughtUp(workspace));
      return { ...(await this.activities.read(workspace, range)), incomplete };
    });
    this.rpc.handle('audit.ruleMatches', ({ workspace, ids }) => this.activities.matches(workspace, ids));
    this.rpc.handle('audit.search', async (search) => {
      const incomplete = !search.filter.cursor && !(await this.progress.caughtUp(search.workspace));
      return { ...(await this.repository.search(search)), incomplete };
    });
  }
}
