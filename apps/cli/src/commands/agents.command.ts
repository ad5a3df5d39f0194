import type { Command } from 'commander';
import type { z } from 'zod';
import type { AccountView } from '#admin/account.schema';
import type { abilityQuerySchema, AgentPatch, AgentView, newAgentSchema } from '#admin/agent.schema';
import type { Ability } from '#contracts/decisions';
import type { Page } from '#contracts/page';
import { route } from '../api/admin-api.js';
import { CliError } from '../terminal/cli-error.js';
import { withEnds } from '../terminal/output.js';
import { askIfAttended, requireConsent } from '../terminal/prompts.js';
import { AGENT_KINDS, CHANGEABLE_AGENT_KINDS, TOOL_MODES } from './choices.js';
import type { CommandContext } from './command-context.js';
import {
  choice,
  countOrNone,
  list,
  nullIfNone,
  requireChange,
  untilOption,
  withEnd,
  type WithNone,
} from './options.js';
import { definePauseCommands } from './pause.command.js';

type NewAgentInput = z.input<typeof newAgentSchema>;
type Times = Partial<Record<'hold' | 'approvalExpiry', number | 'none'>>;
type AgentOptions<Request> = WithNone<Omit<Request, 'name' | 'holdSeconds' | 'approvalExpirySeconds'>> &
  Times;

const timesOf = (...[hold, expiry]: Times['hold'][]): AgentPatch => ({
  holdSeconds: nullIfNone(hold),
  approvalExpirySeconds: nullIfNone(expiry),
});

export function define(agents: Command, context: CommandContext): void {
  agents
    .command('list', { isDefault: true })
    .description('list the agents')
    .action(async () =>
      context.output.list(await context.api.list<AgentView>('/agents'), {
        NAME: ({ name }) => name,
        KIND: ({ kind }) => kind,
        SERVERS: ({ servers, until }) => withEnds(servers, until),
        ACCOUNTS: ({ accounts, until }) => withEnds(accounts, until),
        STATE: ({ paused }) => (paused ? 'paused' : 'active'),
      }),
    );

  withAgentOptions(agents.command('add <name>'), AGENT_KINDS)
    .description('add an agent')
    .action(async (name: string, { hold, approvalExpiry, ...options }: AgentOptions<NewAgentInput>) => {
      const body: NewAgentInput = {
        name,
        ...timesOf(hold, approvalExpiry),
        ...options,
        rateLimitPerSecond: nullIfNone(options.rateLimitPerSecond),
      };
      const agent = await context.api.request('POST', '/agents', body);
      context.output.result(agent, [`Added the agent ${name}.`]);
    });

  withAgentOptions(agents.command('update <name>'), CHANGEABLE_AGENT_KINDS)
    .description('change an agent; a change of kind revokes its keys')
    .option('-y, --yes', 'do not ask')
    .action(async (name: string, given: AgentOptions<AgentPatch> & { yes?: boolean }) => {
      const { yes, hold, approvalExpiry, ...options } = given;
      await askIfAttended(context.terminal, yes, async () => {
        if (!options.kind || options.kind === (await context.api.get<AgentView>(route('agents', name))).kind)
          return;
        return `A change of kind revokes every key of the agent ${name}. Go on?`;
      });
      const body: AgentPatch = {
        ...options,
        ...timesOf(hold, approvalExpiry),
        rateLimitPerSecond: nullIfNone(options.rateLimitPerSecond),
      };
      const agent = await context.api
        .request('PATCH', route('agents', name), requireChange(body))
        .catch(hintAtRemovingAssignments);
      context.output.result(agent, [`Changed the agent ${name}.`]);
    });

  agents
    .command('show <name>')
    .description('show every setting')
    .action(async (name: string) => context.output.record(await context.api.get(route('agents', name))));

  agents
    .command('can <name>')
    .description('list what the agent reaches, each with its effect')
    .option('--person <email>', 'whom a base agent acts for')
    .action(async (name: string, query: z.input<typeof abilityQuerySchema>) =>
      context.output.list(
        (await context.api.get<Page<Ability>>(route('agents', name, 'capabilities'), query)).items,
        {
          CONNECTION: ({ connection }) => connection,
          TARGET: (ability) => ability.name,
          RISK: ({ risk }) => risk,
          EFFECT: ({ effect, mildestEffect }) =>
            effect === mildestEffect ? effect : `${mildestEffect} to ${effect}`,
          'DECIDED BY': ({ decidedBy, ruleId }) => (ruleId ? `rule ${ruleId}` : decidedBy),
        },
      ),
    );

  for (const [verb, method] of [
    ['grant', 'PUT'],
    ['revoke', 'DELETE'],
  ] as const) {
    const command = agents.command(`${verb} <name> <label>`);
    if (verb === 'grant') command.addOption(untilOption());
    command
      .description(`${verb} one server or account, and leave the others`)
      .action(async (name: string, label: string, { until }: { until?: string }) => {
        const accounts = await context.api.list<AccountView>('/accounts');
        const kind = accounts.some((account) => account.label === label) ? 'accounts' : 'servers';
        const path = route('agents', name);
        const before = until && (await context.api.get<AgentView>(path));
        // With an end it is one request, so that the assignment never stands without it.
        const agent = await (before
          ? context.api.request<AgentView>('PATCH', path, {
              [kind]: [...before[kind], label],
              until: withEnd(before.until, label, until),
            })
          : context.api.request<AgentView>(method, route('agents', name, kind, label)));
        const labels = withEnds([...agent.servers, ...agent.accounts], agent.until).join(', ');
        context.output.result(agent, [`The agent ${name} has ${labels || 'no server or account'}.`]);
      });
  }

  definePauseCommands(agents, context, {
    argument: '<name>',
    noun: 'agent',
    pathOf: (name) => route('agents', name),
  });

  agents
    .command('remove <name>')
    .description('remove an agent with its keys and rules')
    .option('-y, --yes', 'do not ask')
    .action(async (name: string, { yes }: { yes?: boolean }) => {
      await context.api.get(route('agents', name));
      await requireConsent(
        context.terminal,
        `Remove the agent ${name} with its keys, rules and quotas?`,
        yes,
      );
      await context.api.request('DELETE', route('agents', name));
      context.output.result({ removed: name }, [`Removed the agent ${name}.`]);
    });
}

function withAgentOptions(command: Command, kinds: string[]): Command {
  return command
    .addOption(choice('--kind <kind>', 'only a bound agent has servers, accounts and keys of its own', kinds))
    .option('--servers <labels>', 'the whole list, separated by commas', list)
    .option('--accounts <labels>', 'the whole list, separated by commas', list)
    .option('--groups <names>', 'base: the groups whose members may act through it; the whole list', list)
    .option('--people <emails>', 'base: the people who may; the whole list', list)
    .option('--everyone', 'base: every member may')
    .option('--no-everyone', 'base: only managers, and these groups and people')
    .addOption(choice('--tool-mode <mode>', 'list every tool, or a search tool', TOOL_MODES))
    .option('--rate-limit-per-second <n>', 'for each key, or "none" for the default', countOrNone)
    .option(
      '--hold <seconds>',
      'how long its calls are held for a decision, or "none" for the default',
      (text) => (text === '0' ? 0 : countOrNone(text)),
    )
    .option(
      '--approval-expiry <seconds>',
      'how long its approvals last, or "none" for the default',
      countOrNone,
    );
}

function hintAtRemovingAssignments(error: unknown): never {
  if (error instanceof CliError && error.message.includes('only to a bound agent'))
    error.details.push("To take them away in the same step, give --servers '' --accounts ''.");
  throw error;
}
