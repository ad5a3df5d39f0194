import type { Command } from 'commander';
import type { SignIn } from '#admin/connection.schema';
import type { ConnectionView, Disconnected, GrantStatus, Started } from '#admin/grant.schema';
import type { Page } from '#contracts/page';
import { route } from '../api/admin-api.js';
import { askIfAttended } from '../terminal/prompts.js';
import type { CommandContext } from './command-context.js';
import { enterOwnCredential } from './own-credential.command.js';

/** The subcommands of servers and accounts that are about signing in to them with OAuth. */
export function defineSignInCommands(
  parent: Command,
  context: CommandContext,
  kind: 'server' | 'account',
): void {
  const pathOf = (label: string, ...more: string[]): string => route(`${kind}s`, label, ...more);

  parent
    .command('connect <label>')
    .description('print the link at which to sign in with OAuth, or ask for your own token')
    .action(async (label: string) => {
      const { takesCredential } = await context.api.get<ConnectionView>(pathOf(label, 'grant'));
      if (takesCredential) return enterOwnCredential(context, kind, label);
      const started = await context.api.request<Started>('POST', pathOf(label, 'connect'), {});
      context.output.remark('Open this in a browser within 15 minutes:');
      context.output.result(started, [started.authorizationUrl]);
    });

  parent
    .command('disconnect <label>')
    .description('revoke the OAuth grant')
    .option('-y, --yes', 'do not ask')
    .action(async (label: string, { yes }: { yes?: boolean }) => {
      const { status, grant, personal } = await context.api.get<ConnectionView>(pathOf(label, 'grant'));
      const whose = grant === 'shared' && !personal ? "Everybody's" : 'Your';
      await askIfAttended(
        context.terminal,
        yes,
        () =>
          status !== 'not_connected' &&
          `${whose} calls to ${label} fail until it is connected again. Disconnect it?`,
      );
      const answer = await context.api.request<Disconnected>('POST', pathOf(label, 'disconnect'));
      const unconfirmed =
        'Toolgate has forgotten the tokens, but their issuer has not confirmed that they are revoked.';
      context.output.result(answer, [
        `The ${kind} ${label} is disconnected.`,
        ...(answer.revokedUpstream ? [] : [answer.notice ?? unconfirmed]),
      ]);
    });

  parent
    .command('sign-ins [label]')
    .description(
      'list who has connected it; without a label, the state of your sign-ins at all servers and accounts',
    )
    .action(async (label?: string) => {
      const { api, output } = context;
      if (label)
        return output.list(await api.list<SignIn>(pathOf(label, 'sign-ins')), {
          WHOSE: ({ person }) => person ?? 'the workspace',
        });
      output.list((await api.get<Page<GrantStatus>>('/grants')).items, {
        LABEL: (grant) => grant.label,
        STATE: ({ status }) => status,
        REFUSAL: ({ refusal }) => refusal,
      });
    });
}
