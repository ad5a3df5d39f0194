import { Controller, type OnModuleInit } from '@nestjs/common';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { SigningKeys } from './signing-keys.js';

/** Gives the edges the public keys with which they verify access tokens. */
@Controller()
export class TokenKeyController implements OnModuleInit {
  constructor(
    private readonly keys: SigningKeys,
    private readonly rpc: RpcServer,
  ) {}

  onModuleInit(): void {
    this.rpc.handle('registry.tokenKeys', async ({ fresh }) => {
      if (fresh) await this.keys.reload().catch(() => undefined);
      return this.keys.publicKeys();
    });
  }
}
