import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import type { HttpHeaders } from '#contracts/providers/proxy';
import { Settings } from '#infrastructure/settings';
import { type Credential, headersFor } from '#upstream/credentials/credential';
import { Egress } from '#upstream/egress/egress';
import type { Execution } from '../../calls/backend.js';
import type { HttpAnswer } from '../../calls/call.js';
import { HealthRecorder } from '../../health/health-recorder.js';
import { REFUSED_TOKEN, signOfStatus } from '../../health/symptoms.js';
import type { AccountCall } from './account-call.js';
import type { AccountRequest } from './account-request.js';
import { sendThroughComposio } from './composio-proxy.js';
import { HiddenFailures, type ReadAnswer } from './hidden-failures.js';

/** `scan` checks a body that is streamed, and so could not be checked before. */
export type OutgoingRequest = AccountRequest & Pick<Execution, 'beforeSend'> & { scan(chunk: Buffer): void };

/** Sends a request with the account's credential, directly or through Composio. */
@Injectable()
export class AccountSender {
  constructor(
    private readonly settings: Settings,
    private readonly egress: Egress,
    private readonly failures: HiddenFailures,
    private readonly health: HealthRecorder,
  ) {}

  /** A request whose token was refused did not run, so a renewed token may repeat it. */
  async send(
    call: AccountCall,
    http: OutgoingRequest,
    credential: Credential,
    signal: AbortSignal,
  ): Promise<ReadAnswer> {
    for (let isRetry = false; ; isRetry = true) {
      const answer = await this.failures.read(call, await this.sendOnce(http, credential, signal));
      const isRefused = answer.status === 401 || answer.refusesToken;
      const isRenewed =
        isRefused &&
        (await credential.onRefused?.(401, {}, isRetry).catch((error: unknown) => {
          if (answer.body instanceof Readable) answer.body.destroy();
          throw error;
        }));
      if (answer.refusesToken && !isRenewed) await this.failures.checkGrant(call, credential, isRetry);
      if (!isRenewed || isRetry) {
        this.health.noteCall(call, answer.refusesToken ? REFUSED_TOKEN : signOfStatus(answer.status));
        return answer;
      }
      if (!http.upload.whole)
        throw new ToolgateError(
          'unavailable',
          'Its token had to be renewed, and a streamed body cannot be sent again. Repeat the request.',
        );
    }
  }

  private async sendOnce(
    http: OutgoingRequest,
    credential: Credential,
    signal: AbortSignal,
  ): Promise<HttpAnswer> {
    if (credential.brokered) {
      await http.upload.gather(this.settings.TOOLGATE_MAX_REQUEST_BYTES);
      if (http.upload.whole) http.scan(http.upload.whole);
      return sendThroughComposio(http, credential, this.egress, this.settings, signal);
    }
    const { method, url, headers, upload, beforeSend } = http;
    const response = await this.egress.send(url, {
      method,
      headers: {
        ...headers,
        'accept-encoding': 'identity',
        ...(await headersFor(credential, { method, url })),
      },
      body: upload.whole ?? Readable.from(scanned(http), { objectMode: false }),
      signal,
      beforeSend,
      isPersonal: credential.isPersonal,
      certificate: credential.certificate,
    });
    // Whoever reads the body learns of its failure; one that nobody reads must not throw it.
    response.body.on('error', () => undefined);
    return { status: response.statusCode, headers: response.headers as HttpHeaders, body: response.body };
  }
}

async function* scanned({ upload, scan }: OutgoingRequest): AsyncGenerator<Buffer> {
  try {
    for await (const chunk of upload.stream()) {
      scan(chunk);
      yield chunk;
    }
  } catch (error) {
    // The provider has seen the beginning.
    throw error instanceof ToolgateError ? error.withRan('unknown') : error;
  }
}
