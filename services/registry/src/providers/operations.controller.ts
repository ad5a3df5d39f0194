import { Controller, type OnModuleInit } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { Pace } from '#contracts/large-json/pace';
import { Database } from '#infrastructure/postgres/database';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { OperationEntity } from '../tables/operation.entity.js';
import { ProviderEntity } from '../tables/provider.entity.js';

/** Gives an executor the operations of a workspace's own provider. */
@Controller()
export class OperationsController implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly rpc: RpcServer,
  ) {}

  onModuleInit(): void {
    this.rpc.handle('registry.operations', async ({ workspace, providerId, digest }) => {
      const rows = await this.database.inWorkspace(workspace, async (manager) => {
        const found = await manager.findBy(OperationEntity, { providerId });
        // Checked afterwards, so that a write in between is noticed.
        if (await manager.existsBy(ProviderEntity, { id: providerId, operationsDigest: digest }))
          return found;
        throw new ToolgateError('conflict', 'The provider has just changed. Try again.');
      });
      const members = await new Pace().map(rows, ({ endpoint, json }) =>
        Buffer.from(`,${JSON.stringify(endpoint)}:${json}`),
      );
      const body = Buffer.concat([...members, Buffer.from('}')]);
      // A digest stands for at least one operation, so there is a first comma.
      body.write('{');
      return { body };
    });
  }
}
