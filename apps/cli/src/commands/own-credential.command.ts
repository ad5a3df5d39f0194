import type { Command } from 'commander';
import type { OwnCredentialInput, OwnCredentialView } from '#admin/own-credential.schema';
import type { ServerPatch } from '#admin/server.schema';
import { route } from '../api/admin-api.js';
import { describeUse } from '../api/hosted-secrets.js';
import { CliError } from '../terminal/cli-error.js';
import { askIfAttended, requireSecrets } from '../terminal/prompts.js';
import type { CommandContext } from './command-context.js';
import { list } from './options.js';

type Kind = 'server' | 'account';

/** The subcommands of servers and accounts that are about a person's own token. */
export function defineOwnCredentialCommands(parent: Command, context: CommandContext, kind: Kind): void {
  const pathOf = (label: string): string => route(`${kind}s`, label, 'credential');

  parent
    .command('credential <label>')
    .description('show whether you have entered a token of your own')
    .action(async (label: string) => {
      const view = await context.api.get<OwnCredentialView>(pathOf(label));
      context.output.result(view, [stateOf(view, kind, label)]);
    });

  parent
    .command('set-credential <label>')
    .description('enter your own token, which is asked for or read from stdin')
    .option('--header <name>', 'where no manager has named the headers: one to enter', list)
    .action((label: string, { header }: { header?: string[] }) =>
      enterOwnCredential(context, kind, label, header),
    );

  parent
    .command('remove-credential <label>')
    .description('remove your own token')
    .option('-y, --yes', 'do not ask')
    .action(async (label: string, { yes }: { yes?: boolean }) => {
      await askIfAttended(
        context.terminal,
        yes,
        () => `Your calls to ${label} fail without it. Remove your token?`,
      );
      await context.api.request('DELETE', pathOf(label));
      context.output.result({ removed: label }, [`Toolgate now has no token of yours for ${label}.`]);
    });
}

export async function enterOwnCredential(
  { api, output, terminal }: CommandContext,
  kind: Kind,
  label: string,
  header: string[] = [],
): Promise<void> {
  const path = route(`${kind}s`, label, 'credential');
  const { takes, headerNames, secrets, version } = await api.get<OwnCredentialView>(path);
  if (header.some((name) => /[\s:=]/.test(name)))
    throw new CliError('invalid', '--header takes only a name. The value is asked for, or read from stdin.');
  if (header.length > 0 && takes !== 'headers') throw new CliError('invalid', `${label} takes no headers.`);
  const names = {
    token: ['token'],
    headers: header.length > 0 ? header : headerNames,
    secrets: secrets.map(({ name }) => name),
  }[takes];
  if (names.length === 0) throw new CliError('invalid', 'Name each header with --header.');
  for (const secret of secrets) output.remark(`${secret.name} is a secret that ${describeUse(secret)}.`);
  const values = await requireSecrets(terminal, names);
  const byName = Object.fromEntries(names.map((name, at) => [name, values[at]!]));
  const body: OwnCredentialInput = { version, ...(takes === 'token' ? byName : { [takes]: byName }) };
  const view = await api.request<OwnCredentialView>('PUT', path, body);
  if (view.status === 'needs_reconnect') throw new CliError('upstream', stateOf(view, kind, label));
  output.result(view, [`Stored your token for ${label}. Only calls that are made for you use it.`]);
}

/** The `auth` for `--grant per_person` with `--auth bearer` or `--header`, for which nothing is asked. */
export function ownAuthOf(options: {
  auth?: string;
  header?: string[];
  grant?: string;
}): ServerPatch['auth'] {
  const { auth, header, grant } = options;
  if (grant !== 'per_person') return undefined;
  if (header) return { type: 'headers', headerNames: header, grant };
  return auth === 'bearer' ? { type: auth, grant } : undefined;
}

function stateOf({ status, enteredAt }: OwnCredentialView, kind: Kind, label: string): string {
  const command = `toolgate ${kind}s set-credential ${label}`;
  if (status === 'not_connected') return `You have entered no token for ${label}. Next: ${command}`;
  return status === 'needs_reconnect'
    ? `Your token is stored, but ${label} has refused it. Enter another: ${command}`
    : `You entered your token for ${label} at ${enteredAt}.`;
}
