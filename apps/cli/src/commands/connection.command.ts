import type { Command } from 'commander';
import type { AccountPatch, AccountView } from '#admin/account.schema';
import type { connectionSettings, RiskPatch, SignIn } from '#admin/connection.schema';
import type { LabelPatch } from '#admin/mark.schema';
import type { ServerPatch, ServerView } from '#admin/server.schema';
import type { Risk } from '#contracts/state';
import { route } from '../api/admin-api.js';
import { CliError } from '../terminal/cli-error.js';
import { fieldsOf } from '../terminal/output.js';
import { requireConsent } from '../terminal/prompts.js';
import { AVAILABILITIES, EFFECTS, RISKS } from './choices.js';
import type { CommandContext } from './command-context.js';
import { choice, countOrNone, list, nullIfNone, type WithNone } from './options.js';
import { defineOwnCredentialCommands } from './own-credential.command.js';
import { defineShapeCommands } from './shapes.command.js';
import { shownServer } from './shown-server.js';
import { defineSignInCommands } from './sign-in.command.js';
import { remarkEnded } from './save-edit.js';

type ConnectionView = ServerView | AccountView;
type Settings = Pick<ServerPatch & AccountPatch, Exclude<keyof typeof connectionSettings, 'enabled'>>;
type Flag = 'auditArguments' | 'auditResults' | 'assertIdentity';
export type ConnectionOptions = WithNone<Omit<Settings, Flag>> &
  Pick<Settings, Flag> & { auditAsWorkspace?: boolean };

/** The options that servers and accounts have in common, each named like its field. */
export function withConnectionOptions(command: Command): Command {
  return command
    .option('--name <text>', 'for people')
    .option('--description <text>', 'shown to the model')
    .addOption(choice('--availability <who>', 'who reaches it', AVAILABILITIES))
    .addOption(choice('--default-effect <effect>', 'for calls that no rule matches', [...EFFECTS, 'none']))
    .option('--rate-limit-per-second <n>', 'for all callers together, or "none"', countOrNone)
    .option('--call-timeout-seconds <n>', 'or "none" for the configured one', countOrNone)
    .option('--max-concurrent-calls <n>', 'or "none" for the configured limit', countOrNone)
    .option('--assert-identity', 'send a signed statement of who calls')
    .option('--no-assert-identity', 'send none')
    .option('--audit-arguments', "keep every call's arguments, whatever the workspace does")
    .option('--no-audit-arguments', 'only those of reviewed calls')
    .option('--audit-results', "keep every call's result, whatever the workspace does")
    .option('--no-audit-results', 'keep none')
    .option('--audit-as-workspace', 'follow the workspace again, in whichever of the two is not given');
}

export function settingsOf(options: ConnectionOptions): Settings {
  const otherwise = options.auditAsWorkspace ? null : undefined;
  return {
    name: options.name,
    description: options.description,
    availability: options.availability,
    defaultEffect: nullIfNone(options.defaultEffect),
    rateLimitPerSecond: nullIfNone(options.rateLimitPerSecond),
    callTimeoutSeconds: nullIfNone(options.callTimeoutSeconds),
    maxConcurrentCalls: nullIfNone(options.maxConcurrentCalls),
    auditArguments: options.auditArguments ?? otherwise,
    auditResults: options.auditResults ?? otherwise,
    assertIdentity: options.assertIdentity,
  };
}

/** The subcommands that servers and accounts have in common. */
export function defineConnectionCommands(
  parent: Command,
  context: CommandContext,
  kind: 'server' | 'account',
): void {
  const pathOf = (label: string, ...more: string[]): string => route(`${kind}s`, label, ...more);
  const subcommand = (name: string, description: string): Command =>
    parent.command(name).description(description).argument('<label>');

  subcommand('show', 'show every setting').action(async (label: string) => {
    const view = await context.api.get<ConnectionView>(pathOf(label));
    context.output.result(view, fieldsOf('url' in view ? shownServer(view) : view));
  });

  for (const [verb, enabled] of [
    ['enable', true],
    ['disable', false],
  ] as const) {
    subcommand(verb, enabled ? 'let callers reach it' : 'let nobody reach it').action(
      async (label: string) => {
        const view = await context.api.request('PATCH', pathOf(label), { enabled } satisfies ServerPatch &
          AccountPatch);
        context.output.result(view, [`The ${kind} ${label} is ${verb}d.`]);
      },
    );
  }

  subcommand('classify', 'set risk classes')
    .argument('<name=class...>', `${RISKS.join(', ')}, or none to take the class away`)
    .action(async (label: string, pairs: string[]) => {
      const risks: RiskPatch = Object.fromEntries(pairs.map(parseRiskClass));
      await context.api.request('PATCH', pathOf(label, 'risks'), risks);
      context.output.record((await context.api.get<ConnectionView>(pathOf(label))).risks);
    });

  subcommand('label', 'say which results are untrusted or private, and which calls are outbound')
    .argument(
      '<name=labels...>',
      `as in read=untrusted,private or '*=private'; none for no labels${kind === 'account' ? ", default for the provider's" : ''}`,
    )
    .action(async (label: string, pairs: string[]) => {
      const labels: LabelPatch = Object.fromEntries(pairs.map(parseLabels));
      await context.api.request('PATCH', pathOf(label, 'labels'), labels);
      context.output.record((await context.api.get<ConnectionView>(pathOf(label))).labels);
    });

  defineShapeCommands(parent, context, kind);
  defineSignInCommands(parent, context, kind);
  defineOwnCredentialCommands(parent, context, kind);

  subcommand('remove', 'remove it with its rules and secrets')
    .option('-y, --yes', 'do not ask')
    .action(async (label: string, { yes }: { yes?: boolean }) => {
      remarkEnded(context, await context.api.list<SignIn>(pathOf(label, 'sign-ins')));
      const isHosted =
        kind === 'server' && !yes && (await context.api.get<ServerView>(pathOf(label))).command;
      await requireConsent(
        context.terminal,
        `Remove the ${kind} ${label} with its rules, quotas, inspections and secrets${isHosted ? ', and the files in its homes' : ''}?`,
        yes,
      );
      await context.api.request('DELETE', pathOf(label));
      context.output.result({ removed: label }, [`Removed the ${kind} ${label}.`]);
    });
}

function parseLabels(pair: string): [name: string, labels: string[] | null] {
  const [, name, words] = /^(.+)=([^=]+)$/s.exec(pair) ?? [];
  if (!name || !words) throw new CliError('invalid', `"${pair}" is not NAME=LABEL,LABEL or NAME=none.`);
  return [name, words === 'default' ? null : words === 'none' ? [] : list(words)];
}

function parseRiskClass(pair: string): [name: string, risk: Risk | null] {
  const [, name, word] = /^(.+)=([^=]*)$/s.exec(pair) ?? [];
  const risk = word === 'none' ? null : RISKS.find((each) => each === word);
  if (name && risk !== undefined) return [name, risk];
  throw new CliError('invalid', `"${pair}" is not NAME=${RISKS.join(', =')} or =none.`);
}
