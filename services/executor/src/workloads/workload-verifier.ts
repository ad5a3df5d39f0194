import { Injectable } from '@nestjs/common';
import { errors, type JSONWebKeySet, jwtVerify, type JWTVerifyGetKey } from 'jose';
import { LRUCache } from 'lru-cache';
import { INSTANCE_CHAIN } from '#contracts/audit';
import { ToolgateError } from '#contracts/errors';
import { digestJson } from '#contracts/json';
import type { Output } from '#contracts/rpc/operations';
import type { Key, Workload } from '#contracts/state';
import { foreignClaimsOf } from '#contracts/workload-tokens';
import { AuditTrail } from '#infrastructure/audit/audit-trail';
import { StateFollower } from '#infrastructure/state/state-follower';
import { CallerService } from '../callers/caller.service.js';
import { identityFor, nearestTo } from './identity-choice.js';
import { IssuerKeys } from './issuer-keys.js';
import { KeyFetcher } from './key-fetcher.js';

const ALGORITHMS = [
  ...['RS', 'PS', 'ES'].flatMap((family) => [256, 384, 512].map((bits) => family + bits)),
  ...['EdDSA', 'Ed25519'],
];
/** For `nbf` alone: a token is often used in the second in which another clock has issued it. */
const CLOCK_SKEW_SECONDS = 60;
const MAX_WAITING_PER_WORKSPACE = 256;
const PASSING = ['unavailable', 'upstream_unreachable', 'upstream_dns'];

/** A stranger is not told which part was wrong. */
const notAccepted = (): ToolgateError =>
  new ToolgateError(
    'unauthenticated',
    "The token is not accepted. Its issuer, subject and audience must be those of an agent's identity, and it must have an expiry and the issuer's signature.",
  );
const expired = (): ToolgateError => new ToolgateError('unauthenticated', 'The token has expired.');

/** Turns a workload's own token into the key that stands for it. Whatever is refused here is counted in the audit log. */
@Injectable()
export class WorkloadVerifier {
  private readonly issuers = new LRUCache<string, IssuerKeys>({ max: 10_000 });
  private readonly waiting = new Map<string, number>();

  constructor(
    private readonly state: StateFollower,
    private readonly callers: CallerService,
    private readonly audit: AuditTrail,
    private readonly fetcher: KeyFetcher,
  ) {}

  /** `workspace` is the one that the request names, if any. */
  async verify(token: string, workspace?: string): Promise<Output<'executor.verifyWorkload'>> {
    const index = await this.state.current();
    const claims = foreignClaimsOf(token) ?? {};
    const key = identityFor(index, claims, workspace);
    try {
      if (!key) throw notAccepted();
      return { keyHash: key.hash, expiresAt: await this.expiryOf(token, key) };
    } catch (error) {
      const { code } = error as ToolgateError;
      const whose = key ? { key, workspace } : nearestTo(index, claims, workspace);
      if (whose?.key) this.callers.countRefusal(whose.key.hash, code);
      else this.audit.count({ workspace: whose?.workspace ?? INSTANCE_CHAIN, code });
      throw error;
    }
  }

  private async expiryOf(token: string, { workspace, workload }: Key): Promise<number> {
    const issuer = this.keysOf(workload!);
    const known = issuer.atHand();
    const expiresAt = known && (await verified(token, known, workload!));
    if (expiresAt) return expiresAt;

    // The issuer may have a new key.
    await this.waitFor(issuer, workspace);
    const keys = issuer.atHand();
    if (!keys) throw withoutKeys(issuer.failure);
    const afterwards = keys !== known && (await verified(token, keys, workload!));
    if (!afterwards) throw notAccepted();
    return afterwards;
  }

  /** What one identity was given never verifies a token for an identity that was given something else. */
  private keysOf({ issuer, ca, jwks }: Workload): IssuerKeys {
    const source = digestJson([issuer, ca, jwks]);
    let keys = this.issuers.get(source);
    if (!keys) {
      keys = new IssuerKeys(() =>
        jwks ? Promise.resolve(JSON.parse(jwks) as JSONWebKeySet) : this.fetcher.fetch({ issuer, ca }),
      );
      this.issuers.set(source, keys);
    }
    return keys;
  }

  private async waitFor(issuer: IssuerKeys, workspace: string): Promise<void> {
    const others = this.waiting.get(workspace) ?? 0;
    if (others >= MAX_WAITING_PER_WORKSPACE)
      throw new ToolgateError(
        'unavailable',
        "Too many tokens wait for their issuer's keys. Try again shortly.",
      );
    this.waiting.set(workspace, others + 1);
    await issuer.refresh();
    this.waiting.set(workspace, this.waiting.get(workspace)! - 1);
  }
}

/** When the token expires, or undefined if none of these keys has signed it. Throws if other keys would not help. */
async function verified(
  token: string,
  keys: JWTVerifyGetKey,
  workload: Workload,
): Promise<number | undefined> {
  const { issuer, subject, audience } = workload;
  let expiresAt: number;
  try {
    const { payload } = await jwtVerify(token, keys, {
      ...{ issuer, subject, audience },
      algorithms: ALGORITHMS,
      requiredClaims: ['exp'],
      clockTolerance: CLOCK_SKEW_SECONDS,
    });
    expiresAt = Math.min(payload.exp! * 1000, Number.MAX_SAFE_INTEGER);
  } catch (error) {
    if (error instanceof errors.JWKSMultipleMatchingKeys) {
      // The token names no key, and the issuer is between two.
      for await (const key of error) {
        const found = await verified(token, () => key, workload);
        if (found) return found;
      }
      return undefined;
    }
    if (error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWSSignatureVerificationFailed)
      return undefined;
    throw error instanceof errors.JWTExpired ? expired() : notAccepted();
  }
  if (expiresAt <= Date.now()) throw expired();
  return expiresAt;
}

function withoutKeys(failure: unknown): ToolgateError {
  const known = failure instanceof ToolgateError ? failure : undefined;
  return new ToolgateError(
    PASSING.includes(known?.code ?? '') ? 'unavailable' : 'unauthenticated',
    `Toolgate could not get the keys of the token's issuer. ${known?.message ?? 'Its key set is malformed.'}`,
  );
}
