import { decodeJwt, type JWTPayload } from 'jose';
import { KEY_CLAIM } from './access-tokens.js';
import type { Workload } from './state.js';

export const MAX_TOKEN_LENGTH = 16_384;
/** Names the workspace that a workload's request is for. */
export const WORKSPACE_HEADER = 'x-toolgate-workspace';

const PAYLOAD = /\.(e[\w-]{20,})(?=\.)/g;

/** What a JWT that is not one of Toolgate's access tokens says of itself. Nothing is verified. */
export function foreignClaimsOf(token: string): JWTPayload | undefined {
  if (token.length > MAX_TOKEN_LENGTH || !token.includes('.')) return undefined;
  try {
    const claims = decodeJwt(token);
    return KEY_CLAIM in claims ? undefined : claims;
  } catch {
    return undefined;
  }
}

export function hasAudience({ aud }: JWTPayload, audience: string): boolean {
  return Array.isArray(aud) ? aud.includes(audience) : aud === audience;
}

export function isTokenOf(claims: JWTPayload, { issuer, subject, audience }: Workload): boolean {
  return claims.iss === issuer && claims.sub === subject && hasAudience(claims, audience);
}

/** Whether a text holds a token of this workload, present or past. One is found before its signature begins. */
export function holdsTokenOf(text: string, workload: Workload): boolean {
  return text.matchAll(PAYLOAD).some(([, payload]) => {
    if (!Buffer.from(payload!, 'base64url').includes('"aud"')) return false;
    const claims = foreignClaimsOf(`.${payload}.`);
    return claims !== undefined && isTokenOf(claims, workload);
  });
}

/** Whoever could change an issuer's keys on their way could call as its workloads. */
export function mayFetchKeysFrom({ protocol, hostname, username, password }: URL): boolean {
  const isLoopback = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
  return !username && !password && (protocol === 'https:' || (protocol === 'http:' && isLoopback));
}
