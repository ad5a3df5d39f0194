import { Controller } from '@nestjs/common';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { MarkedCallers } from './marked-callers.js';

@Controller()
export class MarkController {
  constructor(rpc: RpcServer, callers: MarkedCallers) {
    rpc.handle('executor.listMarks', (input) => callers.list(input));
    rpc.handle('executor.clearMarks', (input) => callers.clear(input));
  }
}
