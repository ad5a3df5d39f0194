import type { Command } from 'commander';
import type { ApprovalDecision, Denials, Denied } from '#admin/approval.schema';
import type { Approval, ApprovalDetail, ApprovalFilter } from '#contracts/approvals';
import { route } from '../api/admin-api.js';
import { lineOfFinding } from '../api/inspection-title.js';
import { CliError } from '../terminal/cli-error.js';
import { counted, fieldsOf, revealed } from '../terminal/output.js';
import { requireConsent } from '../terminal/prompts.js';
import { APPROVAL_STATUSES } from './choices.js';
import type { CommandContext } from './command-context.js';
import { sourceOf } from './marks.command.js';
import { choice, count, idFrom } from './options.js';

const STATUSES = [...APPROVAL_STATUSES, 'all'];
const DENIALS_A_REQUEST = 100;

type Filter = Omit<ApprovalFilter, 'status' | 'id'>;
type DenyOptions = Filter & { reason?: string; all?: boolean; yes?: boolean };

export function define(approvals: Command, context: CommandContext): void {
  const decide = async (id: string, decision: ApprovalDecision): Promise<void> => {
    const approval = await context.api.request<Approval>(
      'POST',
      route('approvals', id, 'decision'),
      decision,
    );
    const call = `The call of ${approval.tool} on ${approval.connection}`;
    const lines =
      approval.status === 'pending'
        ? [`${call} has your approval, and waits for more.`, ...demandsOf(approval)]
        : [`${call} is ${approval.status}.`];
    context.output.result(approval, lines);
  };

  withFilters(approvals.command('list', { isDefault: true }))
    .description('list approvals, newest first')
    .addOption(choice('--status <status>', 'which', STATUSES).default('pending'))
    .action(async ({ status, ...filter }: Filter & { status: ApprovalFilter['status'] | 'all' }) =>
      context.output.list(
        await context.api.list<Approval>('/approvals', status === 'all' ? filter : { ...filter, status }),
        {
          ID: ({ id }) => id,
          STATUS: (approval) => approval.status,
          OUTCOME: ({ outcome }) => outcome,
          CONNECTION: ({ connection }) => connection,
          TOOL: ({ tool }) => tool,
          CALLER: ({ agent, person }) => [agent, person].filter(Boolean),
          'WAITS FOR': ({ approvers }) =>
            approvers
              .filter(({ missing }) => missing > 0)
              .map(({ group, missing }) => `${missing} of ${group}`),
          FOUND: ({ findings }) => [...new Set(findings.map(({ detector }) => detector))],
          EXPIRES: ({ expiresAt }) => expiresAt,
        },
      ),
    );

  approvals
    .command('show')
    .argument('<id>', 'as the list shows it', idFrom('approvals'))
    .description('show a call with its exact arguments, what the rules say of it, and who has answered')
    .action(async (id: string) => {
      const approval = await context.api.get<ApprovalDetail>(route('approvals', id));
      const { approvers, answers, rules, ruleName, message, findings, marks, marksUnknown, ...fields } =
        approval;
      const notes = [
        ...rules.map(
          (rule) =>
            `${rule.own ? "The requester's own rule" : 'Rule'}: ${[rule.name, rule.message].filter(Boolean).join(': ')}`,
        ),
        ...findings.map(lineOfFinding),
        ...marks.map(
          (mark) => `Its caller was given ${mark.labels.join(', ')} by ${sourceOf(mark)} at ${mark.time}`,
        ),
        ...(marksUnknown ? ['What its caller had been given could not be read.'] : []),
        ...demandsOf(approval),
        ...answers.map(
          ({ person, decision, reason, answeredAt }) =>
            `${decision === 'approve' ? 'Approved' : 'Denied'} by ${person} at ${answeredAt}${reason ? `: ${reason}` : ''}`,
        ),
      ];
      // What a person approves must hide nothing from them.
      context.output.result(
        approval,
        [...fieldsOf(fields), ...(notes.length > 0 ? ['', ...notes] : [])].map(revealed),
      );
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
    .option('--for-seconds <n>', 'also allow this tool for this caller for so long', count)
    .action((id: string, options: Omit<ApprovalDecision, 'decision'>) =>
      decide(id, { decision: 'approve', ...options }),
    );

  withFilters(approvals.command('deny'))
    .argument('[ids...]', 'as the list shows them', (text: string, before: string[] = []) => [
      ...before,
      idFrom('approvals')(text),
    ])
    .description('refuse calls: those that are named, or with --all the pending ones that the filters find')
    .option('--all', 'in place of IDs')
    .option('--reason <text>', 'the agent is told')
    .option('-y, --yes', 'with --all, do not ask')
    .action(async (named: string[], { reason, all, yes, ...filter }: DenyOptions) => {
      if (all ? named.length > 0 : named.length === 0 || Object.keys(filter).length > 0)
        throw new CliError('invalid', 'Give either IDs, or --all with any filters.');
      if (named.length === 1) return decide(named[0]!, { decision: 'deny', reason });
      const ids = all
        ? (await context.api.list<Approval>('/approvals', { ...filter, status: 'pending' })).map(
            ({ id }) => id,
          )
        : named;
      if (all && ids.length > 0)
        await requireConsent(context.terminal, `Deny ${counted(ids.length, 'call')}?`, yes);
      await denyMany(context, ids, reason);
    });
}

function withFilters(command: Command): Command {
  return command
    .option('--connection <label>', 'only calls to this server or account')
    .option('--tool <name>', "only calls of this tool, by the server's own name")
    .option('--agent <name>', 'only calls of this agent')
    .option('--person <email>', 'only calls for this person')
    .option('--waiting-for-me', 'only those that your approval would bring forward');
}

function demandsOf({ approvers }: Approval): string[] {
  return approvers.map(
    ({ group, count: needed, missing, hasTooFewPeople }) =>
      `Needs ${needed} of the group ${group}${missing > 0 ? `; missing: ${missing}` : ''}.` +
      (hasTooFewPeople ? ' The group has too few people who may approve this call.' : ''),
  );
}

async function denyMany({ api, output }: CommandContext, ids: string[], reason?: string): Promise<void> {
  const done: Denied = { denied: [], skipped: [] };
  for (let at = 0; at < ids.length; at += DENIALS_A_REQUEST) {
    const body: Denials = { ids: ids.slice(at, at + DENIALS_A_REQUEST), reason };
    const { denied, skipped } = await api.request<Denied>('POST', '/approvals/deny', body);
    done.denied.push(...denied);
    done.skipped.push(...skipped);
  }
  output.result(done, [`Denied ${counted(done.denied.length, 'call')}.`]);
  if (done.skipped.length > 0)
    throw new CliError(
      'partlyDone',
      `Could not deny ${counted(done.skipped.length, 'call')}.`,
      done.skipped.map(({ id, detail }) => `${id}: ${detail}`),
    );
}
