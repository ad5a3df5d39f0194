import type { Command, Option } from 'commander';
import type { NewRule } from '#admin/rule.schema';
import { APPROVERS } from './choices.js';
import { choice } from './options.js';

export type RuleOptions = Omit<NewRule, 'connection' | 'target' | 'effect'>;

export const approverOption = (): Option =>
  choice('--approver <who>', 'with "other", nobody approves a call made for them', APPROVERS);

export function withRuleOptions(command: Command): Command {
  return command
    .option('--agent <name>', 'only for this agent')
    .option('--group <name>', 'only for this group')
    .option('--person <email>', 'only for this person')
    .option('--own', 'only for yourself; it can only tighten')
    .option('--force', 'although the server does not list the tool or prompt')
    .option('--when <condition>', 'CEL, as in "args.amount > 100"')
    .addOption(approverOption());
}
