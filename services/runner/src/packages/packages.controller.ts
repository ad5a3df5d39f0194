import { Controller } from '@nestjs/common';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { PackageService } from './package.service.js';

@Controller()
export class PackagesController {
  constructor(rpc: RpcServer, packages: PackageService) {
    rpc.handle('runner.prepare', ({ server }) => packages.prepare(server));
    rpc.handle('runner.install', ({ server }) => packages.installBeside(server));
  }
}
