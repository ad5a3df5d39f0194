import type { Tokens } from './identity-provider-client.js';

const UNSTATED_LIFETIME_SECONDS = 300;

/** The tokens of a person's latest sign-in or recheck. The times are in milliseconds since 1970. */
export type SignOnTokens = Partial<Record<'access' | 'id', { token: string; expiresAt: number }>>;

export function signOnPurposeOf(userId: string): string {
  return `sso tokens ${userId}`;
}

export function signOnTokensOf(tokens: Tokens): SignOnTokens {
  const idExpiry = tokens.claims()?.exp;
  const now = Date.now() / 1000;
  const expiry = tokens.expires_in ? now + tokens.expires_in : (idExpiry ?? now + UNSTATED_LIFETIME_SECONDS);
  return {
    access: { token: tokens.access_token, expiresAt: expiry * 1000 },
    ...(tokens.id_token && { id: { token: tokens.id_token, expiresAt: idExpiry! * 1000 } }),
  };
}
