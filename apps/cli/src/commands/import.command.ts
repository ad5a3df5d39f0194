import type { Command } from 'commander';
import type { AccountView } from '#admin/account.schema';
import type { Hosting } from '#admin/hosted.schema';
import type { RuleView } from '#admin/rule.schema';
import type { NewServer, ServerPatch, ServerView } from '#admin/server.schema';
import type { AuthInput } from '#auth/auth-modes';
import { route } from '../api/admin-api.js';
import { locateEdgeUrl } from '../api/endpoints.js';
import { exposedName, nameAt } from '../api/hosted-secrets.js';
import { ownRole } from '../api/own-role.js';
import { parseClientFile } from '../import/client-file.js';
import { STDIO_REASON } from '../import/entry-program.js';
import { authOfHeaders, settingsAmong } from '../import/header-auth.js';
import { type HostingOptions, requestOf, withHeaders } from '../import/hosted-plan.js';
import { type Existing, type Item, planImport } from '../import/import-plan.js';
import { fill, type Input, type Placeholder, placeholdersOf } from '../import/placeholders.js';
import { offeredToolsOf, restrict, UNFINISHED } from '../import/restrictions.js';
import { CliError } from '../terminal/cli-error.js';
import { counted, tableOf } from '../terminal/output.js';
import { askSecrets, askText, requireConsent } from '../terminal/prompts.js';
import { readTextFile } from '../terminal/text-file.js';
import type { CommandContext } from './command-context.js';
import { list } from './options.js';

interface ImportOptions extends HostingOptions {
  yes?: boolean;
  dryRun?: boolean;
  secretsStdin?: boolean;
  personal?: boolean;
}

const STDIO_ADVICE = [
  '',
  'Keep the skipped programs in the file. An admin can host one by hand: toolgate servers add LABEL -- COMMAND…',
  'Or serve it over HTTP, on an address that only Toolgate reaches. Then: toolgate servers add LABEL URL',
];

export function define(command: Command, context: CommandContext): void {
  command
    .argument('<file>', "an MCP client's configuration, in JSON, TOML or YAML")
    .option('--dry-run', 'show the preview, and stop')
    .option('-y, --yes', 'do not ask before adding')
    .option('--secrets-stdin', 'read the values of placeholders from stdin, as NAME=value lines')
    .option('--personal', 'add the servers for you alone')
    .option(
      '--secret <name@hosts>',
      'hosted: the hosts that this variable may be sent to; or LABEL.NAME',
      nameAt,
    )
    .option('--secret-header <name@headers>', 'hosted: its headers, in place of Authorization', nameAt)
    .option(
      '--expose <name>',
      'hosted: a secret that the program must hold itself; or LABEL.NAME',
      exposedName,
    )
    .option('--writable-mounts', 'hosted: let programs write the folders that their entries name')
    .action((file: string, options: ImportOptions) => importFile(context, file, options));
}

async function importFile(context: CommandContext, file: string, options: ImportOptions): Promise<void> {
  const { output, terminal, isJson } = context;
  const { entries, inputs } = parseClientFile(file, await readTextFile(file));
  const items = planImport(entries, {
    ...(await existingIn(context, options)),
    isPersonal: options.personal,
  });
  const additions = items.filter(({ action }) => action === 'add');
  const restrictions = items.filter(({ action }) => action === 'restrict');
  const report = (): ReturnType<typeof rowOf>[] => items.map((item) => rowOf(item, inputs));

  // A script gets one document, at the end.
  if (!isJson) output.result(null, previewOf(report()));
  try {
    if (options.dryRun) return;
    if (additions.length + restrictions.length > 0) {
      const tasks = [
        ...(additions.length > 0 ? [`Add ${counted(additions.length, 'server')} to`] : []),
        ...(restrictions.length > 0
          ? [`${additions.length > 0 ? 'restrict' : 'Restrict'} ${counted(restrictions.length, 'server')} in`]
          : []),
      ];
      await requireConsent(
        terminal,
        `${tasks.join(' and ')} the workspace ${context.workspace}?`,
        options.yes,
      );
      for (const item of restrictions)
        await tryItem(context, item, 'restricted', () => finish(context, item));
      const wanted = new Map(
        additions.flatMap(({ server }) => placeholdersOf(server!, inputs)).map((each) => [each.name, each]),
      );
      const values = await askSecrets(terminal, [...wanted.values()].map(questionOf), options.secretsStdin);
      for (const item of additions) await askHosts(context, item, options);
      for (const item of additions)
        await tryItem(context, item, 'added', () => add(context, item, inputs, values, options.personal));
    }
  } finally {
    if (isJson) output.result(report(), []);
  }

  for (const { label } of items.filter(({ action, hosted }) => hosted && action === 'added'))
    output.remark(
      `Keep the entry of ${label} in the file until this lists its tools: toolgate servers discover ${label}`,
    );
  const missed = items.filter(({ action }) => action === 'failed' || action === 'conflict');
  if (missed.length > 0)
    throw new CliError('partlyDone', `Not imported: ${missed.map(({ name }) => name).join(', ')}.`);
  output.remark(
    additions.length > 0
      ? 'Agents reach a server once it is granted: toolgate agents grant AGENT LABEL'
      : `Nothing ${restrictions.length > 0 ? 'more ' : ''}to add.`,
  );
}

