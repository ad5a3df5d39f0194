import type { Command } from 'commander';
import type { ClearedMarks, ClearMarks, MarkQuery } from '#admin/mark.schema';
import type { Mark, MarkedCaller } from '#contracts/marks';
import { counted, FULL_WIDTH } from '../terminal/output.js';
import { askIfAttended } from '../terminal/prompts.js';
import type { CommandContext } from './command-context.js';

type Whose = Pick<MarkQuery, 'agent' | 'person'>;

export function sourceOf({ tool, connection }: Mark): string {
  return connection === null ? 'a personal connection' : `${tool} on ${connection}`;
}

export function define(marks: Command, context: CommandContext): void {
  const withFilters = (command: Command): Command =>
    command
      .option('--agent <name>', 'only those of this agent')
      .option('--person <email>', 'only those of this person, or "me"');

  withFilters(marks.command('list', { isDefault: true }))
    .description('list the callers that have been given labelled results lately')
    .action(async (whose: Whose) =>
      context.output.list(
        await context.api.list<MarkedCaller>('/marks', whose),
        {
          AGENT: ({ agent }) => agent,
          PERSON: ({ person }) => person,
          SEEN: ({ seen }) => seen,
          'SET BY': (caller) => caller.marks.map(sourceOf),
          LAPSES: ({ lapsesAt }) => lapsesAt,
        },
        FULL_WIDTH,
      ),
    );

  withFilters(marks.command('clear'))
    .description('clear marks, once the conversation that read those results has ended')
    .option('-y, --yes', 'do not ask')
    .action(async ({ yes, ...whose }: Whose & { yes?: boolean }) => {
      await askIfAttended(
        context.terminal,
        yes,
        async () => 'A conversation that goes on could then send out what it has read. Clear the marks?',
      );
      const answer = await context.api.request<ClearedMarks>(
        'POST',
        '/marks/clear',
        whose satisfies ClearMarks,
      );
      context.output.result(answer, [`Cleared the marks of ${counted(answer.cleared, 'caller')}.`]);
    });
}
