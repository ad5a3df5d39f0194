import { Controller } from '@nestjs/common';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { QuotaUseService } from './quota-use.service.js';

@Controller()
export class QuotaController {
  constructor(rpc: RpcServer, uses: QuotaUseService) {
    rpc.handle('executor.quotaUse', (input) => uses.use(input));
  }
}
