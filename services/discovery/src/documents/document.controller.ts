import { Controller, type OnModuleInit } from '@nestjs/common';
import { FairLimiter } from '#infrastructure/fair-limiter';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { Egress } from '#upstream/egress/egress';
import { fetchDocument } from './document-fetcher.js';

/** Fetches API descriptions for the registry, which a deployment's network policy keeps from upstreams. */
@Controller()
export class DocumentController implements OnModuleInit {
  /** Each is held whole, so few are fetched at once. */
  private readonly turns = new FairLimiter([8, 4]);

  constructor(
    private readonly egress: Egress,
    private readonly rpc: RpcServer,
  ) {}

  onModuleInit(): void {
    this.rpc.handle('discovery.fetchDocument', ({ workspace, url, maxBytes }) =>
      this.turns.run([workspace, ''], () => fetchDocument(this.egress, url, maxBytes)),
    );
  }
}
