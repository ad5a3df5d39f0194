import { Injectable } from '@nestjs/common';
import { Bus } from '#infrastructure/nats/bus';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { Backends } from '../backends/backends.js';
import type { CallContext } from '../calls/call-context.js';
import type { Claim, DecidedCall, RoutedCall } from '../calls/call.js';
import type { Outcome } from '../calls/outcome.js';
import { RequestStates } from '../clients/request-states.js';
import { WaitingCalls } from '../clients/waiting-calls.js';
import { JoinableIndex } from '../stored/joinable-index.js';
import type { Stage } from './stage.js';

/** Finds the replica that must take the call. If it is this one, it settles whether the call runs directly or as a stored one. */
@Injectable()
export class RouteStage implements Stage<DecidedCall, RoutedCall> {
  constructor(
    private readonly bus: Bus,
    private readonly rpc: RpcClient,
    private readonly backends: Backends,
    private readonly requestStates: RequestStates,
    private readonly waiting: WaitingCalls,
    private readonly joinable: JoinableIndex,
  ) {}

  async run(decided: DecidedCall, context: CallContext): Promise<RoutedCall | Outcome> {
    const { parked, upstream, claim, receipt } = this.requestStates.open(
      decided,
      decided.params.requestState,
    );
    if (parked) {
      const { replica, id } = parked;
      if (replica !== this.bus.replica && (await this.rpc.succeeds('executor.ready', {}, replica)))
        return { outcome: 'moved', replica };
      this.waiting.resume(id, decided, context.handOver());
      return { outcome: 'joined' };
    }

    const moved = await this.backends.of(decided.connection).route?.(decided);
    if (moved) return moved;
    const params = { ...decided.params, requestState: upstream };
    const call = { ...decided, params, receipt, handling: this.handlingOf(decided, claim) };
    context.stopsIfLeft = call.handling.kind === 'direct';
    context.attend(call);
    if (call.handling.kind === 'stored') context.confirmTaken();
    return call;
  }

  private handlingOf(call: DecidedCall, earlier?: Claim): RoutedCall['handling'] {
    if (earlier) return { kind: 'continued', earlier };
    const isStored =
      call.decision.effect === 'review' || call.source.kind === 'stored' || this.joinable.has(call);
    return { kind: isStored ? 'stored' : 'direct' };
  }
}
