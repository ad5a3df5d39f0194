import type { WebhookView } from '#admin/webhook.schema';
import type { AdminApi } from '../api/admin-api.js';
import { unless } from '../terminal/cli-error.js';
import { shellWord } from '../terminal/output.js';
import type { Concern } from './concerns.js';

/** The webhooks that are failing. A power user, who may not list them, is told of none. */
export async function concernsOfWebhooks(api: AdminApi): Promise<Concern[]> {
  const webhooks = (await api.list<WebhookView>('/webhooks').catch(unless('notPermitted'))) ?? [];
  return webhooks
    .filter(({ status }) => status === 'failing')
    .map(({ name, lastError }) => ({
      label: name,
      problem: `The webhook is failing. ${lastError}`,
      remedy: `toolgate webhooks test ${shellWord(name)}`,
      isBroken: true,
    }));
}
