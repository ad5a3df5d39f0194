import { Controller, type OnModuleInit } from '@nestjs/common';
import { MessagePattern, Payload } from '@nestjs/microservices';
import {
  type CatalogueAnswer,
  type CatalogueDigests,
  catalogueReadSchema,
  type CircuitChanged,
  type ConnectionRef,
  SHARED,
} from '#contracts/catalogue';
import { type ReplyOf, type RequestOf, requests } from '#contracts/requests';
import { subjects } from '#contracts/subjects';
import { Bus } from '#platform/nats/bus';
import { Exchanges } from '#platform/nats/exchanges';
import { CatalogueRepository } from './catalogue.repository.js';
import { CatalogueService } from './catalogue.service.js';

@Controller()
export class CatalogueController implements OnModuleInit {
  constructor(
    private readonly bus: Bus,
    private readonly exchanges: Exchanges,
    private readonly catalogues: CatalogueService,
    private readonly repository: CatalogueRepository,
  ) {}

  onModuleInit(): void {
    // A catalogue can be larger than a NATS message, so it travels in an exchange.
    this.exchanges.serve<unknown, CatalogueAnswer>(subjects.catalogueRead, async (opening, exchange) => {
      const { head, body } = await this.catalogues.read(catalogueReadSchema.parse(opening.head));
      await exchange.end(head, body);
    });
    this.exchanges.serve<unknown, CatalogueDigests>(subjects.catalogueDigests, async (_opening, exchange) =>
      exchange.end({ type: 'digests', digests: await this.repository.sharedDigests() }),
    );
    this.exchanges.serve<ConnectionRef, { type: 'changes' }>(
      subjects.catalogueChanges,
      async ({ head }, exchange) => {
        await exchange.end({ type: 'changes' }, JSON.stringify(await this.catalogues.changes(head)));
      },
    );
    // Discovery then checks for itself, so that the report does not outlive the fault.
    const noteCircuit = ({ failure, ...ref }: CircuitChanged): Promise<void> =>
      this.repository.update({ ...ref, holder: SHARED }, () => ({
        circuitFailure: failure,
        refreshAt: new Date(Date.now() + (failure ? 5000 : 0)),
      }));
    this.bus.subscribe(subjects.circuitChanged, noteCircuit, 'discovery');
  }

  @MessagePattern(requests.discover)
  async discover(
    @Payload() ref: RequestOf<typeof requests.discover>,
  ): Promise<ReplyOf<typeof requests.discover>> {
    return { digest: await this.catalogues.discover(await this.catalogues.connection(ref), ref) };
  }

  @MessagePattern(requests.acceptChanges)
  async accept(
    @Payload() request: RequestOf<typeof requests.acceptChanges>,
  ): Promise<ReplyOf<typeof requests.acceptChanges>> {
    return { catalogues: await this.catalogues.accept(request, request.ids) };
  }

  @MessagePattern(requests.health)
  health(@Payload() request: RequestOf<typeof requests.health>): Promise<ReplyOf<typeof requests.health>> {
    return this.catalogues.health(request.workspace, request.connectionIds);
  }
}
