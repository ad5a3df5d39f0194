import type { AccountAuth } from '#admin/account.schema';
import { isOwnGrant } from '#auth/own-grant';
import { ToolgateError } from '#contracts/errors';
import { type Provider, readTenant } from '#contracts/provider';
import { originsOf } from '#contracts/providers/proxy';
import type { CredentialPlan, StoredCredential } from '../connections/credential-plan.js';

export interface AccountProvider {
  provider: Provider;
  /** It is the workspace's own. */
  isOwn: boolean;
  pendingChanges: number;
}

/** What to store for an account's auth. A blank secret keeps the stored one, if that is for the same client. */
export function planAccount(
  { provider, isOwn }: AccountProvider,
  tenant: string | null,
  auth: AccountAuth,
  stored?: StoredCredential,
): CredentialPlan {
  const origins = originsOf(provider, tenant);
  const base = {
    url: origins[0]!,
    urlSecretId: null,
    authHeaderNames: [],
    authSecretId: null,
    authGrant: null,
    oauth: null,
  };
  const types = [provider.oauth && 'oauth', provider.apiKey && 'api_key', 'composio', isOwn && 'none'].filter(
    Boolean,
  );
  if (!types.includes(auth.type))
    throw new ToolgateError('invalid_request', `auth.type: ${provider.name} takes ${types.join(' or ')}.`);

  if (auth.type === 'none') return { credential: { ...base, authType: 'none' } };
  if (auth.type === 'api_key') {
    const credential = { ...base, authType: 'headers' as const };
    if (isOwnGrant({ ...auth, type: 'headers' }, stored, auth.key ? 'auth.key' : false))
      return { credential: { ...credential, authGrant: 'per_person' } };
    if (auth.key) return { credential, authSecret: { origins, ...headerOfKey(provider, auth.key) } };
    if (stored?.authType !== 'headers' || stored.authGrant) throw required('key');
    return { credential: { ...credential, authSecretId: stored.authSecretId } };
  }

  const [clientId, clientSecret, more] =
    auth.type === 'oauth'
      ? [
          auth.clientId,
          auth.clientSecret,
          { scope: auth.scope === undefined ? stored?.oauth?.scope : (auth.scope ?? undefined) },
        ]
      : [auth.authConfigId, auth.apiKey, { broker: auth.type }];
  const oauth = {
    grant: auth.grant ?? stored?.oauth?.grant ?? 'shared',
    clientId,
    sendResource: false,
    broker: undefined,
    ...more,
  };
  const credential = { ...base, authType: 'oauth' as const, oauth };
  if (clientSecret) return { credential, authSecret: { clientSecret } };
  const isSameClient = stored?.oauth?.clientId === clientId && stored.oauth.broker === oauth.broker;
  if (!isSameClient) throw required(auth.type === 'oauth' ? 'clientSecret' : 'apiKey');
  return { credential: { ...credential, authSecretId: stored.authSecretId } };
}

export function tenantOf(provider: Provider, given?: string): string | null {
  const { tenant, fault } = readTenant(provider, given);
  if (fault !== undefined) throw new ToolgateError('invalid_request', `tenant: ${fault}.`);
  return tenant;
}

export function headerOfKey(
  { apiKey }: Provider,
  given: string,
): { key: string; headers: Record<string, string> } {
  const { header, format, basic } = apiKey!;
  const [before, after] = format.split('{key}') as [string, string];
  // People paste the scheme along with the key.
  const key =
    before && given.toLowerCase().startsWith(before.toLowerCase())
      ? given.slice(before.length).trim()
      : given;
  const value = before + key + after;
  return {
    key: basic ? key.slice(key.indexOf(':') + 1) || key : key,
    headers: { [header]: basic ? `Basic ${btoa(value)}` : value },
  };
}

function required(field: string): ToolgateError {
  return new ToolgateError('credential_required', `auth.${field}: a value is required.`);
}
