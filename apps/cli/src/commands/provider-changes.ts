import type { Command } from 'commander';
import type { ProviderChangeView } from '#admin/provider.schema';
import { route, withQuery } from '../api/admin-api.js';
import { CliError } from '../terminal/cli-error.js';
import { counted, revealed, revealedJson } from '../terminal/output.js';
import { askIfAttended } from '../terminal/prompts.js';
import type { CommandContext } from './command-context.js';

/** The changes of a provider can be reached through it, and through each of its accounts. */
export function defineChangeCommands(
  parent: Command,
  context: CommandContext,
  kind: 'provider' | 'account',
): void {
  const name = kind === 'provider' ? '<id>' : '<label>';
  const waiting = (id: string): Promise<ProviderChangeView[]> =>
    context.api.list(route(`${kind}s`, id, 'changes'));
  parent
    .command(`changes ${name}`)
    .description(
      'show the operations that a new import has added, changed or removed, and that wait to be accepted',
    )
    .action(async (id: string) => {
      const changes = await waiting(id);
      context.output.result(changes, changes.length > 0 ? changeLines(changes) : ['No change waits.']);
    });

  parent
    .command(`accept ${name} [change...]`)
    .description('accept the changes with these ids, for all accounts of the provider')
    .option('--all', 'all that wait now')
    .option('--force', 'although its accounts would then permit more')
    .option('-y, --yes', 'do not ask')
    .action(
      async (
        id: string,
        given: string[],
        { all, force, yes }: Partial<Record<'all' | 'force' | 'yes', boolean>>,
      ) => {
        if (given.length > 0 === Boolean(all))
          throw new CliError(
            'invalid',
            `Give either ids as "toolgate ${kind}s changes ${id}" lists them, or --all.`,
          );
        const changes = all ? await waiting(id) : [];
        const ids = all ? changes.map((change) => change.id) : given;
        if (ids.length === 0) return context.output.result({ accepted: [] }, ['No change waits.']);
        await askAbout(context, changes, `Accept ${counted(changes.length, 'change')}?`, yes);
        const path = withQuery(route(`${kind}s`, id, 'changes', 'accept'), { force });
        await context.api.request('POST', path, { ids }).catch((error: Error) => {
          error.message = error.message.replace('?force=true, or apply --force', '--force');
          throw error;
        });
        context.output.result({ accepted: ids }, [`Accepted ${counted(ids.length, 'change')}.`]);
      },
    );
}

/** Shows the changes, if there are any, to a person at a terminal before the question. */
export function askAbout(
  { terminal, output }: CommandContext,
  changes: ProviderChangeView[],
  question: string,
  yes?: boolean,
): Promise<void> {
  return askIfAttended(terminal, yes, () => {
    output.remark(...changeLines(changes));
    return changes.length > 0 && question;
  });
}

export function changeLines(changes: ProviderChangeView[]): string[] {
  return changes.flatMap(({ id, name, change, accepted, proposed, diff }) => [
    `${id}  ${change}  ${revealed(name)}`,
    ...{ added: [proposed], changed: diff, removed: [{ endpoint: accepted?.endpoint }] }[change].map(
      (part) => `  ${revealedJson(part)}`,
    ),
  ]);
}
