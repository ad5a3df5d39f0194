import type { Command } from 'commander';
import type { SlackCode, SlackLink, SlackManifest, SlackView } from '#admin/slack.schema';
import { route } from '../api/admin-api.js';
import { CliError } from '../terminal/cli-error.js';
import { requireConsent, requireSecrets } from '../terminal/prompts.js';
import type { CommandContext } from './command-context.js';

export function define(slack: Command, context: CommandContext): void {
  slack
    .command('show', { isDefault: true })
    .description('show the set-up and its status')
    .action(async () => {
      const view = await context.api.get<SlackView>('/slack');
      context.output.record(view);
      if (view.status === 'off')
        context.output.remark(
          'Create an app from "toolgate slack manifest", then run "toolgate slack set CHANNEL".',
        );
    });

  slack
    .command('manifest')
    .description('print the manifest from which Slack creates the app')
    .action(async () => {
      const { manifest } = await context.api.get<SlackManifest>('/slack/manifest');
      context.output.result(JSON.parse(manifest) as object, manifest.split('\n'));
    });

  slack
    .command('set')
    .description(
      'post approvals in a channel; the first time, botToken and appToken are asked for, or read from stdin',
    )
    .argument('<channel>', 'its id, such as C0123456789')
    .option('--ask-tokens', 'replace the tokens')
    .option('-y, --yes', 'do not ask')
    .action(async (channel: string, { askTokens, yes }: { askTokens?: boolean; yes?: boolean }) => {
      const before = await context.api.get<SlackView>('/slack');
      const question = `Everybody in ${channel} will read the arguments of calls that need approval. Post them there?`;
      if (channel !== before.channel) await requireConsent(context.terminal, question, yes);
      const names = askTokens || before.status === 'off' ? ['botToken', 'appToken'] : [];
      const [botToken, appToken] = await requireSecrets(context.terminal, names);
      const view = await context.api.request<SlackView>('PUT', '/slack', { channel, botToken, appToken });
      context.output.result(view, [`Approvals are posted in ${channel} of ${view.team}.`]);
      context.output.remark(
        'A click counts once its Slack user is linked: toolgate slack link PERSON USER_ID',
      );
    });

  slack
    .command('remove')
    .description('stop deciding in Slack, and delete the tokens and links')
    .option('-y, --yes', 'do not ask')
    .action(async ({ yes }: { yes?: boolean }) => {
      await requireConsent(context.terminal, "Remove Slack, with its tokens and everybody's links?", yes);
      await context.api.request('DELETE', '/slack');
      context.output.result({ removed: 'slack' }, ['Removed Slack. Approvals still wait in the console.']);
    });

  slack
    .command('links')
    .description('list who is linked to a Slack user')
    .action(async () =>
      context.output.list(await context.api.list<SlackLink>('/slack/links'), {
        PERSON: ({ person }) => person,
        USER: ({ userId }) => userId,
        'VOUCHED BY': ({ vouchedBy }) => vouchedBy,
        SINCE: ({ createdAt }) => createdAt,
      }),
    );

  slack
    .command('link')
    .description('let a Slack user decide as a person; with no arguments, get a command that links you')
    .argument('[person]')
    .argument('[user-id]', 'the member id in their Slack profile, such as U0123456789')
    .action(async (person?: string, userId?: string) => {
      if (person === undefined) {
        const code = await context.api.request<SlackCode>('POST', '/slack/codes');
        context.output.result(code, [code.command]);
        return context.output.remark(
          'Send this in Slack within ten minutes. Whoever sends it decides as you.',
        );
      }
      if (!userId) throw new CliError('invalid', 'Give the Slack member id too, such as U0123456789.');
      const link = await context.api.request<SlackLink>('PUT', route('slack', 'links', person), { userId });
      context.output.result(link, [`${link.userId} now decides as ${link.person}.`]);
    });

  slack
    .command('unlink <person>')
    .description('end a link; "me" is your own')
    .action(async (person: string) => {
      await context.api.request('DELETE', route('slack', 'links', person));
      context.output.result({ unlinked: person }, [`Ended the link of ${person}.`]);
    });
}
