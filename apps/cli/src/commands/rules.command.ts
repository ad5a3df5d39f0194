import { Argument, type Command } from 'commander';
import type { Explain, NewRule, RulePatch, RuleQuery, RuleView } from '#admin/rule.schema';
import type { Effect } from '#contracts/state';
import { route } from '../api/admin-api.js';
import { audienceOf, titleOfRule } from '../api/rule-audience.js';
import { type Columns, tableOf } from '../terminal/output.js';
import { askIfAttended } from '../terminal/prompts.js';
import { readArguments } from './call-arguments.js';
import { EFFECTS } from './choices.js';
import type { CommandContext } from './command-context.js';
import { choice, idFrom, requireChange } from './options.js';
import { approverOption, type RuleOptions, withRuleOptions } from './rule-options.js';
import { defineSimulate } from './simulate.command.js';

const COLUMNS: Columns<RuleView> = {
  ID: ({ id }) => id,
  CONNECTION: ({ connection }) => connection,
  TARGET: ({ target }) => target,
  EFFECT: ({ effect, approver }) => (approver === 'other' ? `${effect} by another` : effect),
  FOR: (rule) => (rule.own ? 'yourself' : audienceOf(rule)),
  WHEN: ({ when }) => when,
  NOTE: ({ matchesNothing, warning, fromApproval }) =>
    [matchesNothing && 'matches nothing', warning && 'restricts nothing', fromApproval && 'from an approval']
      .filter(Boolean)
      .join(', ') || null,
};

function adviceOn({ warning, suggestedRule }: RuleView): string[] {
  return warning && suggestedRule ? [warning, `The condition of that rule: ${suggestedRule.when}`] : [];
}

export function define(rules: Command, context: CommandContext): void {
  const show = (rule: RuleView): void =>
    context.output.result(rule, [...tableOf([rule], COLUMNS), ...adviceOn(rule)]);

  rules
    .command('list', { isDefault: true })
    .description('list the rules that you can change')
    .option('--connection <label>', 'only those of this server or account')
    .action(async (query: Pick<RuleQuery, 'connection'>) =>
      context.output.list(await context.api.list<RuleView>('/rules', query), COLUMNS),
    );

  withRuleOptions(rules.command('add'))
    .description('add a rule')
    .argument('<connection>', 'a server, an account, or "toolgate" for the built-in tools')
    .argument('<target>', `a tool, a scope, prompt:NAME, resource:URI, a risk class or '*'`)
    .addArgument(new Argument('<effect>').choices(EFFECTS))
    .action(async (connection: string, target: string, effect: Effect, options: RuleOptions) => {
      const body: NewRule = { connection, target, effect, ...options };
      show(await context.api.request('POST', '/rules', body));
    });

  rules
    .command('update')
    .argument('<id>', 'as the list shows it', idFrom('rules'))
    .description('change a rule')
    .addOption(choice('--effect <effect>', 'the new effect', EFFECTS))
    .option('--when <condition>', 'the new condition')
    .option('--no-when', 'take the condition away')
    .addOption(approverOption())
    .action(async (id: string, options: Omit<RulePatch, 'when'> & { when?: string | false }) => {
      const patch = requireChange<RulePatch>({
        // Only a review has an approver.
        ...(options.effect && options.effect !== 'review' && { approver: 'any' }),
        ...options,
        when: options.when === false ? null : options.when,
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
        const rule = (await context.api.list<RuleView>('/rules')).find((each) => each.id === id);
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
    .action(
      async (
        connection: string,
        target: string,
        json: string | undefined,
        options: Pick<Explain, 'agent' | 'person'>,
      ) => {
        const args = json ? await readArguments(json, context.terminal) : undefined;
        const body: Explain = { connection, target, ...options, arguments: args };
        context.output.record(await context.api.request('POST', '/policy/explain', body));
      },
    );

  defineSimulate(rules, context);
}
