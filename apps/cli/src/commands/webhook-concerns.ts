import type { PersonView } from '#admin/people.schema';
import type { WebhookView } from '#admin/webhook.schema';
import type { AdminApi } from '../api/admin-api.js';
import { shellWord } from '../terminal/output.js';
import type { Concern } from './concerns.js';

/** The webhooks that are failing. Only admins may list them. */
export async function concernsOfWebhooks(api: AdminApi, role: PersonView['role']): Promise<Concern[]> {
  const webhooks = role === 'admin' || role === 'auditor' ? await api.list<WebhookView>('/webhooks') : [];
  return webhooks
    .filter(({ status }) => status === 'failing')
    .map(({ name, lastError }) => ({
      label: name,
      problem: `The webhook is failing. ${lastError}`,
      remedy: `toolgate webhooks test ${shellWord(name)}`,
      isBroken: true,
    }));
}
