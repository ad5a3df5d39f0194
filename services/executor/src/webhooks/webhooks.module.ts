import { Module } from '@nestjs/common';
import { UpstreamModule } from '#upstream/upstream.module';
import { DeliveryRepository } from './delivery.repository.js';
import { EventConsumer } from './event-consumer.js';
import { WebhookDispatcher } from './webhook-dispatcher.js';
import { WebhookSender } from './webhook-sender.js';
import { WebhookTester } from './webhook-tester.js';
import { WebhookController } from './webhook.controller.js';

/** Delivers events to the URLs that admins have registered. */
@Module({
  imports: [UpstreamModule],
  controllers: [WebhookController],
  providers: [DeliveryRepository, EventConsumer, WebhookDispatcher, WebhookSender, WebhookTester],
})
export class WebhooksModule {}
