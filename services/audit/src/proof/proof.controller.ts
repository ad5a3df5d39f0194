import { Controller, type OnModuleInit } from '@nestjs/common';
import type { Output } from '#contracts/rpc/operations';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { ConsumerProgress } from '../chain/consumer-progress.js';
import { ChainReader } from './chain-reader.js';
import { CheckpointService } from './checkpoint.service.js';
import { VerificationService } from './verification.service.js';

@Controller()
export class ProofController implements OnModuleInit {
  constructor(
    private readonly rpc: RpcServer,
    private readonly progress: ConsumerProgress,
    private readonly checkpoints: CheckpointService,
    private readonly verifications: VerificationService,
    private readonly reader: ChainReader,
  ) {}

  onModuleInit(): void {
    this.rpc.handle('audit.verification', async ({ workspace, start }) => {
      if (!start) return this.verifications.state(workspace);
      await this.progress.caughtUp(workspace);
      return this.verifications.start(workspace);
    });
    this.rpc.handle('audit.publicKeys', async () => ({ pem: await this.checkpoints.publicKeys() }));
    this.rpc.handle('audit.rotateKey', () => this.checkpoints.rotateKey());
    this.rpc.handle('audit.openChain', ({ workspace }) => this.openChain(workspace));
    this.rpc.handle('audit.readChain', (stretch) => this.reader.exportPage(stretch));
  }

  /** An export ends at a fresh checkpoint. Of a chain that is too broken to sign, it has all that there is. */
  private async openChain(workspace: string): Promise<Output<'audit.openChain'>> {
    const incomplete = !(await this.progress.caughtUp(workspace));
    const isSigned = await this.checkpoints.signHead(workspace);
    const bounds = await this.checkpoints.bounds(workspace);
    return { bounds, incomplete, through: isSigned ? (bounds.end?.sequence ?? 0) : Number.MAX_SAFE_INTEGER };
  }
}