/** A secret is exposed only if the person says so. */
async function askHosts(
  { terminal }: CommandContext,
  { label, hosted }: Item,
  options: HostingOptions,
): Promise<void> {
  for (const [name, use] of hosted?.secrets ?? []) {
    if (use) continue;
    const answer = await askText(
      terminal,
      `Hosts that ${label} may send ${name} to ("expose" lets the program hold it; Enter skips the server)`,
    );
    if (!answer) return;
    const given = /^"?expose"?$/i.test(answer)
      ? { expose: true }
      : { hosts: list(answer.replace(/\s+/g, ',')) };
    hosted!.secrets.set(name, withHeaders(given, label!, name, options));
  }
}

async function existingIn({ api, terminal }: CommandContext, options: HostingOptions): Promise<Existing> {
  const [servers, accounts, rules] = await Promise.all([
    api.list<ServerView>('/servers'),
    api.list<AccountView>('/accounts'),
    api.list<RuleView>('/rules'),
  ]);
  const urls = new Map<string, string | null>(servers.map(({ label, url }) => [label, url]));
  for (const { label } of accounts) urls.set(label, null);
  const rulesOf = Map.groupBy(rules, ({ connection }) => connection);
  // A manager's list has the rules of both under the one label, so none of them is known to be this server's.
  for (const [label, namesakes] of Map.groupBy([...servers, ...accounts], (each) => each.label))
    if (namesakes.length > 1) rulesOf.delete(label);
  const offeredByLabel = new Map(
    servers.map((server) => [server.label, offeredToolsOf(server, rulesOf.get(server.label) ?? [])]),
  );
  const programs = new Map(
    servers.flatMap(({ label, command, args, env }) => (command ? [[label, { command, args, env }]] : [])),
  );
  const hosting =
    (await ownRole(api)) === 'admin' ? { ...(await api.get<Hosting>('/hosting')), options } : undefined;
  return { urls, programs, hosting, offeredByLabel, edgeUrl: await locateEdgeUrl(terminal.env) };
}

async function tryItem(
  { output, isJson }: CommandContext,
  item: Item,
  outcome: 'added' | 'restricted',
  work: () => Promise<void>,
): Promise<void> {
  try {
    await work();
    item.action = outcome;
  } catch (error) {
    // These failures end the import, because the next entry would meet them too.
    if (!(error instanceof CliError) || error.kind === 'unreachable' || error.kind === 'notPermitted')
      throw error;
    item.action = 'failed';
    item.notes.push(error.message);
  }
  const done = `${outcome === 'added' ? 'Added' : 'Restricted'} ${item.label}.`;
  const missed = item.existing?.offered.isUnfinished ? 'stays disabled' : `was not ${outcome}`;
  if (!isJson)
    output.result(null, [item.action === outcome ? done : `${item.label} ${missed}: ${item.notes.at(-1)}`]);
}

