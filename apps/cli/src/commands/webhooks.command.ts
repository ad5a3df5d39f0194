import type { Command } from 'commander';
import type { CreatedWebhook, WebhookPatch, WebhookView } from '#admin/webhook.schema';
import type { Delivery } from '#contracts/decisions';
import type { Page } from '#contracts/page';
import { route } from '../api/admin-api.js';
import { CliError } from '../terminal/cli-error.js';
import { shellWord } from '../terminal/output.js';
import { requireConsent, requireSecrets } from '../terminal/prompts.js';
import { EVENTS, WEBHOOK_FORMATS } from './choices.js';
import type { CommandContext } from './command-context.js';
import { choice, choices, requireChange } from './options.js';

export function define(webhooks: Command, context: CommandContext): void {
  async function pathOf(name: string, ...more: string[]): Promise<string> {
    const all = await context.api.list<WebhookView>('/webhooks');
    const found = all.find((each) => each.name === name) ?? all.find(({ id }) => id === name);
    if (!found) throw new CliError('notFound', `There is no webhook "${name}".`);
    return route('webhooks', found.id, ...more);
  }

  webhooks
    .command('list', { isDefault: true })
    .description('list the webhooks with their status')
    .action(async () =>
      context.output.list(await context.api.list<WebhookView>('/webhooks'), {
        NAME: ({ name }) => name,
        URL: ({ url }) => url,
        FORMAT: ({ format }) => format,
        STATUS: ({ status }) => status,
        ERROR: ({ lastError }) => lastError,
      }),
    );

  webhooks
    .command('show <name>')
    .description('show every setting')
    .action(async (name: string) => context.output.record(await context.api.get(await pathOf(name))));

  withWebhookOptions(webhooks.command('add'))
    .description('add a webhook, and print its signing secret this once')
    .argument('<name>')
    .argument('[url]', `"-" or none asks for a URL that holds a secret, as Slack's do`)
    .action(async (name: string, given: string | undefined, options: WebhookPatch) => {
      const [url] = given && given !== '-' ? [given] : await requireSecrets(context.terminal, ['url']);
      const added = await context.api.request<CreatedWebhook>('POST', '/webhooks', { name, url, ...options });
      context.output.result(added, [added.secret]);
      context.output.remark(
        `The signing secret is not shown again. Next: toolgate webhooks test ${shellWord(added.name)}`,
      );
    });

  withWebhookOptions(webhooks.command('update <name>'))
    .description('change its name, events or format; for another URL, add a new one')
    .option('--name <text>', 'the new name')
    .action(async (name: string, patch: WebhookPatch) => {
      const changed = await context.api.request<WebhookView>(
        'PATCH',
        await pathOf(name),
        requireChange(patch),
      );
      context.output.result(changed, [`Changed the webhook ${changed.name}.`]);
    });

  webhooks
    .command('test <name>')
    .description('send it a test event')
    .action(async (name: string) => {
      const delivery = await context.api.request<Delivery>('POST', await pathOf(name, 'test'));
      context.output.result(delivery, delivery.lastError ? [] : [`The test was delivered to ${name}.`]);
      if (delivery.lastError)
        throw new CliError('upstream', `The test of ${name} failed. ${delivery.lastError}`);
    });

  webhooks
    .command('deliveries <name>')
    .description('list its latest 100 deliveries')
    .action(async (name: string) =>
      context.output.list((await context.api.get<Page<Delivery>>(await pathOf(name, 'deliveries'))).items, {
        TIME: ({ createdAt }) => createdAt,
        EVENT: ({ event }) => event,
        STATUS: ({ status }) => status,
        ATTEMPTS: ({ attempts }) => attempts,
        NEXT: ({ nextAttemptAt }) => nextAttemptAt,
        ERROR: ({ lastError }) => lastError,
      }),
    );

  webhooks
    .command('remove <name>')
    .description('remove it with its secret, and with the events that wait for it')
    .option('-y, --yes', 'do not ask')
    .action(async (name: string, { yes }: { yes?: boolean }) => {
      const path = await pathOf(name);
      const question = `Remove the webhook ${name} with its secret, and with the events that wait for it?`;
      await requireConsent(context.terminal, question, yes);
      await context.api.request('DELETE', path);
      context.output.result({ removed: name }, [`Removed the webhook ${name}.`]);
    });
}

function withWebhookOptions(command: Command): Command {
  return command
    .addOption(choices('--events <names>', 'the whole list; at first all but call-finished', EVENTS))
    .addOption(choice('--format <format>', 'JSON, or a sentence for Slack', WEBHOOK_FORMATS));
}
