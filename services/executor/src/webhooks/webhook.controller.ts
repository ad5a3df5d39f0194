import { Controller } from '@nestjs/common';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { DeliveryRepository } from './delivery.repository.js';
import { WebhookTester } from './webhook-tester.js';

/** The registry fronts this in the admin API. */
@Controller()
export class WebhookController {
  constructor(rpc: RpcServer, deliveries: DeliveryRepository, tester: WebhookTester) {
    rpc.handle('executor.listDeliveries', (input) => deliveries.list(input));
    rpc.handle('executor.listLatestAttempts', async (input) => ({
      attempts: await deliveries.latestAttempts(input),
    }));
    rpc.handle('executor.testWebhook', (input) => tester.test(input));
  }
}
