import type { Command } from 'commander';
import type {
  AcceptChanges,
  CatalogueView,
  ChangeView,
  NewServer,
  ServerPatch,
  ServerView,
} from '#admin/server.schema';
import { route } from '../api/admin-api.js';
import { CliError } from '../terminal/cli-error.js';
import { counted, revealed, revealedJson } from '../terminal/output.js';
import { catalogueLines } from './catalogue-lines.js';
import type { CommandContext } from './command-context.js';
import { defineConnectionCommands } from './connection.command.js';
import { defineHostedCommands, showStarted } from './hosted.command.js';
import { list, requireChange } from './options.js';
import { editedHeaders } from './plain-headers.js';
import { hasProgramOptions, programOf, withRemovalOptions } from './program-options.js';
import { saveEdit } from './save-edit.js';
import { bodyOf, type ServerOptions, withServerOptions } from './server-options.js';
import { commandLineOf } from './shown-server.js';
import { withStoredAuth } from './stored-auth.js';

type UpdateOptions = ServerOptions & { allTools?: boolean; yes?: boolean; removePlainHeader?: string[] };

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
      const command = `toolgate servers ${server.auth.grant ? 'connect' : 'discover'} ${server.label}`;
      const next = server.auth.grant === 'per_person' && !server.personal ? 'Next, each person' : 'Next';
      context.output.result(server, [
        ...keyLines(server),
        `Added the server ${server.label}. ${next}: ${command}`,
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
        const settings = await bodyOf(context, options, present?.type === options.auth ? present : undefined);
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
