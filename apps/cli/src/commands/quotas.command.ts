import { type Command, InvalidArgumentError } from 'commander';
import type { NewQuota, QuotaPatch, QuotaView } from '#admin/quota.schema';
import { describeLimit } from '#contracts/quota-limit';
import { route } from '../api/admin-api.js';
import { audienceOfQuota, titleOfQuota } from '../api/quota-title.js';
import { type Columns, counted, tableOf } from '../terminal/output.js';
import { askIfAttended } from '../terminal/prompts.js';
import type { CommandContext } from './command-context.js';
import { choice, idFrom, requireChange } from './options.js';

const UNIT_SECONDS: Record<string, number> = { '': 1, s: 1, m: 60, h: 3600, d: 86_400 };
const WINDOW = 'seconds, or a span such as 30m, 1h or 7d';

const COLUMNS: Columns<QuotaView> = {
  ID: ({ id }) => id,
  NAME: ({ name }) => name,
  CONNECTION: ({ connection }) => connection,
  TARGET: ({ target }) => target,
  FOR: audienceOfQuota,
  USED: ({ used }) => used ?? 'unknown',
  LIMIT: describeLimit,
  NOTE: ({ mode, observedCalls, matchesNothing }) =>
    [
      mode === 'observe' && 'only observes',
      mode === 'observe' && observedCalls && `would have refused ${counted(observedCalls, 'call')}`,
      matchesNothing && 'matches nothing',
    ]
      .filter(Boolean)
      .join(', ') || null,
};

const POOL_COLUMNS: Columns<NonNullable<QuotaView['pools']>[number]> = {
  POOL: ({ agent, person }) => (agent ? `agent ${agent}` : (person ?? '(removed)')),
  USED: ({ used }) => used,
};

function amount(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a number in digits, such as 2000 or 99.5.');
}

function seconds(text: string): number {
  const [, length, unit = ''] = /^(\d+)([smhd]?)$/.exec(text) ?? [];
  if (length) return Number(length) * UNIT_SECONDS[unit]!;
  throw new InvalidArgumentError(`Give ${WINDOW}.`);
}

function withSettings(command: Command): Command {
  return command
    .option('--sum <expression>', 'what a call takes, as in "args.amount"; without it, calls are counted')
    .option('--name <text>', 'for lists and the audit log')
    .option('--message <text>', 'shown to the agent that it refuses')
    .addOption(choice('--mode <mode>', 'with "observe" it only records', ['enforce', 'observe']));
}

export function define(quotas: Command, context: CommandContext): void {
  const show = (quota: QuotaView): void =>
    context.output.result(quota, [
      ...tableOf([quota], COLUMNS),
      ...(quota.pools?.length ? ['', ...tableOf(quota.pools, POOL_COLUMNS)] : []),
    ]);
  const subcommand = (name: string, description: string): Command =>
    quotas.command(name).description(description).argument('<id>', 'as the list shows it', idFrom('quotas'));

  quotas
    .command('list', { isDefault: true })
    .description('list the quotas that you manage, with their use')
    .option('--connection <label>', 'only those of this server or account')
    .action(async (query: { connection?: string }) =>
      context.output.list(await context.api.list<QuotaView>('/quotas', query), COLUMNS),
    );

  subcommand('show', 'show a quota with its fullest pools').action(async (id: string) =>
    show(await context.api.get(route('quotas', id))),
  );

  withSettings(quotas.command('add'))
    .description('add a quota')
    .argument('<connection>', `a server, an account, or '*' for all`)
    .argument('<target>', `a tool, a scope, prompt:NAME, resource:URI, a risk class or '*'`)
    .requiredOption('--limit <number>', 'the most calls, or the most of the sum, in any window', amount)
    .requiredOption('--window <span>', WINDOW, seconds)
    .option('--agent <name>', 'only for this agent')
    .option('--group <name>', 'only for this group')
    .option('--person <email>', 'only for this person')
    .addOption(choice('--per <party>', 'a pool for each, and not one for all', ['agent', 'person']))
    .option('--force', 'although the server does not list the tool or prompt')
    .action(async (connection: string, target: string, options: Omit<NewQuota, 'connection' | 'target'>) =>
      show(
        await context.api.request('POST', '/quotas', { connection, target, ...options } satisfies NewQuota),
      ),
    );

  withSettings(subcommand('update', 'change a quota; what has been used stays'))
    .option('--limit <number>', 'the new limit', amount)
    .option('--window <span>', WINDOW, seconds)
    .option('--no-sum', 'count calls')
    .option('--no-name', 'take the name away')
    .option('--no-message', 'take the message away')
    .action(async (id: string, options: Record<string, unknown>) => {
      const fields = Object.entries(options).map(([name, value]) => [name, value === false ? null : value]);
      const patch = requireChange(Object.fromEntries(fields) as QuotaPatch);
      show(await context.api.request('PATCH', route('quotas', id), patch));
    });

  subcommand('remove', 'remove a quota with its count')
    .option('-y, --yes', 'do not ask')
    .action(async (id: string, { yes }: { yes?: boolean }) => {
      await askIfAttended(
        context.terminal,
        yes,
        async () => `Remove the quota "${titleOfQuota(await context.api.get(route('quotas', id)))}"?`,
      );
      await context.api.request('DELETE', route('quotas', id));
      context.output.result({ removed: id }, [`Removed the quota ${id}.`]);
    });
}
