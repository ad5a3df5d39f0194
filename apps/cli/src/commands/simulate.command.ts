import { Argument, type Command } from 'commander';
import type { Simulate, SimulationView } from '#admin/proposal.schema';
import type { NewRule, RuleView } from '#admin/rule.schema';
import type { Effect } from '#contracts/state';
import { titleOfRule } from '../api/rule-audience.js';
import { CliError } from '../terminal/cli-error.js';
import { readDataFile } from '../terminal/data-file.js';
import { counted, tableOf } from '../terminal/output.js';
import { requireConsent } from '../terminal/prompts.js';
import { EFFECTS } from './choices.js';
import type { CommandContext } from './command-context.js';
import { choice, count, list } from './options.js';
import { fieldsOfOptions, type RuleOptions, withRuleOptions } from './rule-options.js';

type Proposal = Partial<Simulate>;
type Options = RuleOptions &
  Pick<Proposal, 'defaultEffect' | 'limit'> & {
    remove?: string[];
    file?: string;
    apply?: boolean;
    yes?: boolean;
  };
type SimulatedCall = Omit<SimulationView['changed'][number], 'after'>;

export function defineSimulate(rules: Command, context: CommandContext): void {
  withRuleOptions(rules.command('simulate'))
    .description('show which recent calls a change would decide differently; --apply then makes it')
    .argument('[connection]', 'with a target and an effect: a rule to add, as for "rules add"')
    .argument('[target]')
    .addArgument(new Argument('[effect]').choices(EFFECTS))
    .option('--remove <ids>', 'rules to remove', list)
    .addOption(choice('--default-effect <effect>', "the workspace's new default", EFFECTS))
    .option(
      '--file <file>',
      'a larger change, in JSON or YAML: addRules, addQuotas, removeRules, defaultEffect, servers',
    )
    .option('-n, --limit <n>', 'how many of the latest calls to replay (default: 1000)', count)
    .option('--apply', 'put it into force, all or nothing, unless policy has changed since the simulation')
    .option('-y, --yes', 'do not ask before that')
    .action(async (connection?: string, target?: string, effect?: Effect, options: Options = {}) => {
      const { api, output, terminal, isJson } = context;
      const { apply, yes, ...given } = options;
      const proposal = await proposalOf({ connection, target, effect }, given);
      const simulation = await api.request<SimulationView>('POST', '/policy/simulate', proposal);
      const present = proposal.removeRules?.length ? await api.list<RuleView>('/rules') : [];
      const lines = [...stepsOf(proposal, present), '', ...findingsOf(simulation)];
      if (!apply) {
        output.result(simulation, lines);
        return output.remark('Nothing was changed. To put this into force, add --apply.');
      }
      if (isJson && !yes && terminal.stdin.isTTY) output.remark(...lines);
      if (!isJson) output.result(simulation, lines);
      await requireConsent(terminal, 'Put this into force?', yes);
      const applied = await api.request<object>('POST', '/policy/apply', {
        ...proposal,
        version: simulation.version,
      });
      output.result({ ...simulation, ...applied, applied: true }, ['It is in force.']);
    });
}

async function proposalOf(
  { connection, target, effect }: Partial<NewRule>,
  { file, remove = [], defaultEffect, limit, ...ofRule }: Options,
): Promise<Proposal> {
  if (!effect && (connection || Object.keys(ofRule).length > 0))
    throw new CliError('invalid', 'A rule to add needs a connection, a target and an effect.');
  if (!effect && !file && !defaultEffect && remove.length === 0)
    throw new CliError(
      'invalid',
      'Say what to simulate: a rule to add, --remove, --default-effect or --file.',
    );
  const written = file ? await readDataFile<Proposal>(file) : {};
  const added = effect
    ? [{ connection: connection!, target: target!, effect, ...fieldsOfOptions(ofRule) }]
    : [];
  return {
    ...written,
    addRules: [written.addRules ?? [], added].flat(),
    removeRules: [written.removeRules ?? [], remove].flat(),
    defaultEffect: defaultEffect ?? written.defaultEffect,
    limit: limit ?? written.limit,
  };
}

function stepsOf(
  { addRules = [], addQuotas = [], removeRules = [], defaultEffect, servers = {} }: Proposal,
  rules: RuleView[],
): string[] {
  return [
    ...addRules.map((rule) => `+ ${titleOfRule(rule)}`),
    ...addQuotas.map(
      ({ limit, window, target, connection }) =>
        `+ quota of ${limit} in ${window} s: ${target} on ${connection}`,
    ),
    ...removeRules.map((id) => `- ${rules.filter((rule) => rule.id === id).map(titleOfRule)[0] ?? id}`),
    ...(defaultEffect ? [`~ the workspace's default: ${defaultEffect}`] : []),
    ...Object.entries(servers).map(([label, settings]) => `~ ${label}: ${JSON.stringify(settings)}`),
  ];
}

function findingsOf({ examined, changed, unjudged, warnings, incomplete }: SimulationView): string[] {
  return [
    `Of ${counted(examined, 'recent call')}, ${changed.length} would be decided differently.`,
    ...tallyOf(changed, 'EFFECT', ({ before, after }) => `${before ?? 'unknown'} -> ${after}`),
    ...(unjudged.length > 0 ? ['', `${counted(unjudged.length, 'call')} could not be judged.`] : []),
    ...tallyOf(unjudged, 'REASON', ({ reason }) => reason),
    ...warnings.flatMap(({ warning, suggestedRule }) => [
      '',
      warning,
      ...(suggestedRule ? [`The condition of that rule: ${suggestedRule.when}`] : []),
    ]),
    ...(incomplete ? ['', 'Recent calls may be missing: the audit service is behind.'] : []),
  ];
}

/** One row for all the calls that look alike. */
function tallyOf<Call extends SimulatedCall>(
  calls: Call[],
  title: string,
  finding: (call: Call) => string,
): string[] {
  const alike = Map.groupBy(calls, (call) =>
    JSON.stringify([call.connection, call.tool, call.agent, call.person, finding(call)]),
  );
  return tableOf([...alike.values()], {
    CALLS: ({ length }) => length,
    CONNECTION: ([call]) => call!.connection,
    TOOL: ([call]) => call!.tool,
    CALLER: ([call]) => [call!.agent, call!.person].filter(Boolean),
    [title]: ([call]: Call[]) => finding(call!),
  });
}
