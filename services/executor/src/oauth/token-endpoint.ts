import { setTimeout as delay } from 'node:timers/promises';
import {
  type DpopSession,
  exchangeAuthorization,
  fetchToken,
  type OAuthClientProvider,
  OAuthError,
  type OAuthTokens,
  refreshAuthorization,
} from '@modelcontextprotocol/client';
import { z } from 'zod';
import { ToolgateError } from '#contracts/errors';
import { objectOf } from '#contracts/json';
import { maskSecrets } from '#upstream/credentials/masking';
import { quote } from '#upstream/egress/quote';
import { dpopSessionOf } from '#upstream/oauth/dpop';
import type { Grant, Issuance } from '#upstream/oauth/grant';
import { oauthFailure } from '#upstream/oauth/oauth-errors';
import { COMMON_WORDS, verdictOf, type Words } from './refusal-words.js';

const RETRY_PAUSES_MS = [200, 600, 1500];
const MAX_RETRY_AFTER_MS = 5000;
const MAX_EARLY_MS = 60_000;

const ADVICE = new Map([
  ['invalid_target', ' If it takes no "resource", set auth.sendResource to false.'],
  ['invalid_dpop_proof', ' If it wants DPoP, set auth.dpop to true.'],
]);

/** An odd optional field must not cost the new refresh token that came beside it. */
const oddMeansMissing = z.string().optional().catch(undefined);
const tolerantAnswerSchema = z.looseObject({
  token_type: z.string().catch('Bearer'),
  expires_in: z.coerce.number().optional().catch(undefined),
  scope: oddMeansMissing,
  refresh_token: oddMeansMissing,
  id_token: oddMeansMissing,
});

/** The authorization server has said that the grant or the client is no good. */
export class Refusal extends ToolgateError {
  constructor(
    readonly reason: string,
    words: string,
  ) {
    super('upstream_unauthorized', `Its authorization server refused${quote(words)}.`);
  }
}

function withQuirks(request: RequestInit, { hasPkce, isJson }: NonNullable<Issuance['quirks']>): RequestInit {
  const [fields, headers] = [new URLSearchParams(String(request.body)), new Headers(request.headers)];
  if (!hasPkce) fields.delete('code_verifier');
  if (isJson) headers.set('content-type', 'application/json');
  return { ...request, headers, body: isJson ? JSON.stringify(Object.fromEntries(fields)) : fields };
}

export type Tokens = Pick<
  Grant,
  'accessToken' | 'isBound' | 'refreshToken' | 'scope' | 'renewAt' | 'expiresAt'
>;

/** One client's dealings with the token endpoint of one authorization server. */
export class TokenEndpoint {
  private lastAnswer?: Response;
  private lastBody?: unknown;
  private session?: Promise<DpopSession>;

  constructor(
    private readonly issuance: Issuance,
    private readonly send: typeof fetch,
    private readonly words: Words = COMMON_WORDS,
  ) {}

  /** Repeated only for a DPoP nonce: a code that is redeemed twice may cost the tokens that it gave. */
  async exchange(answer: {
    authorizationCode: string;
    iss?: string;
    codeVerifier: string;
    redirectUri: string;
  }): Promise<Tokens> {
    const asking = exchangeAuthorization(this.issuance.server.issuer, {
      ...this.options,
      ...answer,
      dpop: await this.dpop(),
    });
    return this.tokensOf(asking, answer.authorizationCode);
  }

  refresh(refreshToken: string): Promise<Tokens> {
    return this.persistently(() => this.refreshOnce(refreshToken));
  }

  clientCredentials(): Promise<Tokens> {
    return this.grant({ grant_type: 'client_credentials' });
  }

  /** Any grant that can be repeated. `sent` is the token among its parameters, which errors must not show. */
  grant(parameters: Record<string, string>, sent?: string): Promise<Tokens> {
    const { server, client, scope } = this.issuance;
    const provider: Partial<OAuthClientProvider> = {
      clientMetadata: { redirect_uris: [] },
      clientInformation: () => client,
      dpop: () => this.dpop(),
      prepareTokenRequest: () => new URLSearchParams({ ...parameters, ...(scope && { scope }) }),
    };
    return this.persistently(() =>
      this.tokensOf(fetchToken(provider as OAuthClientProvider, server.issuer, this.options), sent),
    );
  }

