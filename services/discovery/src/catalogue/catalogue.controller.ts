import { setMaxListeners } from 'node:events';
import { Controller, type OnModuleInit } from '@nestjs/common';
import { type CatalogueRef, type CircuitChanged, SHARED } from '#contracts/catalogue';
import { ToolgateError } from '#contracts/errors';
import { subjects } from '#contracts/subjects';
import { Drain } from '#infrastructure/drain';
import { Bus } from '#infrastructure/nats/bus';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { unlessAborted } from '#infrastructure/timing';
import { workOrigin } from '#infrastructure/work-origin';
import { CatalogueRepository } from './catalogue.repository.js';
import { CatalogueService } from './catalogue.service.js';

/** How long a stopping replica goes on waiting for a server. Another replica can read that server just as well. */
const STOP_PATIENCE_MS = 1000;
const STOPPING = new ToolgateError(
  'unavailable',
  "Toolgate's discovery service is stopping. Try again shortly.",
);

@Controller()
export class CatalogueController implements OnModuleInit {
  constructor(
    private readonly bus: Bus,
    private readonly rpc: RpcServer,
    private readonly drain: Drain,
    private readonly catalogues: CatalogueService,
    private readonly repository: CatalogueRepository,
  ) {}

  onModuleInit(): void {
    const { rpc, catalogues, repository } = this;
    const stopping = new AbortController();
    setMaxListeners(0, stopping.signal);
    this.drain.onStart(() => setTimeout(() => stopping.abort(STOPPING), STOP_PATIENCE_MS));

    rpc.handle('discovery.readCatalogue', (request) =>
      unlessAborted(
        stopping.signal,
        inTurnOf(request, () => catalogues.read(request)),
      ),
    );
    rpc.handle('discovery.listDigests', () => repository.sharedDigests());
    rpc.handle('discovery.listChanges', ({ maxBytes, ...ref }) => catalogues.changes(ref, maxBytes));
    rpc.handle('discovery.acceptChanges', ({ ids, ...ref }) => catalogues.accept(ref, ids));
    rpc.handle('discovery.discover', async (ref) => {
      const connection = await catalogues.connection(ref);
      await unlessAborted(
        stopping.signal,
        inTurnOf(ref, () => catalogues.discover(connection, ref)),
      );
    });
    rpc.handle('discovery.health', ({ workspace, connectionIds }) =>
      catalogues.health(workspace, connectionIds),
    );
    // Discovery then checks for itself, so that the report does not outlive the fault.
    const noteCircuit = async ({ failure, ...ref }: CircuitChanged): Promise<void> => {
      await repository.update({ ...ref, owner: SHARED }, () => ({
        circuitFailure: failure,
        refreshAt: new Date(Date.now() + (failure ? 5000 : 0)),
      }));
      catalogues.announceHealth(ref);
    };
    this.bus.subscribe(subjects.circuitChanged, noteCircuit, 'discovery');
  }
}

function inTurnOf<Value>({ workspace, connectionId }: CatalogueRef, work: () => Value): Value {
  return workOrigin.run({ workspace, caller: connectionId }, work);
}
