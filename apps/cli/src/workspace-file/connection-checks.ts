import { exchangeFaults } from '#auth/token-exchange';
import { URL_MASK } from '#contracts/credentials';
import { type Provider, type ProviderDefinition, readTenant } from '#contracts/provider';
import { faultOfPick } from '#contracts/providers/operation-pick';
import { programFaults } from './hosted-servers.js';
import { type Connection, isSame } from './workspace-model.js';

type Faults = Generator<[field: string[], message: string]>;

interface Setting {
  before?: Connection;
  provider?: Provider;
  /** The same, if it is the workspace's own. */
  ownProvider?: ProviderDefinition;
  tokenForwardingOrigins: string[];
}

/** What the registry would refuse of a server or an account whose fields are each right. */
export function* connectionFaults(connection: Connection, setting: Setting): Faults {
  const { before } = setting;
  const fixed =
    before && (['kind', 'provider', 'tenant'] as const).find((field) => before[field] !== connection[field]);
  if (fixed)
    yield [
      fixed === 'kind' ? [] : [fixed],
      `its ${fixed} cannot change from ${before[fixed]}; remove it first, or use another label`,
    ];
  if (connection.assertIdentity) yield* assertionFaults(connection, setting);
  if (connection.hasClientCertificate && (connection.command || connection.url?.startsWith('http:')))
    yield [['hasClientCertificate'], 'it needs an upstream with https'];
  if (connection.kind === 'account') return yield* accountFaults(connection, setting);
  if (!connection.url && !connection.command)
    return yield [['url'], 'a value is required, or a command for a hosted server'];
  if (!fixed && before && !before.command !== !connection.command)
    yield [[], 'a server cannot turn from remote to hosted or back; remove it first, or use another label'];
  if (connection.command) return yield* programFaults(connection, before);
  for (const field of ['args', 'env', 'allowedHosts', 'mounts'] as const)
    if (Object.keys(connection[field]!).length > 0) yield [[field], 'only a server with a command has this'];
  yield* serverFaults(connection, setting);
}

function* assertionFaults(
  { kind, command, sessionMode, auth }: Connection,
  { ownProvider }: Setting,
): Faults {
  const field = ['assertIdentity'];
  if (command) yield [field, 'a hosted server gets no HTTP requests'];
  if (sessionMode === 'shared') yield [field, 'it does not go with a shared session'];
  if (auth.type === 'composio') yield [field, 'it does not go with Composio'];
  if (kind === 'account' && !ownProvider)
    yield [field, "it is for an account of the workspace's own provider"];
}

function* serverFaults(
  { url, auth, hasClientCertificate, headers = {}, sessionMode, enabled }: Connection,
  { tokenForwardingOrigins }: Setting,
): Faults {
  const { origin } = new URL(url!);
  const exchanges = auth.type === 'token_exchange';
  const forwards = exchanges || auth.type === 'forward_user_token';
  if (exchanges) for (const [field, message] of exchangeFaults(auth)) yield [['auth', field], message];
  if (auth.hasIdpClientSecret && !auth.idpClientId)
    yield [['auth', 'hasIdpClientSecret'], 'give idpClientId with it'];
  if (url!.includes('${'))
    yield [
      ['url'],
      `placeholders are not filled in; write ${URL_MASK} for a secret part, and apply asks for the URL`,
    ];
  if (forwards && enabled && !tokenForwardingOrigins.includes(origin))
    yield [['auth'], `${origin} must be in the workspace's tokenForwardingOrigins`];
  if (sessionMode === 'shared' && (forwards || auth.grant === 'per_person'))
    yield [['sessionMode'], 'people with credentials of their own cannot share a session'];
  for (const [name, value] of Object.entries(headers)) {
    if (auth.headerNames?.includes(name.toLowerCase())) yield [['headers', name], 'it is in auth too'];
    if (value.includes('${'))
      yield [['headers', name], 'placeholders are not filled in; a secret belongs in auth'];
  }
  if (auth.clientAuth && (!auth.clientId || auth.hasClientSecret))
    yield [['auth', 'clientAuth'], 'give clientId with it, and no client secret'];
  if (auth.clientAuth === 'tls_client_auth' && !hasClientCertificate)
    yield [['auth', 'clientAuth'], 'give hasClientCertificate with it'];
  for (const field of [
    'importedKey',
    'signingAlgorithm',
    'keyId',
    'certificateThumbprint',
    'assertionAudience',
  ] as const)
    if (auth[field] && auth.clientAuth !== 'private_key_jwt')
      yield [['auth', field], 'this goes with clientAuth: private_key_jwt'];
  if (auth.type === 'headers' && !auth.headerNames && !auth.grant)
    yield [['auth', 'headerNames'], 'must be a list, as in [a, b]'];
  if (auth.hasClientSecret && !auth.clientId) yield [['auth', 'hasClientSecret'], 'give clientId with it'];
  if (auth.type === 'oauth' && auth.tokenEndpoint && !auth.authorizationEndpoint && !auth.issuer)
    yield [['auth', 'tokenEndpoint'], 'give authorizationEndpoint or issuer with it'];
}

function* accountFaults(
  { provider: id, tenant, auth, listedOperations }: Connection,
  { provider, ownProvider, before }: Setting,
): Faults {
  if (!provider)
    return yield [['provider'], `there is no provider "${id}"; "toolgate accounts providers" lists them`];
  if (auth.type === 'none') {
    if (!ownProvider) yield [['auth'], 'its type must be one of oauth, api_key, composio'];
  } else if (auth.type !== 'composio' && !provider[auth.type === 'oauth' ? 'oauth' : 'apiKey'])
    yield [['auth'], `${provider.name} does not take ${auth.type}`];
  const { fault } = readTenant(provider, tenant);
  if (fault) yield [['tenant'], fault];
  if (!ownProvider || !listedOperations || isSame(listedOperations, before?.listedOperations)) return;
  const operations = Object.values(ownProvider.endpoints).flatMap(({ name, operation }) =>
    operation ? { id: name!, tags: operation.tags ?? [] } : [],
  );
  const misfit = faultOfPick(listedOperations, operations, before?.listedOperations);
  if (misfit) yield [['listedOperations'], misfit];
}
