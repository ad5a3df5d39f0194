import type { Command } from 'commander';
import type { NatsAccess, WorkspacePatch, WorkspaceView } from '#admin/workspace.schema';
import { route } from '../api/admin-api.js';
import { CliError } from '../terminal/cli-error.js';
import { revealedJson } from '../terminal/output.js';
import { EFFECTS, PERSONAL_CONNECTIONS } from './choices.js';
import type { CommandContext } from './command-context.js';
import { choice, count, list, requireChange } from './options.js';
import { definePauseCommands } from './pause.command.js';
import { secondFactorNotes } from './second-factor-notes.js';

const ALL = '/api/v1/workspaces';

export function define(workspaces: Command, context: CommandContext): void {
  const pathOf = (id = context.workspace, ...more: string[]): string => ALL + route(id, ...more);
  const subcommand = (name: string, description: string): Command =>
    workspaces
      .command(name)
      .description(description)
      .argument('[id]', 'in place of the one that you work in');

  workspaces
    .command('list', { isDefault: true })
    .description('with the admin key: list the workspaces')
    .action(async () =>
      context.output.list(await context.api.list<WorkspaceView>(ALL).catch(hintAtShow), {
        ID: ({ id }) => id,
        NAME: ({ name }) => name,
        DEFAULT: ({ defaultEffect }) => defaultEffect,
      }),
    );

  subcommand('show', 'show every setting').action(async (id?: string) =>
    context.output.record(await context.api.get(pathOf(id))),
  );

  withWorkspaceOptions(workspaces.command('add <id>'))
    .description('with the admin key: add a workspace, which cannot be removed again')
    .action(async (id: string, options: WorkspacePatch) => {
      const added = await context.api.request<WorkspaceView>('POST', ALL, { id, ...options });
      context.output.result(added, [
        `Added the workspace ${added.id}. Next: toolgate people invite EMAIL --role admin --workspace ${added.id}`,
      ]);
    });

  withWorkspaceOptions(subcommand('update', 'change settings')).action(
    async (id: string | undefined, patch: WorkspacePatch) => {
      const changed = await context.api.request<WorkspaceView>('PATCH', pathOf(id), requireChange(patch));
      context.output.result(changed, [`Changed the workspace ${changed.id}.`]);
      if (patch.requireSecondFactor)
        context.output.remark(...(await secondFactorNotes(context.api, changed.id)));
    },
  );

  definePauseCommands(workspaces, context, { argument: '[id]', noun: 'workspace', pathOf });

  subcommand('nats-access', "print a new inbox, and the permissions for a platform's NATS user").action(
    async (id?: string) => {
      const access = await context.api.get<NatsAccess>(pathOf(id, 'nats-access'));
      context.output.result(access, revealedJson(access, 2).split('\n'));
    },
  );
}

function hintAtShow(error: unknown): never {
  if (error instanceof CliError && error.code === 'forbidden')
    error.details.push('For the workspace of your key: toolgate workspaces show');
  throw error;
}

function withWorkspaceOptions(command: Command): Command {
  return command
    .option('--name <text>', 'for people')
    .addOption(choice('--default-effect <effect>', 'for calls that nothing else decides', EFFECTS))
    .option('--audit-arguments', 'keep the arguments of every call in the audit log')
    .option('--no-audit-arguments', 'only those of reviewed calls')
    .option('--audit-results', 'keep the result of every call, for admins and auditors')
    .option('--no-audit-results', 'keep none')
    .option('--require-second-factor', 'of admins and power users who sign in by password')
    .option('--no-require-second-factor', 'leave it to each person')
    .option('--mark-quiet-seconds <n>', "a caller's marks lapse after so long without a call", count)
    .option('--share-personal-arguments', 'let managers read the arguments of calls to personal connections')
    .option('--no-share-personal-arguments', 'only their owners')
    .addOption(
      choice(
        '--personal-connections <who>',
        'who may have personal servers and accounts',
        PERSONAL_CONNECTIONS,
      ),
    )
    .option('--personal-groups <names>', 'with "groups": who may besides managers; the whole list', list)
    .option(
      '--personal-hosts <hosts>',
      'the hosts that those may have, as in *.example.com; the whole list',
      list,
    )
    .option(
      '--token-forwarding-origins <origins>',
      "where people's own tokens may be sent; the whole list",
      list,
    );
}
