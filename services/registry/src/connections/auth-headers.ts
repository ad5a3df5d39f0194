import type { StoredCredential } from './credential-plan.js';

// A header in a server's auth can name a backend, as a plain header can.

type AuthHeaders = Pick<StoredCredential, 'authGrant' | 'authHeaderNames'>;

export function letsPeopleNameHeaders({ authGrant, authHeaderNames }: AuthHeaders): boolean {
  return Boolean(authGrant) && authHeaderNames.length === 0;
}

export function addsAuthHeader(before: AuthHeaders, after: AuthHeaders): boolean {
  if (letsPeopleNameHeaders(after)) return !letsPeopleNameHeaders(before);
  return after.authHeaderNames.some(
    (name) => name !== 'authorization' && !before.authHeaderNames.includes(name),
  );
}
