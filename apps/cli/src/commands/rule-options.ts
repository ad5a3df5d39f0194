import { type Command, InvalidArgumentError } from 'commander';
import type { NewRule, RulePatch } from '#admin/rule.schema';
import { CliError } from '../terminal/cli-error.js';
import { APPROVERS } from './choices.js';
import { choice, count, time } from './options.js';

/** False stands for an option such as --no-name. */
export type SettingOptions = Pick<RulePatch, 'approver' | 'mode'> & {
  approvals?: number;
} & Partial<Record<'when' | 'name' | 'message' | 'expires' | 'approvers', string | false>> &
  Partial<Record<'hold' | 'approvalExpiry', number | false>>;

export type RuleOptions = Pick<NewRule, 'agent' | 'group' | 'person' | 'own' | 'force'> & SettingOptions;

function seconds(text: string): number {
  if (/^\d{1,10}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number of seconds.');
}

export function withRuleOptions(command: Command): Command {
  return withSettingOptions(
    command
      .option('--agent <name>', 'only for this agent')
      .option('--group <name>', 'only for this group')
      .option('--person <email>', 'only for this person')
      .option('--own', 'only for yourself; it can only tighten')
      .option('--force', 'although the server does not list the tool or prompt'),
  );
}

/** What can be changed of a rule later too. */
export function withSettingOptions(command: Command): Command {
  return command
    .option('--when <condition>', 'CEL, as in "args.amount > 100"')
    .option('--name <text>', 'for lists and the audit log')
    .option('--message <text>', 'shown to the agent that it refuses, and to the approver')
    .option('--expires <time>', 'when it ends, as in 7d or 2027-01-31T17:00+01:00', time(1))
    .addOption(
      choice('--mode <mode>', 'with "observe" it only records what it would do', ['enforce', 'observe']),
    )
    .addOption(choice('--approver <who>', 'with "other", nobody approves a call made for them', APPROVERS))
    .option('--approvers <group>', 'the group whose people decide a review')
    .option('--approvals <n>', 'how many of them must approve (default: 1)', count)
    .option('--hold <seconds>', 'how long a caller is held for a decision', seconds)
    .option('--approval-expiry <seconds>', 'how long an approval lasts', seconds);
}

/** The fields of a request. `present` completes approvers of which only the group or the number is given. */
export function fieldsOfOptions<Options extends SettingOptions>(
  { when, name, message, expires, approvers, approvals, hold, approvalExpiry, ...others }: Options,
  present?: NewRule['approvers'],
): Omit<Options, keyof SettingOptions> & RulePatch {
  const orNull = <Value>(value: Value | false): Value | null => (value === false ? null : value);
  const group = approvers ?? (approvals && present?.group);
  if (approvals && !group)
    throw new CliError('invalid', '--approvals needs --approvers, which names their group.');
  const fields: RulePatch = {
    when: orNull(when),
    name: orNull(name),
    message: orNull(message),
    expiresAt: orNull(expires),
    approvers:
      typeof group === 'string'
        ? { group, count: approvals ?? present?.count }
        : group === false
          ? null
          : undefined,
    holdSeconds: orNull(hold),
    approvalExpirySeconds: orNull(approvalExpiry),
  };
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return { ...(others as Omit<Options, keyof SettingOptions>), ...(Object.fromEntries(given) as RulePatch) };
}
