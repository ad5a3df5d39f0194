import { promisify } from 'node:util';
import { Injectable } from '@nestjs/common';
import type { JSONWebKeySet } from 'jose';
import { allowInsecureRequests, customFetch, discovery } from 'openid-client';
import { buildConnector } from 'undici';
import { ToolgateError } from '#contracts/errors';
import type { Workload } from '#contracts/state';
import { mayFetchKeysFrom } from '#contracts/workload-tokens';
import { Settings } from '#infrastructure/settings';
import { unlessAborted } from '#infrastructure/timing';
import { Egress } from '#upstream/egress/egress';
import type { Dialler } from '#upstream/egress/guarded-connector';

const DEADLINE_MS = 5000;
const MAX_BYTES = 256 * 1024;

const unusable = (reason: string): ToolgateError => new ToolgateError('unauthenticated', reason);

/** Reads an issuer's discovery document and then its keys, through the egress guard. */
@Injectable()
export class KeyFetcher {
  constructor(private readonly settings: Settings) {}

  /** Each fetch has connections of its own, so that one identity's CA vouches for nothing else. */
  async fetch({ issuer, ca }: Pick<Workload, 'issuer' | 'ca'>): Promise<JSONWebKeySet> {
    const dial = ca ? (promisify(buildConnector({ ca, timeout: DEADLINE_MS })) as Dialler) : undefined;
    const egress = new Egress(this.settings, undefined, dial);
    const deadline = AbortSignal.timeout(DEADLINE_MS);
    try {
      return await unlessAborted(
        deadline,
        read(issuer, egress.fetcher({ isPersonal: false }, DEADLINE_MS, MAX_BYTES)),
      );
    } catch (error) {
      if (deadline.aborted) throw new ToolgateError('unavailable', 'It did not answer in time.');
      const known = [error, (error as Error).cause].find((each) => each instanceof ToolgateError);
      throw known ?? unusable('Its discovery document or its key set is malformed, or names another issuer.');
    } finally {
      await egress.onApplicationShutdown();
    }
  }
}

async function read(issuer: string, guarded: typeof fetch): Promise<JSONWebKeySet> {
  const get = async (url: string): Promise<Response> => {
    const response = await guarded(url, {
      headers: { accept: 'application/json, application/jwk-set+json' },
    });
    const { status } = response;
    if (status === 200) return response;
    const advice = status === 401 || status === 403 ? ' If it shows its keys only to some, give "jwks".' : '';
    const isPassing = status >= 500 || status === 429;
    throw new ToolgateError(
      isPassing ? 'unavailable' : 'unauthenticated',
      `It answered HTTP ${status}.${advice}`,
    );
  };
  // An issuer without TLS is on loopback, or it could not have been registered.
  const options = { [customFetch]: get, execute: [allowInsecureRequests] };
  const metadata = (
    await discovery(new URL(issuer), 'toolgate', undefined, undefined, options)
  ).serverMetadata();
  if (metadata.issuer !== issuer) throw unusable('Its discovery document spells the issuer differently.');
  const url = URL.parse(metadata.jwks_uri ?? '');
  if (!url || !mayFetchKeysFrom(url) || (url.protocol === 'http:' && !issuer.startsWith('http:')))
    throw unusable('Its discovery document has no https "jwks_uri".');
  return (await (await get(url.href)).json()) as JSONWebKeySet;
}
