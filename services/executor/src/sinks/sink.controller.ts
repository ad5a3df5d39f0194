import { Controller } from '@nestjs/common';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { StateFollower } from '#infrastructure/state/state-follower';
import { SinkPoster } from './sink-poster.js';

@Controller()
export class SinkController {
  constructor(rpc: RpcServer, state: StateFollower, poster: SinkPoster) {
    rpc.handle('executor.listSinks', async () => {
      const { revision, sinks } = await state.current();
      return { revision, sinks: [...sinks.values()] };
    });
    rpc.handle('executor.postToSink', (batch) => poster.post(batch));
  }
}
