import { Controller } from '@nestjs/common';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { HealthRepository } from './health.repository.js';
import { SetupChecker } from './setup-checker.js';

/** The registry fronts this in the admin API. */
@Controller()
export class SlackController {
  constructor(rpc: RpcServer, checker: SetupChecker, health: HealthRepository) {
    rpc.handle('executor.checkSlack', (input) => checker.check(input));
    rpc.handle('executor.slackHealth', (input) => health.read(input));
  }
}
