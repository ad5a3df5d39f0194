import { Webhook } from 'standardwebhooks';

/** The headers of Standard Webhooks, by which a receiver knows that a body is Toolgate's, and recent. */
export function signatureHeaders(signingKey: string, id: string, body: string): Record<string, string> {
  const now = new Date();
  return {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': new Webhook(signingKey).sign(id, now, body),
  };
}
