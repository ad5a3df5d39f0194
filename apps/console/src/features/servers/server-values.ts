import type { GrantKind, Server } from '../../api/api-types.js';
import type { Body } from '../../api/route-types.js';
import {
  certificateOf,
  type CertificateValues,
  KEPT_CERTIFICATE,
} from '../connections/certificate-values.js';
import {
  connectionSettingsOf,
  type ConnectionValues,
  connectionValuesOf,
} from '../connections/connection-values.js';
import { exchangeSettingsOf, type ExchangeValues, exchangeValuesOf } from './exchange-values.js';
import { programSettingsOf, type ProgramValues, programValuesOf } from './program-values.js';
import { proofOf, type ProofValues, proofValuesOf } from './proof-values.js';

type Settings = Body<'PATCH /servers/{label}'>;
type OAuthFields = Extract<Settings['auth'], { type: 'oauth' }>;
type ClientField = keyof Pick<
  OAuthFields,
  'clientId' | 'clientSecret' | 'scope' | 'issuer' | 'authorizationEndpoint' | 'tokenEndpoint'
>;

export interface ServerValues
  extends
    CertificateValues,
    ConnectionValues,
    ProgramValues,
    ExchangeValues,
    ProofValues,
    Pick<Server, 'acceptChanges' | 'sessionMode'>,
    Record<ClientField, string> {
  url: string;
  authType: Server['auth']['type'];
  token: string;
  headers: { name: string; value: string }[];
  plainHeaders: { name: string; value: string }[];
  grant: GrantKind;
  ownHeaderNames: string;
  sendResource: boolean;
  hasToolList: boolean;
  allowedTools: string[];
}

export function serverValuesOf(server?: Server): ServerValues {
  const auth = server?.droppedAuth ?? server?.auth;
  return {
    ...connectionValuesOf(server),
    ...programValuesOf(server),
    ...exchangeValuesOf(auth),
    ...proofValuesOf(auth, Boolean(server?.clientKey)),
    ...KEPT_CERTIFICATE,
    // The hidden part of a URL is dropped with the credential.
    url: server?.droppedAuth && server.url?.includes('***') ? '' : (server?.url ?? ''),
    acceptChanges: server?.acceptChanges ?? 'manual',
    sessionMode: server?.sessionMode ?? 'caller',
    hasToolList: Boolean(server?.allowedTools),
    allowedTools: server?.allowedTools ?? [],
    authType: auth?.type ?? 'none',
    token: '',
    headers: (auth?.headerNames ?? ['']).map((name) => ({ name, value: '' })),
    plainHeaders: Object.entries(server?.headers ?? {}).map(([name, value]) => ({ name, value })),
    grant: auth?.grant ?? 'shared',
    ownHeaderNames: auth?.headerNames?.join(', ') ?? '',
    clientId: auth?.clientId ?? '',
    clientSecret: '',
    scope: auth?.scope ?? '',
    issuer: auth?.issuer ?? '',
    authorizationEndpoint: auth?.authorizationEndpoint ?? '',
    tokenEndpoint: auth?.tokenEndpoint ?? '',
    sendResource: auth?.sendResource ?? true,
  };
}

export function serverSettingsOf(values: ServerValues): Settings {
  const { url, acceptChanges, sessionMode, hasToolList, allowedTools } = values;
  const headers = Object.fromEntries(values.plainHeaders.map(({ name, value }) => [name.trim(), value]));
  return {
    ...connectionSettingsOf(values),
    assertIdentity: values.assertIdentity && !values.isHosted,
    acceptChanges,
    sessionMode,
    allowedTools: hasToolList ? allowedTools : null,
    ...(values.isHosted
      ? programSettingsOf(values)
      : { url, headers, auth: authOf(values), clientCertificate: certificateOf(values) }),
  };
}

function authOf(values: ServerValues): Settings['auth'] {
  const { authType: type, token, headers, grant, clientId, sendResource } = values;
  const given = (field: ClientField): string | null => values[field].trim() || null;
  const client = {
    clientSecret: given('clientSecret') ?? undefined,
    scope: given('scope'),
    issuer: given('issuer'),
    tokenEndpoint: given('tokenEndpoint'),
    sendResource,
    ...proofOf(values),
  };
  switch (type) {
    case 'bearer':
      return grant === 'per_person' ? { type, grant } : { type, grant, token };
    case 'headers':
      if (grant === 'per_person')
        return { type, grant, headerNames: values.ownHeaderNames.match(/[^\s,]+/g) ?? [] };
      return {
        type,
        grant,
        headers: Object.fromEntries(headers.map(({ name, value }) => [name.trim(), value])),
      };
    case 'oauth':
      return {
        type,
        grant,
        clientId: given('clientId'),
        authorizationEndpoint: given('authorizationEndpoint'),
        ...client,
      };
    case 'client_credentials':
      return { type, clientId, ...client };
    case 'token_exchange':
      return { type, clientId, ...client, ...exchangeSettingsOf(values) };
    default:
      return { type };
  }
}
