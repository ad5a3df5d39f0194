import { Controller } from '@nestjs/common';
import { hasClientKey, publicJwkOf } from '#auth/client-key';
import { ToolgateError } from '#contracts/errors';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { StateFollower } from '#infrastructure/state/state-follower';

/** Answers from the state, so that anybody may ask as often as they like. */
@Controller()
export class ClientKeysController {
  constructor(rpc: RpcServer, state: StateFollower) {
    rpc.handle('executor.clientKeys', async ({ connectionId }) => {
      const connection = (await state.current()).connections.get(connectionId);
      if (!connection || !hasClientKey(connection))
        throw new ToolgateError('not_found', 'There is no such client.');
      return { keys: [publicJwkOf(connection.oauth!)] };
    });
  }
}
