import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { Webhook } from '#contracts/state';
import { inBackground } from '#infrastructure/log';
import { Slots } from '#infrastructure/slots';
import { StateFollower } from '#infrastructure/state/state-follower';
import { repeat, type Repetition } from '#infrastructure/timing';
import { DeliveryRepository, type DueDelivery } from './delivery.repository.js';
import { WebhookSender } from './webhook-sender.js';

const PAUSE_SECONDS = [1, 5, 30, 300, 1800, 7200, 18_000, 36_000];
const PER_WEBHOOK = 16;

/** Sends each delivery at least once. A receiver that hangs keeps only its own deliveries waiting. */
@Injectable()
export class WebhookDispatcher implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly slots = new Slots({ first: 512, further: 256 });
  private sends?: Repetition;
  private sweeps?: Repetition;
  private hasBacklog = false;

  constructor(
    private readonly state: StateFollower,
    private readonly sender: WebhookSender,
    private readonly deliveries: DeliveryRepository,
  ) {}

  onApplicationBootstrap(): void {
    this.sends = repeat('deliver webhooks', 1000, () => this.sendDue());
    this.sweeps = repeat('forget old deliveries', 3600_000, () => this.forgetOld());
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all([this.sends?.stop(), this.sweeps?.stop()]);
  }

  hurry(): void {
    this.sends?.hurry();
  }

  private async sendDue(): Promise<void> {
    const { webhooks, unreadable } = await this.state.current();
    // A webhook that this replica cannot read would look as if it had been removed. A newer replica sends meanwhile.
    if (unreadable.size > 0) return;
    const queues = await this.deliveries.queues(PER_WEBHOOK + 1);
    const demands = queues.map((queue) => ({ ...queue, holders: [queue.workspace, queue.webhookId] }));
    const dealt = this.slots.deal(demands, ({ webhookId, holders }) =>
      this.slots.heldBy(webhookId) < PER_WEBHOOK ? this.slots.tryTake(holders) : undefined,
    );
    this.hasBacklog = demands.some((demand) => demand.count > (dealt.get(demand)?.length ?? 0));
    if (dealt.size === 0) return;
    const wanted = [...dealt].map(([queue, { length }]) => ({ ...queue, count: length }));
    const slotsOf = new Map([...dealt].map(([{ webhookId }, slots]) => [webhookId, slots]));
    try {
      for (const delivery of await this.deliveries.claim(wanted)) {
        const release = slotsOf.get(delivery.webhookId)!.pop()!;
        const attempt = this.attempt(delivery, webhooks.get(delivery.webhookId)).finally(() => {
          release();
          if (this.hasBacklog) this.hurry();
        });
        inBackground('note a webhook delivery', attempt);
      }
    } finally {
      // Another executor was quicker to take the deliveries that these were for.
      for (const unused of slotsOf.values()) for (const release of unused) release();
    }
  }

  private async attempt(delivery: DueDelivery, webhook?: Webhook): Promise<void> {
    if (!webhook) return this.deliveries.conclude(delivery, 'failed', 'The webhook has been removed.');
    const { error, isGone } = await this.sender.send(delivery, webhook);
    if (!error) return this.deliveries.conclude(delivery, 'delivered', null);
    const pause = isGone ? undefined : PAUSE_SECONDS[delivery.attempts - 1];
    return this.deliveries.conclude(delivery, pause ? 'pending' : 'failed', error, pause);
  }

  private async forgetOld(): Promise<void> {
    const { webhooks, unreadable } = await this.state.current();
    if (unreadable.size === 0) await this.deliveries.forgetOld([...webhooks.values()].map(({ id }) => id));
  }
}
