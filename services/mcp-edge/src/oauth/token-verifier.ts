import { setTimeout as delay } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { createLocalJWKSet, errors, type JSONWebKeySet, jwtVerify, type JWTVerifyGetKey } from 'jose';
import { KEY_CLAIM, type McpResource, TOKEN_ALGORITHM } from '#contracts/access-tokens';
import { ToolgateError } from '#contracts/errors';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { oauthUrlOf, Settings } from '#infrastructure/settings';
import { repeat, type Repetition, SingleFlight } from '#infrastructure/timing';

/** A key that has been dropped after a leak is accepted for no longer than this. */
const RELOAD_MS = 1000;
/** Tokens that name unknown keys make the registry read Vault at most this often. */
const LOOK_UP_MS = 500;

/** Checks access tokens against the registry's public keys, which it keeps through an outage of the registry. */
@Injectable()
export class TokenVerifier implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly loads = new SingleFlight<JWTVerifyGetKey>();
  private keys?: JWTVerifyGetKey;
  private lookedUpAt = 0;
  private reloads?: Repetition;

  constructor(
    private readonly settings: Settings,
    private readonly rpc: RpcClient,
  ) {}

  onApplicationBootstrap(): void {
    // The registry may start later than this edge. If the keys are still missing when needed, that request says so.
    this.reloads = repeat('load the token keys', RELOAD_MS, () => this.load().catch(() => undefined));
  }

  onModuleDestroy(): void {
    void this.reloads?.stop();
  }

  /** The hash of the key that the token stands for. Whether that key has been revoked is for an executor to say. */
  async keyHashOf(token: string, resource: McpResource | undefined): Promise<string> {
    if (!resource) throw invalidToken();
    try {
      const keyFor: JWTVerifyGetKey = (...parts) => this.keyFor(...parts);
      const { payload } = await jwtVerify<{ [KEY_CLAIM]: string }>(token, keyFor, {
        algorithms: [TOKEN_ALGORITHM],
        typ: 'at+jwt',
        issuer: oauthUrlOf(this.settings),
        audience: resource.url,
        requiredClaims: ['exp', KEY_CLAIM],
      });
      return payload[KEY_CLAIM];
    } catch (error) {
      throw error instanceof errors.JOSEError ? invalidToken() : error;
    }
  }

  /** The key that follows a leak is not published ahead, and a client whose new token is refused gives up. */
  private async keyFor(...parts: Parameters<JWTVerifyGetKey>): Promise<Awaited<ReturnType<JWTVerifyGetKey>>> {
    const keys = this.keys ?? (await this.load());
    try {
      return await keys(...parts);
    } catch (error) {
      if (!(error instanceof errors.JWKSNoMatchingKey) || parts[0].typ !== 'at+jwt') throw error;
      return (await this.lookUp().catch(() => keys))(...parts);
    }
  }

  private lookUp(): Promise<JWTVerifyGetKey> {
    return this.loads.run('fresh', async () => {
      await delay(Math.max(0, this.lookedUpAt + LOOK_UP_MS - Date.now()));
      this.lookedUpAt = Date.now();
      return this.take(await this.rpc.call('registry.tokenKeys', { fresh: true }));
    });
  }

  private load(): Promise<JWTVerifyGetKey> {
    return this.loads.run('', async () => this.take(await this.rpc.call('registry.tokenKeys', {})));
  }

  private take(keySet: JSONWebKeySet): JWTVerifyGetKey {
    return (this.keys = createLocalJWKSet(keySet));
  }
}

function invalidToken(): ToolgateError {
  return new ToolgateError(
    'unauthenticated',
    'The access token is not valid, has expired, or is for another endpoint.',
  );
}
