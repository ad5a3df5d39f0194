import { type DpopSession, isDpopNonceChallenge } from '@modelcontextprotocol/client';
import { LRUCache } from 'lru-cache';
import { dpopSessionOf } from '../oauth/dpop.js';
import type { DpopKey, Token } from '../oauth/grant.js';
import type { Credential, Signer } from './credential.js';

const NONCE = /^[\x21\x23-\x5b\x5d-\x7e]{1,2048}$/;

/** What a replica keeps of a grant between calls. One that lacks the nonce is told it, at the cost of one request. */
interface Known {
  session: Promise<DpopSession>;
  nonce?: string;
}

/** Proves to an upstream, with each request, that the token's key is held. */
export class DpopProver {
  private readonly known = new LRUCache<string, Known>({ max: 10_000, ttl: 10 * 60_000, ttlAutopurge: true });

  /** `current` gives the token, which may be renewed while the credential is in use. */
  addTo(credential: Credential, current: () => Token): Credential {
    if (!current().dpopKey) return credential;
    // Another call may learn a later nonce meanwhile, and a repeat must bring the one that it was asked for.
    let demanded: string | undefined;
    const sign: Signer = async ({ method, url }): ReturnType<Signer> => {
      const { dpopKey, isBound, accessToken } = current();
      if (!dpopKey || !isBound) return {};
      const { session, nonce } = this.knownOf(dpopKey);
      const request = { htm: method, htu: url, accessToken, nonce: demanded ?? nonce };
      return { dpop: await (await session).buildProof(request) };
    };
    return {
      ...credential,
      signers: [...(credential.signers ?? []), sign],
      takeNonce: ({ statusCode: status, headers }) => {
        const { 'dpop-nonce': nonce, 'www-authenticate': challenge } = headers;
        const { dpopKey } = current();
        demanded = undefined;
        if (!dpopKey || typeof nonce !== 'string' || !NONCE.test(nonce)) return false;
        this.knownOf(dpopKey).nonce = nonce;
        const isDemand =
          status === 401 &&
          isDpopNonceChallenge(
            new Response(null, { status, headers: { 'www-authenticate': String(challenge) } }),
          );
        if (isDemand) demanded = nonce;
        return isDemand;
      },
    };
  }

  private knownOf(key: DpopKey): Known {
    const name = JSON.stringify(key.publicJwk);
    const known = this.known.get(name);
    if (known) return known;
    const fresh = { session: dpopSessionOf(key) };
    this.known.set(name, fresh);
    return fresh;
  }
}
