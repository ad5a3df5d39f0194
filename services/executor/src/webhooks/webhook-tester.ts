import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Delivery } from '#contracts/decisions';
import { ToolgateError } from '#contracts/errors';
import type { Input } from '#contracts/rpc/operations';
import { StateFollower } from '#infrastructure/state/state-follower';
import { SingleFlight } from '#infrastructure/timing';
import { DeliveryRepository } from './delivery.repository.js';
import { WebhookSender } from './webhook-sender.js';

/** Sends a test event while an admin waits. It passes the queue by, and is not tried again. */
@Injectable()
export class WebhookTester {
  /** However often a receiver that hangs is tested, it holds one connection. */
  private readonly tests = new SingleFlight<Delivery>();

  constructor(
    private readonly state: StateFollower,
    private readonly sender: WebhookSender,
    private readonly deliveries: DeliveryRepository,
  ) {}

  async test({ workspace, webhookId }: Input<'executor.testWebhook'>): Promise<Delivery> {
    const webhook = (await this.state.current(workspace)).webhooks.get(webhookId);
    if (webhook?.workspace !== workspace)
      throw new ToolgateError('not_found', `There is no webhook ${webhookId}.`);
    return this.tests.run(webhookId, async () => {
      const eventId = randomUUID();
      const payload = JSON.stringify({ id: eventId, workspace, time: new Date() });
      const message = { workspace, webhookId, eventId, event: 'test', payload } as const;
      const { error } = await this.sender.send(message, webhook);
      return this.deliveries.addConcluded(message, error);
    });
  }
}
