import { DPOP_SUPPORTED_ALGS, DpopSession, generateDpopKeyPair } from '@modelcontextprotocol/client';
import { calculateJwkThumbprint, type CryptoKey, exportJWK, importJWK } from 'jose';
import type { DpopKey, Issuance } from './grant.js';

export async function newDpopKey(server: Issuance['server']): Promise<DpopKey> {
  const offered = server.dpop_signing_alg_values_supported;
  const alg = DPOP_SUPPORTED_ALGS.find((each) => offered?.includes(each)) ?? 'ES256';
  const { publicJwk, privateKey } = await generateDpopKeyPair({ alg, extractable: true });
  return { alg, publicJwk, privateJwk: await exportJWK(privateKey) };
}

/** It makes proofs, and keeps the latest nonce of each origin. */
export async function dpopSessionOf({ alg, publicJwk, privateJwk }: DpopKey): Promise<DpopSession> {
  const [privateKey, publicKey, thumbprint] = await Promise.all([
    importJWK(privateJwk, alg) as Promise<CryptoKey>,
    importJWK(publicJwk, alg) as Promise<CryptoKey>,
    calculateJwkThumbprint(publicJwk),
  ]);
  return DpopSession.create({ keyPair: { alg, publicJwk, privateKey, publicKey, thumbprint } });
}