  /** A forgotten client shows only in a person's browser, unless it is asked after with a request that must fail. */
  async knowsClient(): Promise<boolean> {
    const outcome = await this.refreshOnce('toolgate-checks-its-registration').catch(
      (error: unknown) => error,
    );
    return !(outcome instanceof Refusal && outcome.reason === 'invalid_client');
  }

  private get options(): Omit<Parameters<typeof refreshAuthorization>[1], 'refreshToken'> {
    const { server, client, resource, quirks } = this.issuance;
    const fetchFn: typeof fetch = async (url, request) => {
      this.lastAnswer = await this.send(url, quirks ? withQuirks(request!, quirks) : request);
      this.lastBody = await this.lastAnswer
        .clone()
        .json()
        .catch(() => undefined);
      return this.lastAnswer.ok ? Response.json(tolerantAnswerSchema.parse(this.lastBody)) : this.lastAnswer;
    };
    return { metadata: server, clientInformation: client, resource, fetchFn };
  }

  private async dpop(): Promise<DpopSession | undefined> {
    const { dpopKey } = this.issuance;
    return dpopKey && (this.session ??= dpopSessionOf(dpopKey));
  }

  private async refreshOnce(refreshToken: string): Promise<Tokens> {
    const { server, refreshScope: scope } = this.issuance;
    const asking = refreshAuthorization(server.issuer, {
      ...this.options,
      refreshToken,
      scope,
      dpop: await this.dpop(),
    });
    return this.tokensOf(asking, refreshToken);
  }

  private async persistently(ask: () => Promise<Tokens>): Promise<Tokens> {
    for (const pauseMs of RETRY_PAUSES_MS) {
      const startedAt = Date.now();
      try {
        return await ask();
      } catch (error) {
        const waitMs = Math.max(pauseMs, Number(this.lastAnswer?.headers.get('retry-after')) * 1000 || 0);
        // A caller is waiting, so only a quick failure is worth a repeat now. The next call tries again.
        const isSlow = Date.now() - startedAt + waitMs > MAX_RETRY_AFTER_MS;
        if ((error as ToolgateError).code !== 'upstream_oauth' || isSlow) throw error;
        await delay(waitMs);
      }
    }
    return ask();
  }

  private async tokensOf(asking: Promise<OAuthTokens>, sent?: string): Promise<Tokens> {
    const askedAt = Date.now();
    this.lastAnswer = this.lastBody = undefined;
    const tokens = await asking.catch((error: unknown) => Promise.reject(this.failureOf(error, sent)));
    const isBound = tokens.token_type.toLowerCase() === 'dpop' || undefined;
    if (!/^[!-~]+$/.test(tokens.access_token) || (isBound && !this.issuance.dpopKey))
      throw new ToolgateError('upstream_oauth', 'Its authorization server gave no bearer token.');
    const lifetimeMs = (tokens.expires_in ?? 0) * 1000;
    const expiresAt = lifetimeMs > 0 ? askedAt + lifetimeMs : undefined;
    const canRenew = tokens.refresh_token !== undefined || sent === undefined;
    return {
      accessToken: tokens.access_token,
      isBound,
      refreshToken: tokens.refresh_token,
      scope: tokens.scope ?? this.issuance.scope,
      expiresAt,
      renewAt: expiresAt && expiresAt - (canRenew ? Math.min(lifetimeMs / 10, MAX_EARLY_MS) : 0),
    };
  }

  private failureOf(error: unknown, sent?: string): ToolgateError {
    const what = 'Its authorization server gave no token';
    const status = this.lastAnswer?.status ?? 0;
    const secrets = [sent, this.issuance.client.client_secret].filter((secret) => secret !== undefined);
    const said = (code: string): string => {
      const { error_description: description } = objectOf(this.lastBody);
      return maskSecrets(
        typeof description === 'string' ? `${code}: ${description}` : code,
        secrets,
      ) as string;
    };
    const verdict = status < 500 && status !== 429 && verdictOf(this.lastBody, this.words, COMMON_WORDS);
    if (verdict) return new Refusal(verdict.reason, said(verdict.word));
    if (!(error instanceof OAuthError)) return oauthFailure(what, error);
    // The SDK reports an answer that is no OAuth error as server_error.
    const words = error.code === 'server_error' ? '' : said(error.code);
    const advice = ADVICE.get(error.code) ?? '';
    return new ToolgateError(
      'upstream_oauth',
      `${what}. It answered HTTP ${status}${quote(words)}.${advice}`,
    );
  }
}
