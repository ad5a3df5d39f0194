import { Controller } from '@nestjs/common';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { PackageService } from './package.service.js';

/** What runners tell and ask the registry. */
@Controller()
export class RunnerController {
  constructor(rpc: RpcServer, packages: PackageService) {
    rpc.handle('registry.pinPackage', (input) => packages.pin(input));
  }
}
