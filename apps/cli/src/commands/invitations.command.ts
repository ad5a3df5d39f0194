import type { Command } from 'commander';
import type { InvitationView, IssuedInvitation, NewInvitation } from '#admin/people.schema';
import { route } from '../api/admin-api.js';
import { CliError } from '../terminal/cli-error.js';
import { requireConsent } from '../terminal/prompts.js';
import { ROLES } from './choices.js';
import type { CommandContext } from './command-context.js';
import { choice, list } from './options.js';

export function withStandingOptions(command: Command): Command {
  return command
    .addOption(choice('--role <role>', 'what they may manage', ROLES))
    .option('--groups <names>', 'the whole list, separated by commas', list);
}

/** The subcommands of `people` that are about invitations. */
export function defineInvitationCommands(people: Command, context: CommandContext): void {
  async function invite(body: Partial<NewInvitation>): Promise<void> {
    const issued = await context.api.request<IssuedInvitation>('POST', '/invitations', body);
    context.output.result(issued, [issued.url]);
    context.output.remark(
      `No mail was sent: give this link to ${issued.email}. It works once, until ${issued.expiresAt}.`,
    );
  }

  withStandingOptions(people.command('invite <email>'))
    .description('print a link by which a person joins; an earlier one of theirs stops working')
    .action((email: string, options: Pick<NewInvitation, 'role' | 'groups'>) =>
      invite({ email, ...options }),
    );

  people
    .command('reset-password <email>')
    .description('with the admin key: print a link at which they set a new password')
    .option('-y, --yes', 'do not ask')
    .action(async (email: string, { yes }: { yes?: boolean }) => {
      // A mistyped address would otherwise invite a stranger.
      await context.api.get(route('people', email));
      const loss = `Using the link ends the sessions, keys and webhooks of ${email} in every workspace, agents' keys that they made included.`;
      await requireConsent(context.terminal, [loss, 'Make it?'], yes);
      await invite({ email, resetPassword: true });
    });

  people
    .command('invitations')
    .description('list the open invitations')
    .action(async () =>
      context.output.list(await context.api.list<InvitationView>('/invitations'), {
        EMAIL: ({ email }) => email,
        ROLE: ({ role }) => role,
        GROUPS: ({ groups }) => groups,
        FOR: ({ resetPassword }) => (resetPassword ? 'a new password' : 'joining'),
        'MADE BY': ({ madeBy }) => madeBy,
        EXPIRES: ({ expiresAt }) => expiresAt,
      }),
    );

  people
    .command('withdraw <email>')
    .description('withdraw an invitation')
    .action(async (email: string) => {
      const open = await context.api.list<InvitationView>('/invitations');
      const found = open.find((each) => each.email === email.trim().toLowerCase());
      if (!found) throw new CliError('notFound', `There is no open invitation of ${email}.`);
      await context.api.request('DELETE', route('invitations', found.id));
      context.output.result({ withdrawn: found.email }, [`Withdrew the invitation of ${found.email}.`]);
    });
}
