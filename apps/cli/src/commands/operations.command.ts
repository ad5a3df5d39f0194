import { type Command, Option } from 'commander';
import type { AccountView, OperationView } from '#admin/account.schema';
import { route } from '../api/admin-api.js';
import { CliError } from '../terminal/cli-error.js';
import { counted, gist } from '../terminal/output.js';
import type { CommandContext } from './command-context.js';
import { list } from './options.js';

interface PickOptions {
  tag?: string[];
  none?: boolean;
  default?: boolean;
}

export function defineOperationCommands(accounts: Command, context: CommandContext): void {
  accounts
    .command('operations <label>')
    .description('list its operations, and whether each is listed as a tool')
    .option('--search <words>', 'in their ids, endpoints, summaries and tags')
    .option('--tag <tag>', 'only those with this tag')
    .option('--listed', 'only those that are listed as tools')
    .action(async (label: string, query: object) =>
      context.output.list(
        await context.api.list<OperationView>(route('accounts', label, 'operations'), query),
        {
          OPERATION: ({ id }) => id,
          LISTED: ({ listed }) => listed,
          RISK: ({ risk }) => risk,
          TAGS: ({ tags }) => tags,
          ENDPOINT: ({ endpoint }) => endpoint,
          SUMMARY: ({ summary }) => gist(summary),
        },
      ),
    );

  accounts
    .command('pick <label> [operation...]')
    .description('list these operations as tools, in place of those picked before')
    .option('--tag <tags>', 'and those with these tags, separated by commas', list)
    .addOption(new Option('--none', 'leave all to search').conflicts(['tag', 'default']))
    .addOption(
      new Option('--default', 'all of a small provider of your own, and otherwise none').conflicts('tag'),
    )
    .action(async (label: string, names: string[], options: PickOptions) => {
      const tags = options.tag ?? [];
      if (names.length + tags.length > 0 === Boolean(options.none ?? options.default))
        throw new CliError('invalid', 'Give either operations and --tag, or --none, or --default.');
      const { api, output } = context;
      const listedOperations = options.default ? null : { tags, names };
      const account = await api.request<AccountView>('PATCH', route('accounts', label), { listedOperations });
      const listed = await api.list(route('accounts', label, 'operations'), { listed: true });
      output.result(account, [`The account ${label} lists ${counted(listed.length, 'operation')} as tools.`]);
    });
}
