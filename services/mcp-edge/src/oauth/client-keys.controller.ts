import { Controller, Get, Header, Param } from '@nestjs/common';
import { z } from 'zod';
import { clientJwksPath } from '#contracts/client-keys';
import { ToolgateError } from '#contracts/errors';
import { RpcClient } from '#infrastructure/rpc/rpc-client';

/** The public key of a connection's OAuth client, which its authorization server fetches. */
@Controller()
export class ClientKeysController {
  constructor(private readonly rpc: RpcClient) {}

  @Get(clientJwksPath(':id'))
  @Header('cache-control', 'no-cache')
  keys(@Param('id') connectionId: string): Promise<object> {
    if (!z.uuid().safeParse(connectionId).success)
      throw new ToolgateError('not_found', 'There is no such client.');
    return this.rpc.call('executor.clientKeys', { connectionId });
  }
}
