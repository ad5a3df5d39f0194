import { z } from 'zod';
import { SHARED } from '#contracts/catalogue';
import type { AuthType, BaseConnection } from '#contracts/state';
import type { AuthMode } from './auth-mode.js';
import { authorizationCode } from './authorization-code.js';
import { bearer } from './bearer.js';
import { clientCredentials } from './client-credentials.js';
import { forwardUserToken } from './forward-user-token.js';
import { customHeaders } from './headers.js';
import { none } from './none.js';
import { tokenExchange } from './token-exchange.js';

/** The compiler demands a mode for every `AuthType`. */
const authModes = {
  oauth: authorizationCode,
  client_credentials: clientCredentials,
  none,
  forward_user_token: forwardUserToken,
  token_exchange: tokenExchange,
  bearer,
  headers: customHeaders,
} satisfies { [Type in AuthType]: { schema: z.ZodType<{ type: Type }> } };

type ModeSchema = (typeof authModes)[AuthType]['schema'];

export const authSchema = z.discriminatedUnion(
  'type',
  Object.values(authModes).map(({ schema }) => schema) as [ModeSchema, ...ModeSchema[]],
);
export type AuthInput = z.infer<typeof authSchema>;

export function authModeOf({ authType }: { authType: AuthType }): AuthMode {
  return authModes[authType] as AuthMode;
}

/** Whether the token that a platform sends for its person is used, as it is or in exchange for another. */
export function usesUserToken(connection: { authType: AuthType }): boolean {
  const { forwardsUserToken, exchangesUserToken } = authModeOf(connection);
  return Boolean(forwardsUserToken ?? exchangesUserToken);
}

/** Whether each person enters a token, headers or a hosted server's secrets for themselves. */
export function takesOwnCredential({ authGrant, program }: BaseConnection): boolean {
  return authGrant === 'per_person' || program?.ownSecrets !== undefined;
}

/** Whether each person reaches the server with a credential of their own, and so has their own catalogue. */
export function isPerPerson(connection: BaseConnection): boolean {
  return (
    usesUserToken(connection) || takesOwnCredential(connection) || connection.oauth?.grant === 'per_person'
  );
}

/** Whose catalogue and grant a call uses. Undefined if each person has their own, and there is no person. */
export function ownerOf(connection: BaseConnection, memberId?: string): string | undefined {
  return isPerPerson(connection) ? memberId : SHARED;
}

/** Whether people sign in to it for themselves, rather than a manager for everybody. */
export function isConnectedByPerson(connection: BaseConnection): boolean {
  if (takesOwnCredential(connection)) return true;
  return (
    authModeOf(connection).signIn === 'required' && (isPerPerson(connection) || connection.ownerId !== null)
  );
}
