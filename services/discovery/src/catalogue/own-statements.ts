import { Injectable } from '@nestjs/common';
import type { Connection } from '#contracts/state';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import type { Statements } from '#upstream/credentials/identity-assertion';

/** Discovery has no signing key. An executor signs for it, and only in Toolgate's own name. */
@Injectable()
export class OwnStatements implements Statements {
  constructor(private readonly rpc: RpcClient) {}

  async sign({ id: connectionId }: Connection, audience: string): Promise<string> {
    return (await this.rpc.call('executor.ownStatement', { connectionId, audience })).statement;
  }
}
