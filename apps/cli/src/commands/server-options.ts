import { type Command, Option } from 'commander';
import type { NewServer, ServerPatch, ServerView } from '#admin/server.schema';
import type { AuthInput } from '#auth/auth-modes';
import { SECRET_FIELDS, type ServerAuth } from '../api/auth-types.js';
import { CliError } from '../terminal/cli-error.js';
import { askForReplacement, requireSecrets } from '../terminal/prompts.js';
import { ACCEPT_CHANGES, GRANTS, SERVER_AUTH_TYPES, SESSION_MODES } from './choices.js';
import type { CommandContext } from './command-context.js';
import { type ConnectionOptions, settingsOf, withConnectionOptions } from './connection.command.js';
import { exchangeFieldsOf, type ExchangeOptions, withExchangeOptions } from './exchange-options.js';
import { choice, list } from './options.js';
import { ownAuthOf } from './own-credential.command.js';
import { plainHeader } from './plain-headers.js';
import { namesSecrets, type ProgramOptions, withProgramOptions } from './program-options.js';
import {
  type CertificateOptions,
  certificateOf,
  proofOf,
  type ProofOptions,
  withCertificateOptions,
  withProofOptions,
} from './proof-options.js';

export type ServerOptions = ConnectionOptions &
  ProgramOptions &
  ExchangeOptions &
  ProofOptions &
  CertificateOptions &
  Pick<NewServer, 'personal' | 'allowedTools' | 'acceptChanges' | 'sessionMode'> &
  Pick<ServerAuth<'oauth'>, 'clientId' | 'scope' | 'grant' | 'authorizationEndpoint' | 'tokenEndpoint'> & {
    issuer?: string | false;
    url?: string;
    auth?: AuthInput['type'];
    header?: string[];
    plainHeader?: Record<string, string>;
    askClientSecret?: boolean;
  };

/** Custom headers have an option of their own, --header. */
const AUTH_TYPES = SERVER_AUTH_TYPES.filter((type) => type !== 'headers');

export function withServerOptions(command: Command): Command {
  return withProofOptions(
    withCertificateOptions(withExchangeOptions(withProgramOptions(withConnectionOptions(command)))),
  )
    .addOption(
      choice('--auth <type>', 'a token or client secret is asked for, or read from stdin', AUTH_TYPES),
    )
    .addOption(
      new Option('--header <name>', 'send this header, whose value is asked for')
        .argParser(list)
        .conflicts('auth'),
    )
    .option('--plain-header <header>', 'send "Name: value", a setting that is no secret', plainHeader)
    .option('--client-id <id>', 'OAuth: of a registered client')
    .option('--ask-client-secret', 'OAuth: that client has a secret')
    .option('--scope <scopes>', 'OAuth: in place of those that the server suggests')
    .addOption(choice('--grant <whose>', 'one sign-in, token or hosted secret for all, or one each', GRANTS))
    .option('--issuer <url>', 'OAuth: pin it, or confirm the one that its metadata names')
    .option('--authorization-endpoint <url>', 'OAuth: where it is not discovered')
    .option('--token-endpoint <url>', 'OAuth: likewise')
    .option('--allowed-tools <names>', 'offer only these, separated by commas', list)
    .addOption(choice('--accept-changes <how>', 'new and changed tools', ACCEPT_CHANGES))
    .addOption(choice('--session-mode <mode>', 'who shares an upstream session', SESSION_MODES));
}

/** `--grant` also goes with a token, headers and a hosted server's secrets. `stored` is given if the type stays the same. */
export async function bodyOf(
  context: CommandContext,
  options: ServerOptions,
  stored?: ServerView['auth'],
): Promise<ServerPatch> {
  const { auth: type, header, grant, ...others } = options;
  if (!grant || !(type === 'bearer' || header || namesSecrets(options)))
    return plainBodyOf(context, options, stored);
  const own = ownAuthOf(options);
  const body = await plainBodyOf(context, own ? others : { ...options, grant: undefined });
  return { ...body, auth: own ?? (body.auth && ({ ...body.auth, grant } as AuthInput)) };
}

async function plainBodyOf(
  { terminal }: CommandContext,
  options: ServerOptions,
  stored?: ServerView['auth'],
): Promise<ServerPatch> {
  const {
    url,
    auth: type,
    header = [],
    plainHeader: plain,
    askClientSecret,
    clientId,
    scope,
    grant,
    issuer,
    authorizationEndpoint,
    tokenEndpoint,
    allowedTools,
    acceptChanges,
    sessionMode,
    ...settings
  } = options;
  const client = {
    clientId,
    scope,
    grant,
    ...(await proofOf(options)),
    issuer: issuer === false ? null : issuer,
    authorizationEndpoint,
    tokenEndpoint,
  };
  if (
    type !== 'oauth' &&
    type !== 'client_credentials' &&
    type !== 'token_exchange' &&
    (askClientSecret || Object.values(client).some((value) => value !== undefined))
  )
    throw new CliError(
      'invalid',
      'The OAuth options go with --auth oauth, client_credentials or token_exchange.',
    );
  if (header.some((name) => /[\s:=]/.test(name)))
    throw new CliError('invalid', '--header takes only a name. The value is asked for, or read from stdin.');

  const exchange = exchangeFieldsOf(options);
  const hasSecret =
    type === 'bearer' ||
    type === 'token_exchange' ||
    type === 'client_credentials' ||
    (type === 'oauth' && askClientSecret);
  const field =
    hasSecret &&
    !(client.clientAuth === undefined ? stored?.clientAuth : client.clientAuth) &&
    SECRET_FIELDS[type];
  const names = [
    ...(url === '-' ? ['url'] : []),
    ...(field ? [field] : header),
    ...(options.askIdpClientSecret ? ['idpClientSecret'] : []),
  ];
  // A command that changes no setting can only be meant to replace the secret, and must fail without one.
  const changesSetting = Object.values({ ...client, ...exchange }).some((value) => value !== undefined);
  const mayKeep =
    field && names.length === 1 && stored?.hasClientSecret && changesSetting && !askClientSecret;
  const secrets = mayKeep
    ? [await askForReplacement(terminal, field)]
    : await requireSecrets(terminal, names);
  if (options.askIdpClientSecret) exchange.idpClientSecret = secrets.pop();
  const address = url === '-' ? secrets.shift() : url;
  const headers = Object.fromEntries(header.map((name, at) => [name, secrets[at]!]));
  // The API says which option is missing, or does not go with this type.
  const ofType =
    type && ({ ...exchange, type, ...client, ...(field && { [field]: secrets[0] }) } as AuthInput);
  const auth: ServerPatch['auth'] = header.length > 0 ? { type: 'headers', headers } : ofType;
  return {
    ...settingsOf(settings),
    allowedTools,
    acceptChanges,
    sessionMode,
    url: address,
    auth,
    clientCertificate: await certificateOf(options),
    headers: plain,
  };
}
