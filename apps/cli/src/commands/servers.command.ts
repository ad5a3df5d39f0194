import { type Command, Option } from 'commander';
import type {
  AcceptChanges,
  CatalogueView,
  ChangeView,
  NewServer,
  ServerPatch,
  ServerView,
} from '#admin/server.schema';
import type { AuthInput } from '#auth/auth-modes';
import { route } from '../api/admin-api.js';
import { SECRET_FIELDS, type ServerAuth } from '../api/auth-types.js';
import { CliError } from '../terminal/cli-error.js';
import { counted, revealed, revealedJson } from '../terminal/output.js';
import { requireSecrets } from '../terminal/prompts.js';
import { catalogueLines } from './catalogue-lines.js';
import { ACCEPT_CHANGES, GRANTS, SERVER_AUTH_TYPES, SESSION_MODES } from './choices.js';
import type { CommandContext } from './command-context.js';
import {
  type ConnectionOptions,
  defineConnectionCommands,
  settingsOf,
  withConnectionOptions,
} from './connection.command.js';
import { exchangeFieldsOf, type ExchangeOptions, withExchangeOptions } from './exchange-options.js';
import { defineHostedCommands, showStarted } from './hosted.command.js';
import { choice, list, requireChange } from './options.js';
import { ownAuthOf } from './own-credential.command.js';
import { editedHeaders, plainHeader } from './plain-headers.js';
import {
  hasProgramOptions,
  namesSecrets,
  programOf,
  type ProgramOptions,
  withProgramOptions,
  withRemovalOptions,
} from './program-options.js';
import {
  type CertificateOptions,
  certificateOf,
  proofOf,
  type ProofOptions,
  withCertificateOptions,
  withProofOptions,
} from './proof-options.js';
import { saveEdit } from './save-edit.js';
import { commandLineOf } from './shown-server.js';
import { withStoredAuth } from './stored-auth.js';

type ServerOptions = ConnectionOptions &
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

type UpdateOptions = ServerOptions & { allTools?: boolean; yes?: boolean; removePlainHeader?: string[] };

/** Custom headers have an option of their own, --header. */
const AUTH_TYPES = SERVER_AUTH_TYPES.filter((type) => type !== 'headers');

