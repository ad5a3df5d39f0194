import { Controller } from '@nestjs/common';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { CallPayloads } from './call-payloads.js';

/** The audit service asks for this when it erases a person's payloads. */
@Controller()
export class ErasureController {
  constructor(rpc: RpcServer, payloads: CallPayloads) {
    rpc.handle('executor.erasePayloads', (erasure) => payloads.erase(erasure));
  }
}