/** Puts the file's restrictions on a server that exists, and only then enables one that has waited for them. */
async function finish({ api }: CommandContext, { label, server, existing }: Item): Promise<void> {
  const { offered, lacking } = existing!;
  if (lacking) await restrict(api, label!, lacking, offered);
  if (offered.isUnfinished)
    await api.request('PATCH', route('servers', label!), {
      description: server!.description ?? '',
      enabled: !server!.isDisabled,
    } satisfies ServerPatch);
}

async function add(
  context: CommandContext,
  item: Item,
  inputs: Map<string, Input>,
  values: Map<string, string>,
  personal?: boolean,
): Promise<void> {
  const { name, label } = item;
  const server = item.server!;
  const valueOf = (placeholder: Placeholder): string | undefined =>
    values.get(placeholder.name) ?? placeholder.fallback;
  const missing = new Set(
    placeholdersOf(server, inputs)
      .filter((each) => valueOf(each) === undefined)
      .map((each) => each.name),
  );
  if (missing.size > 0)
    throw new CliError(
      'invalid',
      `No value for ${[...missing].join(', ')}. Give it at the prompt, or with --secrets-stdin.`,
    );
  const [unplaced] = [...(item.hosted?.secrets ?? [])].find(([, use]) => !use) ?? [];
  if (unplaced)
    throw new CliError(
      'invalid',
      `Say where ${unplaced} may be sent, with --secret ${label}.${unplaced}@HOST. If the program must hold it, use --expose ${label}.${unplaced}.`,
    );
  const { url, headers, oauth, program } = fill(server, inputs, (placeholder) => valueOf(placeholder)!);
  // If client credentials lack their id, the API says so.
  const auth =
    (oauth as AuthInput | undefined) ??
    authOfHeaders(Object.fromEntries(headers.filter(([, value]) => value !== '')));
  const { only, without, patterns } = server.tools;
  const mustWait = without.length + patterns.length > 0;
  const settings = {
    name: name.slice(0, 100) || label,
    description: mustWait ? UNFINISHED : server.description,
    enabled: !server.isDisabled && !mustWait,
    allowedTools: only,
  };
  const added = await context.api.request<ServerView>('POST', '/servers', {
    label,
    ...(program ? requestOf(program, item.hosted!) : { url, auth, headers: settingsAmong(headers) }),
    personal,
    ...settings,
  } satisfies NewServer);
  item.url = added.url ?? item.url;
  if (!mustWait) return;
  item.existing = { offered: offeredToolsOf(added, []), lacking: server.tools };
  await finish(context, item);
}

function questionOf({ name, description, fallback }: Placeholder): { name: string; hint: string } {
  const ifBlank = fallback === undefined ? 'Enter skips the server' : "Enter takes the file's default";
  return { name, hint: description ? `${description}; ${ifBlank}` : ifBlank };
}

function rowOf(
  { server, existing, hosted, ...item }: Item,
  inputs: Map<string, Input>,
): Omit<Item, 'server' | 'existing' | 'hosted'> & { auth?: string; placeholders: string[] } {
  const isAsked = server && ['add', 'added', 'failed'].includes(item.action);
  return {
    ...item,
    auth: hosted
      ? 'hosted'
      : server && (server.oauth ?? authOfHeaders(Object.fromEntries(server.headers))).type,
    placeholders: isAsked ? [...new Set(placeholdersOf(server, inputs).map(({ name }) => name))] : [],
  };
}

function previewOf(rows: ReturnType<typeof rowOf>[]): string[] {
  const table = tableOf(rows, {
    LINE: ({ line }) => line,
    ENTRY: ({ name }) => name,
    ACTION: ({ action }) => action,
    LABEL: ({ label }) => label,
    URL: ({ url }) => url,
    AUTH: ({ auth }) => auth,
    NOTES: ({ placeholders, notes }) =>
      [...(placeholders.length > 0 ? [`Asks for ${placeholders.join(', ')}.`] : []), ...notes].join(' '),
  });
  return rows.some(({ notes }) => notes[0]?.startsWith(STDIO_REASON)) ? [...table, ...STDIO_ADVICE] : table;
}
