import { Controller, type OnModuleInit } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { ConsumerProgress } from '../chain/consumer-progress.js';
import { ErasureService } from '../payloads/erasure.service.js';
import { SearchRepository } from './search.repository.js';

@Controller()
export class PayloadController implements OnModuleInit {
  constructor(
    private readonly rpc: RpcServer,
    private readonly progress: ConsumerProgress,
    private readonly repository: SearchRepository,
    private readonly erasures: ErasureService,
  ) {}

  onModuleInit(): void {
    this.rpc.handle('audit.readPayload', async ({ workspace, id }) => {
      await this.progress.caughtUp(workspace);
      const found = await this.repository.findCall(workspace, id);
      if (!found) throw new ToolgateError('not_found', 'The audit log has no call with this id.');
      return found;
    });
    this.rpc.handle('audit.erasePayloads', (erasure) => this.erasures.erase(erasure));
  }
}
