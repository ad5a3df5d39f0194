import { Controller } from '@nestjs/common';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { PackageService } from './package.service.js';
import { RunnerService } from './runner.service.js';

/** What runners tell and ask the registry. */
@Controller()
export class RunnerController {
  constructor(rpc: RpcServer, packages: PackageService, runners: RunnerService) {
    rpc.handle('registry.hostedInUse', (input) => runners.inUse(input));
    rpc.handle('registry.pinPackage', (input) => packages.pin(input));
  }
}