export function define(servers: Command, context: CommandContext): void {
  servers
    .command('list', { isDefault: true })
    .description('list the servers with their health')
    .action(async () =>
      context.output.list(await context.api.list<ServerView>('/servers'), {
        LABEL: ({ label }) => label,
        URL: (server) => server.url ?? commandLineOf(server),
        AUTH: ({ auth, command }) => (command ? 'hosted' : auth.type),
        AVAILABLE: ({ personal, availability }) => (personal ? 'personal' : availability),
        DEFAULT: ({ defaultEffect }) => defaultEffect,
        TOOLS: ({ health }) => health.toolCount,
        STATE: ({ status }) => status,
      }),
    );

  withServerOptions(servers.command('add'))
    .description('register a server by its URL, or host one by its command')
    .argument('<label>', 'the prefix of its tools')
    .argument(
      '<url-or-command...>',
      'a URL, "-" to be asked for one that holds a secret, or -- and a command',
    )
    .usage('[options] <label> <url>\n       toolgate servers add [options] <label> -- <command...>')
    .option('--no-wait', 'hosted: do not wait until it is installed')
    .option('--personal', 'for you alone')
    .action(async (label: string, words: string[], options: ServerOptions & { wait: boolean }) => {
      if (isCommand(context, words)) {
        const program = await programOf(context.terminal, words, options);
        const body: NewServer = {
          label,
          personal: options.personal,
          ...(await bodyOf(context, options)),
          ...program,
        };
        const server = await context.api.request<ServerView>('POST', '/servers', body);
        return showStarted(context, server, `Added the server ${label}.`, options.wait);
      }
      if (words.length > 1 || hasProgramOptions(options))
        throw new CliError(
          'invalid',
          `Give one URL, or for a hosted server: toolgate servers add ${label} [OPTIONS] -- COMMAND…`,
        );
      const settings = await bodyOf(context, { ...options, url: words[0] });
      const body: NewServer = { label, personal: options.personal, ...settings };
      const server = await context.api.request<ServerView>('POST', '/servers', body);
      const next = server.auth.grant ? 'connect' : 'discover';
      context.output.result(server, [
        ...keyLines(server),
        `Added the server ${server.label}. Next: toolgate servers ${next} ${server.label}`,
      ]);
    });

  withRemovalOptions(withServerOptions(servers.command('update')))
    .description('change settings, the URL, the credential or the program')
    .argument('<label>')
    .argument('[command...]', 'hosted: -- and its new command')
    .option('--url <url>', '"-" asks for a URL that holds a secret')
    .option('--all-tools', 'lift --allowed-tools')
    .option('--no-issuer', 'OAuth: remove the pinned issuer')
    .option('--remove-plain-header <name>', 'stop sending it', list)
    .option('-y, --yes', 'do not ask')
    .action(
      async (
        label: string,
        words: string[],
        { allTools, removePlainHeader, yes, ...options }: UpdateOptions,
      ) => {
        const path = route('servers', label);
        const present = options.auth && (await context.api.get<ServerView>(path)).auth;
        const settings = await bodyOf(
          context,
          options,
          present?.type === options.auth ? present?.clientAuth : undefined,
        );
        if (options.plainHeader || removePlainHeader) {
          const { headers } = await context.api.get<ServerView>(path);
          settings.headers = editedHeaders(headers, options.plainHeader, removePlainHeader);
        }
        if (words.length > 0 && !isCommand(context, words))
          throw new CliError('invalid', 'Give a new URL with --url, and a new command after --.');
        if (words.length > 0 || hasProgramOptions(options)) {
          const stored = await context.api.get<ServerView>(path);
          if (!stored.command)
            throw new CliError('invalid', `${label} is at a URL, and cannot become a hosted server.`);
          Object.assign(settings, await programOf(context.terminal, words, options, stored));
        }
        const allowedTools = settings.allowedTools ?? (allTools ? null : undefined);
        const body = requireChange<ServerPatch>({ ...settings, allowedTools });
        const server = await saveEdit(context, path, await withStoredAuth(context, path, body), yes);
        context.output.result(server, [
          ...(options.newKey || options.clientAuth ? keyLines(server as ServerView) : []),
          `Changed the server ${label}.`,
        ]);
      },
    );

  servers
    .command('discover <label>')
    .description('connect now, and list its tools')
    .action(async (label: string) => showCatalogue(context, label, await context.api.discover(label)));

  servers
    .command('tools <label>')
    .description('list its tools as they are stored')
    .action(async (label: string) =>
      showCatalogue(context, label, await context.api.get(route('servers', label, 'catalogue'))),
    );

  servers
    .command('changes <label>')
    .description('show the new and changed tools that wait to be accepted')
    .action(async (label: string) => {
      const changes = await context.api.list<ChangeView>(route('servers', label, 'changes'));
      const lines = changes.flatMap(({ id, name, change, reason, proposed, diff }) => [
        `${id}  ${change}  ${revealed(name)}`,
        ...(reason ? [`  Held: ${revealed(reason)}`] : []),
        ...(change === 'added' ? [proposed] : diff).map((part) => `  ${revealedJson(part)}`),
      ]);
      context.output.result(changes, lines.length > 0 ? lines : ['No change waits.']);
    });

  servers
    .command('accept <label> <id...>')
    .description('accept the changes with these ids')
    .action(async (label: string, ids: string[]) => {
      await context.api.request('POST', route('servers', label, 'changes', 'accept'), {
        ids,
      } satisfies AcceptChanges);
      context.output.result({ accepted: ids }, [`Accepted ${counted(ids.length, 'change')}.`]);
    });

  defineHostedCommands(servers, context);
  defineConnectionCommands(servers, context, 'server');
}

function withServerOptions(command: Command): Command {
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

/** `--grant` also goes with a token, headers and a hosted server's secrets. */
async function bodyOf(
  context: CommandContext,
  options: ServerOptions,
  storedClientAuth?: string,
): Promise<ServerPatch> {
  const { auth: type, header, grant, ...others } = options;
  if (!grant || !(type === 'bearer' || header || namesSecrets(options)))
    return plainBodyOf(context, options, storedClientAuth);
  const own = ownAuthOf(options);
  const body = await plainBodyOf(context, own ? others : { ...options, grant: undefined });
  return { ...body, auth: own ?? (body.auth && ({ ...body.auth, grant } as AuthInput)) };
}

async function plainBodyOf(
  { terminal }: CommandContext,
  options: ServerOptions,
  storedClientAuth?: string,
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
    !(client.clientAuth === undefined ? storedClientAuth : client.clientAuth) &&
    SECRET_FIELDS[type];
  const secrets = await requireSecrets(terminal, [
    ...(url === '-' ? ['url'] : []),
    ...(field ? [field] : header),
    ...(options.askIdpClientSecret ? ['idpClientSecret'] : []),
  ]);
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

function keyLines({ clientKey }: ServerView): string[] {
  if (!clientKey) return [];
  return [
    `Register this key at the authorization server, or ${clientKey.jwksUrl}`,
    ...clientKey.publicKey.trim().split('\n'),
  ];
}

function showCatalogue({ output }: CommandContext, label: string, catalogue: CatalogueView): void {
  output.result(catalogue, catalogueLines(label, catalogue));
}

/** Commander drops the "--". Without it, a mistyped URL would be taken for a program to run. */
function isCommand({ program }: CommandContext, words: string[]): boolean {
  const hasDashes = (program as Command & { rawArgs: string[] }).rawArgs.includes('--');
  return hasDashes && words.length > 0 && !/^(https?:\/\/|-$)/i.test(words[0]!);
}
