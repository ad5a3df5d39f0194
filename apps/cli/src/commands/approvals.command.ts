import type { Command } from 'commander';
import type { ApprovalQuery, ApprovalDecision } from '#admin/approval.schema';
import type { Approval, ApprovalDetail } from '#contracts/approvals';
import { route } from '../api/admin-api.js';
import { fieldsOf, revealed } from '../terminal/output.js';
import { APPROVAL_STATUSES } from './choices.js';
import type { CommandContext } from './command-context.js';
import { choice, idFrom } from './options.js';

const STATUSES = [...APPROVAL_STATUSES, 'all'];

export function define(approvals: Command, context: CommandContext): void {
  const decide =
    (decision: ApprovalDecision['decision']) =>
    async (id: string, options: Pick<ApprovalDecision, 'always' | 'alwaysFor' | 'reason'>) => {
      const path = route('approvals', id, 'decision');
      const approval = await context.api.request<Approval>('POST', path, {
        decision,
        ...options,
      } satisfies ApprovalDecision);
      context.output.result(approval, [
        `The call of ${approval.tool} on ${approval.connection} is ${approval.status}.`,
      ]);
    };

  approvals
    .command('list', { isDefault: true })
    .description('list approvals, newest first')
    .addOption(choice('--status <status>', 'which', STATUSES).default('pending'))
    .action(async ({ status }: { status: ApprovalQuery['status'] | 'all' }) =>
      context.output.list(
        await context.api.list<Approval>('/approvals', status === 'all' ? {} : { status }),
        {
          ID: ({ id }) => id,
          STATUS: (approval) => approval.status,
          OUTCOME: ({ outcome }) => outcome,
          CONNECTION: ({ connection }) => connection,
          TOOL: ({ tool }) => tool,
          CALLER: ({ agent, person }) => [agent, person].filter(Boolean),
          EXPIRES: ({ expiresAt }) => expiresAt,
        },
      ),
    );

  approvals
    .command('show')
    .argument('<id>', 'as the list shows it', idFrom('approvals'))
    .description('show a call with its exact arguments')
    .action(async (id: string) => {
      const approval = await context.api.get<ApprovalDetail>(route('approvals', id));
      // What a person approves must hide nothing from them.
      context.output.result(approval, fieldsOf(approval).map(revealed));
    });

  approvals
    .command('approve')
    .argument('<id>', 'as the list shows it', idFrom('approvals'))
    .description('let the call run once')
    .option('--always', 'also save a rule that allows this tool for this caller')
    .addOption(
      choice('--always-for <whom>', 'with "person", for all of their agents', ['caller', 'person']).implies({
        always: true,
      }),
    )
    .action(decide('approve'));

  approvals
    .command('deny')
    .argument('<id>', 'as the list shows it', idFrom('approvals'))
    .description('refuse the call')
    .option('--reason <text>', 'the agent is told')
    .action(decide('deny'));
}
