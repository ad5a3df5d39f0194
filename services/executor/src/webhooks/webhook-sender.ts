import { Injectable } from '@nestjs/common';
import { credentialPath, webhookSecretSchema } from '#contracts/credentials';
import type { Webhook } from '#contracts/state';
import { asToolgateError } from '#infrastructure/log';
import { Vault } from '#infrastructure/vault/vault';
import { discard, Egress } from '#upstream/egress/egress';
import { signatureHeaders } from '#upstream/egress/signature';
import type { DueDelivery } from './delivery.repository.js';
import { webhookBody } from './webhook-body.js';

const TIMEOUT_SECONDS = 15;
const GONE = 410;

type Message = Pick<DueDelivery, 'eventId' | 'event' | 'payload'>;

interface Attempt {
  /** Null if the receiver has taken it. */
  error: string | null;
  /** The receiver wants no further attempt. */
  isGone: boolean;
}

/** Signs an event and posts it, once. */
@Injectable()
export class WebhookSender {
  constructor(
    private readonly vault: Vault,
    private readonly egress: Egress,
  ) {}

  async send(message: Message, webhook: Webhook): Promise<Attempt> {
    const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
    try {
      const status = await this.post(message, webhook, signal);
      return { error: status < 300 ? null : `It answered HTTP ${status}.`, isGone: status === GONE };
    } catch (error) {
      return {
        error: signal.aborted
          ? `It did not answer within ${TIMEOUT_SECONDS} s.`
          : asToolgateError(error).message,
        isGone: false,
      };
    }
  }

  private async post(
    { eventId, event, payload }: Message,
    { workspace, secretId, format }: Webhook,
    signal: AbortSignal,
  ): Promise<number> {
    const { url, signingKey } = webhookSecretSchema.parse(
      await this.vault.read(credentialPath(workspace, secretId)),
    );
    const body = webhookBody(format, event, payload);
    const headers = { 'content-type': 'application/json', ...signatureHeaders(signingKey, eventId, body) };
    const response = await this.egress.request(new URL(url), { method: 'POST', headers, body, signal });
    discard(response);
    return response.statusCode;
  }
}
