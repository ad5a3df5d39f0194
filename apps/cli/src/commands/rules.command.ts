import { Argument, type Command } from 'commander';
import type { Explain, NewRule, RulePatch, RuleQuery, RuleView } from '#admin/rule.schema';
import type { Effect } from '#contracts/state';
import { route } from '../api/admin-api.js';
import { audienceOf, titleOfRule } from '../api/rule-audience.js';
import { type Columns, counted, FULL_WIDTH, tableOf } from '../terminal/output.js';
import { askIfAttended } from '../terminal/prompts.js';
import { readArguments } from './call-arguments.js';
import { EFFECTS } from './choices.js';
import type { CommandContext } from './command-context.js';
import { choice, idFrom, requireChange, list, time } from './options.js';
import {
  fieldsOfOptions,
  type RuleOptions,
  type SettingOptions,
  withRuleOptions,
  withSettingOptions,
} from './rule-options.js';
import { defineSimulate } from './simulate.command.js';

const COLUMNS: Columns<RuleView> = {
  ID: ({ id }) => id,
  NAME: ({ name }) => name,
  CONNECTION: ({ connection }) => connection,
  TARGET: ({ target }) => target,
  EFFECT: ({ effect, approver, approvers }) =>
    approvers
      ? `${effect} by ${approvers.count} of ${approvers.group}`
      : approver === 'other'
        ? `${effect} by another`
        : effect,
  FOR: (rule) => (rule.own ? 'yourself' : audienceOf(rule)),
  WHEN: ({ when }) => when,
  EXPIRES: ({ expiresAt }) => expiresAt,
  'LAST MATCH': ({ lastMatchedAt }) => (lastMatchedAt === null ? 'never' : lastMatchedAt),
  NOTE: ({ mode, observedCalls, matchesNothing, warning, fromApproval }) =>
    [
      mode === 'observe' &&
        `observing${observedCalls === undefined ? '' : `: ${counted(observedCalls, 'call')}`}`,
      matchesNothing && 'matches nothing',
      warning && 'restricts nothing',
      fromApproval && 'from an approval',
    ]
      .filter(Boolean)
      .join(', ') || null,
};

/** Only a review has these. */
const NO_REVIEW: RulePatch = {
  approver: 'any',
  approvers: null,
  holdSeconds: null,
  approvalExpirySeconds: null,
};

function adviceOn({ warning, suggestedRule }: RuleView): string[] {
  if (!warning) return [];
  return suggestedRule ? [warning, `The condition of that rule: ${suggestedRule.when}`] : [warning];
}

export function define(rules: Command, context: CommandContext): void {
  const show = (rule: RuleView): void =>
    context.output.result(rule, [...tableOf([rule], COLUMNS, FULL_WIDTH), ...adviceOn(rule)]);

  rules
    .command('list', { isDefault: true })
    .description('list the rules that you can change')
    .option('--connection <label>', "only those of this server or account, or with '*' the workspace's")
    .action(async (query: Pick<RuleQuery, 'connection'>) =>
      context.output.list(await context.api.list<RuleView>('/rules', query), COLUMNS, FULL_WIDTH),
    );

  withRuleOptions(rules.command('add'))
    .description('add a rule')
    .argument('<connection>', `a server, an account, "toolgate" for the built-in tools, or '*' for all`)
    .argument('<target>', `a tool, a scope, prompt:NAME, resource:URI, a risk class or '*'`)
    .addArgument(new Argument('<effect>').choices(EFFECTS))
    .action(async (connection: string, target: string, effect: Effect, options: RuleOptions) => {
      const body: NewRule = { connection, target, effect, ...fieldsOfOptions(options) };
      show(await context.api.request('POST', '/rules', body));
    });

  const ruleWith = async (id: string): Promise<RuleView | undefined> =>
    (await context.api.list<RuleView>('/rules')).find((each) => each.id === id);

  withSettingOptions(rules.command('update'))
    .argument('<id>', 'as the list shows it', idFrom('rules'))
    .description('change a rule')
    .addOption(choice('--effect <effect>', 'the new effect', EFFECTS))
    .option('--no-when', 'take the condition away')
    .option('--no-name', 'take the name away')
    .option('--no-message', 'take the message away')
    .option('--no-expires', 'keep it for good')
    .option('--no-approvers', 'ask no particular group')
    .option('--no-hold', "use the agent's or the instance's time")
    .option('--no-approval-expiry', "use the agent's or the instance's time")
    .action(async (id: string, options: SettingOptions & Pick<RulePatch, 'effect'>) => {
      const present = (options.approvers ?? options.approvals) ? await ruleWith(id) : undefined;
      const patch = requireChange<RulePatch>({
        ...(options.effect && options.effect !== 'review' && NO_REVIEW),
        ...fieldsOfOptions(options, present?.approvers),
      });
      show(await context.api.request('PATCH', route('rules', id), patch));
    });

  rules
    .command('remove')
    .argument('<id>', 'as the list shows it', idFrom('rules'))
    .description('remove a rule')
    .option('-y, --yes', 'do not ask')
    .action(async (id: string, { yes }: { yes?: boolean }) => {
      await askIfAttended(context.terminal, yes, async () => {
        const rule = await ruleWith(id);
        return rule && `Remove the rule "${titleOfRule(rule)}"?`;
      });
      await context.api.request('DELETE', route('rules', id));
      context.output.result({ removed: id }, [`Removed the rule ${id}.`]);
    });

  rules
    .command('explain <connection> <target> [arguments]')
    .description('give the effect of a call without making it')
    .option('--agent <name>', 'who calls')
    .option('--person <email>', 'for whom')
    .option('--at <time>', 'when, as in 3d or 2027-01-31T09:00+01:00 (default: now)', time(1))
    .option('--seen <labels>', "the caller's marks, or '' for none (default: its present ones)", list)
    .action(
      async (
        connection: string,
        target: string,
        json: string | undefined,
        options: Pick<Explain, 'agent' | 'person' | 'at' | 'seen'>,
      ) => {
        const args = json ? await readArguments(json, context.terminal) : undefined;
        const body: Explain = { connection, target, ...options, arguments: args };
        context.output.record(await context.api.request('POST', '/policy/explain', body));
      },
    );

  defineSimulate(rules, context);
}
