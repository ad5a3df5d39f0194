import type { Command } from 'commander';
import { isOwnSecret } from '#admin/hosted-programs';
import type { ServerLog } from '#admin/hosted.schema';
import type { ServerView } from '#admin/server.schema';
import { route } from '../api/admin-api.js';
import { CliError } from '../terminal/cli-error.js';
import { counted, shellWord } from '../terminal/output.js';
import { askIfAttended, requireConsent } from '../terminal/prompts.js';
import { catalogueLines } from './catalogue-lines.js';
import type { CommandContext } from './command-context.js';
import { count } from './options.js';

const LINES_WITH_A_FAILURE = 10;

/** The subcommands of `servers` that only hosted servers have. */
export function defineHostedCommands(servers: Command, context: CommandContext): void {
  servers
    .command('logs <label>')
    .description("show a hosted server's stderr, and the hosts that it was refused")
    .option('--limit <n>', 'how many of the latest lines (default: 500)', count)
    .action(async (label: string, query: { limit?: number }) => {
      const log = await context.api.get<ServerLog>(route('servers', label, 'logs'), query);
      context.output.result(
        log,
        log.lines.map(
          ({ time, source, text }) => `${time}  ${source.padEnd(9)}  ${text.replaceAll('\t', '  ')}`,
        ),
      );
      if (context.isJson) return;
      context.output.remark(
        ...(log.lines.length > 0 ? [] : ['It has written nothing yet.']),
        ...refusalsOf(label, log),
      );
    });

  servers
    .command('upgrade <label>')
    .description("install a hosted server's package anew, at the latest version that its command allows")
    .option('-y, --yes', 'do not ask')
    .option('--no-wait', 'do not wait for its tools')
    .action(async (label: string, { yes, wait }: { yes?: boolean; wait: boolean }) => {
      await askIfAttended(
        context.terminal,
        yes,
        () => `Install the package of ${label} anew, and restart its processes?`,
      );
      const server = await context.api.request<ServerView>('POST', route('servers', label, 'upgrade'));
      await showStarted(context, server, `The package of ${label} is installed anew.`, wait);
    });

  servers
    .command('empty-homes <label>')
    .description('delete all that a hosted server has kept for its callers')
    .option('-y, --yes', 'do not ask')
    .action(async (label: string, { yes }: { yes?: boolean }) => {
      await requireConsent(
        context.terminal,
        `Stop ${label}, and delete the files in every caller's home?`,
        yes,
      );
      await context.api.request('DELETE', route('servers', label, 'homes'));
      context.output.result({ label }, [`The homes of ${label} are empty.`]);
    });
}

/** Waits until a hosted server is installed and has listed its tools, and otherwise says why it has not. */
export async function showStarted(
  { api, output, isJson }: CommandContext,
  saved: ServerView,
  news: string,
  mustWait: boolean,
): Promise<void> {
  const { label } = saved;
  if (Object.values(saved.env).some(isOwnSecret))
    return output.result(saved, [`${news} Next, each person: toolgate servers connect ${label}`]);
  if (!mustWait || !saved.enabled)
    return output.result(saved, [`${news} Next: toolgate servers discover ${label}`]);
  if (!isJson)
    output.remark(
      `${news} ${saved.package && !saved.pinnedVersion ? `Installing ${saved.package}` : 'Starting it'}…`,
    );
  const catalogue = await api.discover(saved.id).catch(async (error: unknown) => {
    if (!(error instanceof CliError)) throw error;
    const log = await api
      .get<ServerLog>(route('servers', saved.id, 'logs'), { limit: LINES_WITH_A_FAILURE })
      .catch(() => undefined);
    throw new CliError(
      error.kind,
      `${label} is saved, but does not work yet. ${error.message}`,
      [
        ...(log?.lines.map(({ text }) => `  ${text}`) ?? []),
        ...(log ? refusalsOf(label, log) : []),
        `Change it with "toolgate servers update ${label}", or try again with "toolgate servers discover ${label}".`,
      ],
      error.code,
    );
  });
  const server = await api.get<ServerView>(route('servers', saved.id));
  const installed = server.package
    ? `${[server.package, server.pinnedVersion ?? []].flat().join(' ')} is installed. `
    : '';
  output.result(server, [
    ...catalogueLines(label, catalogue),
    `${installed}${label} has ${counted(catalogue.tools.length, 'tool')}.`,
  ]);
}

function refusalsOf(label: string, { refusedHosts }: ServerLog): string[] {
  return refusedHosts
    .filter(({ allowed }) => !allowed)
    .map(
      ({ host, count: times }) =>
        `It was refused ${host} ${counted(times, 'time')}. To allow that: toolgate servers update ${label} --allow-host ${shellWord(host)}`,
    );
}
