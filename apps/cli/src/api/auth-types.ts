import type { AccountAuth } from '#admin/account.schema';
import type { AuthInput } from '#auth/auth-modes';

/** The `auth` of a request about a server, for one of its types. */
export type ServerAuth<Type extends AuthInput['type']> = Extract<AuthInput, { type: Type }>;

type FieldOf<Type> = keyof Extract<AuthInput | AccountAuth, { type: Type }>;

/** For each type of `auth` that has one secret, the field that holds it. */
export const SECRET_FIELDS = {
  bearer: 'token',
  oauth: 'clientSecret',
  client_credentials: 'clientSecret',
  token_exchange: 'clientSecret',
  api_key: 'key',
  composio: 'apiKey',
} as const satisfies { [Type in (AuthInput | AccountAuth)['type']]?: FieldOf<Type> };
