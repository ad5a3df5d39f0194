import type { Account, GrantKind, Provider } from '../../api/api-types.js';
import type { Body } from '../../api/route-types.js';
import type { Term } from '../../components/terms.js';
import {
  certificateOf,
  type CertificateValues,
  KEPT_CERTIFICATE,
} from '../connections/certificate-values.js';
import {
  type ConnectionSettings,
  connectionSettingsOf,
  type ConnectionValues,
  connectionValuesOf,
} from '../connections/connection-values.js';

type Auth = Body<'POST /accounts'>['auth'];

export const ACCOUNT_AUTH_TYPES: Record<Auth['type'], Term> = {
  oauth: { label: 'OAuth', description: 'With an app that you register at the provider.' },
  api_key: { label: 'API key' },
  composio: { label: 'Composio', description: 'Needs no OAuth app of your own.' },
  none: { label: 'None', description: 'Requests are sent without a credential.' },
};

export interface AccountValues
  extends
    CertificateValues,
    ConnectionValues,
    Record<'tenant' | 'clientId' | 'clientSecret' | 'scope' | 'key' | 'authConfigId' | 'apiKey', string> {
  authType: Auth['type'];
  grant: GrantKind;
}

export function accountValuesOf(provider: Provider, account?: Account): AccountValues {
  const auth = account?.auth;
  return {
    ...connectionValuesOf(account),
    ...KEPT_CERTIFICATE,
    name: account?.name ?? provider.name,
    tenant: account?.tenant ?? '',
    authType: auth?.type ?? provider.authTypes[0] ?? 'none',
    grant: auth?.grant ?? 'shared',
    clientId: auth?.clientId ?? '',
    scope: auth?.scope ?? '',
    authConfigId: auth?.authConfigId ?? '',
    clientSecret: '',
    key: '',
    apiKey: '',
  };
}

export function accountSettingsOf(
  values: AccountValues,
): ConnectionSettings & Pick<Body<'POST /accounts'>, 'auth' | 'clientCertificate'> {
  const { grant, clientId, clientSecret, scope, key, authConfigId, apiKey } = values;
  const auths: Record<Auth['type'], Auth> = {
    oauth: { type: 'oauth', grant, clientId, clientSecret, scope: scope.trim() || null },
    api_key: { type: 'api_key', grant, key: grant === 'shared' ? key : undefined },
    composio: { type: 'composio', grant, authConfigId, apiKey },
    none: { type: 'none' },
  };
  return {
    ...connectionSettingsOf(values),
    auth: auths[values.authType],
    clientCertificate: certificateOf(values),
  };
}
