import { Controller, type OnModuleInit } from '@nestjs/common';
import { FEW_VALUES } from '#contracts/large-json/outline';
import { readJson } from '#contracts/large-json/read-json';
import type { RpcReply } from '#contracts/mcp/protocol';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { CallerService } from '../callers/caller.service.js';
import { Questions } from '../clients/questions.js';
import { ListingService } from '../listing/listing.service.js';
import { WatchService } from '../listing/watch.service.js';
import { WorkloadVerifier } from '../workloads/workload-verifier.js';

/** What an MCP client does besides calling: its handshake, its stream of changes, and its answers to questions. */
@Controller()
export class ClientController implements OnModuleInit {
  constructor(
    private readonly rpc: RpcServer,
    private readonly callers: CallerService,
    private readonly listing: ListingService,
    private readonly watches: WatchService,
    private readonly questions: Questions,
    private readonly workloads: WorkloadVerifier,
  ) {}

  onModuleInit(): void {
    const { rpc, callers } = this;
    rpc.handle('executor.identify', async (sender) => {
      const caller = await callers.identify(sender, sender.client);
      if (sender.isMetered) callers.admit(caller);
      return { callerId: caller.id };
    });
    rpc.handle('executor.checkKeys', async ({ keyHashes }) => ({
      verdicts: await Promise.all(keyHashes.map((keyHash) => callers.checkKey(keyHash))),
    }));
    rpc.handle('executor.verifyWorkload', ({ token, workspace }) => this.workloads.verify(token, workspace));
    rpc.handle('executor.countRefusal', async ({ keyHash, code }) => {
      callers.countRefusal((await callers.validKey(keyHash)).hash, code);
    });
    rpc.handle('executor.describe', async (sender) =>
      this.listing.describe(await callers.identifyAndAdmit(sender, sender.client), sender),
    );
    rpc.handleStream('executor.watch', async (sender, stream) => {
      const caller = await callers.identifyAndAdmit(sender, sender.client);
      // Without the person's token, which would otherwise stay in memory for as long as the stream.
      return this.watches.watch(caller.refreshed() ?? caller, sender.serverLabel, stream);
    });
    rpc.handle('executor.answer', async ({ questionId, body, ...sender }) => {
      await callers.identify(sender, sender.client);
      const reply = await readJson(body, { result: { '*': FEW_VALUES }, error: {} });
      this.questions.answer(sender.client.session?.id, questionId, reply as RpcReply);
    });
  }
}
