import type { Connection, GrantKind } from './api-types.js';

/** Whose sign-in or token it uses, if it is connected by one. A hosted server says so for each secret. */
export function grantKindOf(connection: Connection): GrantKind | undefined {
  const variables = 'env' in connection ? Object.values(connection.env) : [];
  const hasOwnSecret = variables.some((each) => typeof each !== 'string' && each.grant === 'per_person');
  return hasOwnSecret ? 'per_person' : connection.auth.grant;
}
