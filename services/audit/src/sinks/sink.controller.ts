import { Controller, type OnModuleInit } from '@nestjs/common';
import type { Input, Output } from '#contracts/rpc/operations';
import type { SinkTest } from '#contracts/sinks';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { gauge } from '#infrastructure/telemetry/metrics';
import { SingleFlight } from '#infrastructure/timing';
import { ConsumerProgress } from '../chain/consumer-progress.js';
import { BacklogRepository, type Lag } from './backlog.repository.js';
import { SinkScheduler } from './sink-scheduler.js';
import { SinkSender } from './sink-sender.js';

/** Tells the admin API and the metrics how far the sinks have got. */
@Controller()
export class SinkController implements OnModuleInit {
  /** However often a receiver that hangs is tested, it holds one connection. */
  private readonly tests = new SingleFlight<SinkTest>();
  private readonly scrapes = new SingleFlight<Lag[]>();

  constructor(
    private readonly rpc: RpcServer,
    private readonly progress: ConsumerProgress,
    private readonly backlog: BacklogRepository,
    private readonly scheduler: SinkScheduler,
    private readonly sender: SinkSender,
  ) {}

  onModuleInit(): void {
    this.rpc.handle('audit.sinkProgress', (input) => this.progressOf(input));
    this.rpc.handle('audit.testSink', (sink) =>
      this.tests.run(sink.id, async () => {
        await Promise.all([this.progress.caughtUp(sink.workspace), this.scheduler.follow()]);
        return this.sender.test(sink);
      }),
    );

    const over = (combine: (sum: number, lag: Lag) => number) => async (): Promise<number> =>
      (await this.scrapes.run('', () => this.backlog.lags())).reduce(combine, 0);
    gauge(
      'toolgate_audit_sink_lag_records',
      over((most, { lagRecords }) => Math.max(most, lagRecords!)),
    );
    gauge(
      'toolgate_audit_sink_lag_seconds',
      over((most, { lagSeconds }) => Math.max(most, lagSeconds!)),
    );
    gauge(
      'toolgate_audit_sink_lost_records',
      over((sum, { lostRecords }) => sum + lostRecords!),
    );
    gauge(
      'toolgate_audit_failing_sinks',
      over((sum, { status }) => sum + Number(status === 'failing')),
    );
  }

  private async progressOf({
    workspace,
    ids,
  }: Input<'audit.sinkProgress'>): Promise<Output<'audit.sinkProgress'>> {
    // Otherwise a lag of 0 could leave out the call that was just made.
    await this.progress.caughtUp(workspace);
    let lags = await this.backlog.lags(workspace);
    if (ids.some((id) => !lags.some((lag) => lag.id === id))) {
      await this.scheduler.follow();
      lags = await this.backlog.lags(workspace);
    }
    return Object.fromEntries(
      lags.map(({ id, lastDeliveredAt, ...lag }) => [
        id,
        { ...lag, lastDeliveredAt: lastDeliveredAt?.toISOString() ?? null },
      ]),
    );
  }
}
