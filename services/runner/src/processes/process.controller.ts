import { Controller, type OnModuleInit } from '@nestjs/common';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { Settings } from '#infrastructure/settings';
import { ReportService } from '../reports/report.service.js';
import { mountFolders } from '../sandbox/mounts.js';
import { SandboxService } from '../sandbox/sandbox.service.js';
import { ProcessService } from './process.service.js';

@Controller()
export class ProcessController implements OnModuleInit {
  constructor(
    private readonly settings: Settings,
    private readonly rpc: RpcServer,
    private readonly processes: ProcessService,
    private readonly reports: ReportService,
    private readonly sandboxes: SandboxService,
  ) {}

  onModuleInit(): void {
    const { rpc, processes, reports, sandboxes } = this;
    rpc.handleStream('runner.launch', (launch, stream) => processes.run(launch, stream));
    rpc.handle('runner.describe', async ({ workspace, mounts }) => {
      const problem = await sandboxes.problem();
      if (!problem) await sandboxes.check(workspace, mounts);
      return { problem, mountFolders: mountFolders(this.settings, workspace) };
    });
    rpc.handle('runner.report', ({ maxLines, ...server }) => reports.report(server, maxLines));
    rpc.handle('runner.forget', (server) => processes.forget(server));
    rpc.handle('runner.deleteHomes', ({ keptId, ...server }) => processes.deleteHomes(server, keptId));
  }
}
