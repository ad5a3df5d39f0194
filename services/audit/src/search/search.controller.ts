import { Controller, type OnModuleInit } from '@nestjs/common';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { ActivityRepository } from '../activity/activity.repository.js';
import { ConsumerProgress } from '../chain/consumer-progress.js';
import { MentionIndex } from '../mentions/mention-index.js';
import { mentionsWanted } from '../mentions/mentions.js';
import { SearchRepository } from './search.repository.js';

@Controller()
export class SearchController implements OnModuleInit {
  constructor(
    private readonly rpc: RpcServer,
    private readonly progress: ConsumerProgress,
    private readonly repository: SearchRepository,
    private readonly index: MentionIndex,
    private readonly activities: ActivityRepository,
  ) {}

  onModuleInit(): void {
    this.rpc.handle('audit.activity', async ({ workspace, range }) => {
      const incomplete = !(await this.progress.caughtUp(workspace));
      return { ...(await this.activities.read(workspace, range)), incomplete };
    });
    this.rpc.handle('audit.ruleMatches', ({ workspace, ids }) => this.activities.matches(workspace, ids));
    this.rpc.handle('audit.search', async ({ workspace, filter, personId }) => {
      const isStored = Boolean(filter.cursor) || (await this.progress.caughtUp(workspace));
      // A member is shown their calls alone.
      const mentions = personId ? [] : mentionsWanted(filter);
      const isIndexed =
        mentions.length === 0 || Boolean(filter.cursor) || (await this.index.catchUp(workspace));
      const page = await this.repository.search({ workspace, filter, personId, mentions });
      return { ...page, incomplete: !isStored || !isIndexed };
    });
  }
}
