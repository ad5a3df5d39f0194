import { Controller } from '@nestjs/common';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { StorageService } from './storage.service.js';
import { RunnerService } from './runner.service.js';

/** What runners tell and ask the registry. */
@Controller()
export class RunnerController {
  constructor(rpc: RpcServer, storage: StorageService, runners: RunnerService) {
    rpc.handle('registry.hostedInUse', (input) => runners.inUse(input));
    rpc.handle('registry.pinPackage', (input) => storage.pin(input));
  }
}
