import { Injectable } from '@nestjs/common';
import { authSecretSchema, credentialPath, urlSecretSchema } from '#contracts/credentials';
import { ToolgateError } from '#contracts/errors';
import { objectOf } from '#contracts/json';
import type { Input } from '#contracts/rpc/operations';
import { SINK_TIMEOUT_SECONDS, type SinkAnswer } from '#contracts/sinks';
import type { Sink } from '#contracts/state';
import { asToolgateError } from '#infrastructure/log';
import { StateFollower } from '#infrastructure/state/state-follower';
import { unlessAborted } from '#infrastructure/timing';
import { Vault } from '#infrastructure/vault/vault';
import { discard, Egress, readBody, type Response } from '#upstream/egress/egress';

const TOO_LARGE = 413;
const MAX_ANSWER_BYTES = 64 * 1024;

/** Posts one batch, once, without reading it. */
@Injectable()
export class SinkPoster {
  constructor(
    private readonly state: StateFollower,
    private readonly vault: Vault,
    private readonly egress: Egress,
  ) {}

  async post({ workspace, id, body }: Input<'executor.postToSink'>): Promise<SinkAnswer> {
    const signal = AbortSignal.timeout(SINK_TIMEOUT_SECONDS * 1000);
    try {
      return await unlessAborted(signal, this.send(workspace, id, body, signal));
    } catch (error) {
      return {
        error: signal.aborted
          ? `It did not answer within ${SINK_TIMEOUT_SECONDS} s.`
          : asToolgateError(error).message,
      };
    }
  }

  private async send(workspace: string, id: string, body: Buffer, signal: AbortSignal): Promise<SinkAnswer> {
    const sink = (await this.state.current(workspace)).sinks.get(id);
    if (sink?.workspace !== workspace) throw new ToolgateError('not_found', `There is no sink ${id}.`);
    const { url, headers } = await this.destinationOf(sink);
    const beforeSend = (): void => {
      if (this.state.index.sinks.get(id)?.urlSecretId !== sink.urlSecretId)
        throw new ToolgateError('conflict', 'The sink was changed before the batch left.');
    };
    const response = await this.egress.send(url, { method: 'POST', headers, body, signal, beforeSend });
    if (response.statusCode >= 300) return refusalOf(response);
    if (sink.type === 'otlp') return { error: null, rejected: await countRejected(response) };
    discard(response);
    return { error: null };
  }

  private async destinationOf(sink: Sink): Promise<{ url: URL; headers: Record<string, string> }> {
    const read = (secretId: string): Promise<unknown> =>
      this.vault.read(credentialPath(sink.workspace, secretId));
    const url = new URL(urlSecretSchema.parse(await read(sink.urlSecretId)).url);
    const stored = sink.headersSecretId
      ? authSecretSchema.parse(await read(sink.headersSecretId))
      : undefined;
    if (stored && !stored.origins.includes(url.origin))
      throw new ToolgateError('credential_required', 'The stored headers are for another origin.');
    if (sink.type === 'http')
      return { url, headers: { 'content-type': 'application/x-ndjson', ...stored?.headers } };
    if (url.pathname === '/') url.pathname = '/v1/logs';
    return { url, headers: { ...stored?.headers, 'content-type': 'application/json' } };
  }
}

/** The receiver's own words are left out, since they may repeat a header or the URL. */
function refusalOf(response: Response): SinkAnswer {
  discard(response);
  const { statusCode, headers } = response;
  const wait = String(headers['retry-after']);
  const seconds = /^\d{1,9}$/.test(wait) ? Number(wait) : (Date.parse(wait) - Date.now()) / 1000;
  return {
    error: `It answered HTTP ${statusCode}.${statusCode < 400 ? ' Redirects are not followed; give the final URL.' : ''}`,
    isTooLarge: statusCode === TOO_LARGE,
    retryAfterSeconds: seconds > 0 ? seconds : undefined,
  };
}

/** Reads OTLP's partial success. Some receivers answer a full success with no body, or with one that is not JSON. */
async function countRejected(response: Response): Promise<number> {
  const tooLarge = (): ToolgateError =>
    new ToolgateError('upstream_too_large', 'Its answer is too large for OTLP.');
  const body = await readBody(response, MAX_ANSWER_BYTES, tooLarge);
  try {
    const { partialSuccess } = objectOf(JSON.parse(body.toString()));
    const count = Number(objectOf(partialSuccess).rejectedLogRecords);
    return count > 0 ? Math.ceil(count) : 0;
  } catch {
    return 0;
  }
}
