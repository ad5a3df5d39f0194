import type { Command } from 'commander';
import type { AccountView } from '#admin/account.schema';
import type { GroupPatch, GroupUses, GroupView } from '#admin/group.schema';
import type { PersonPatch, PersonView } from '#admin/people.schema';
import { type AdminApi, route } from '../api/admin-api.js';
import { CliError } from '../terminal/cli-error.js';
import { counted, naming, withEnds } from '../terminal/output.js';
import { requireConsent } from '../terminal/prompts.js';
import type { CommandContext } from './command-context.js';
import { list, requireChange, untilOption, withEnd } from './options.js';

type Group = GroupView & { people: string[] };

export function define(groups: Command, context: CommandContext): void {
  async function change(name: string, patch: GroupPatch): Promise<void> {
    const group = await context.api.request<GroupView>('PATCH', route('groups', name), patch);
    const labels = withEnds([...group.servers, ...group.accounts], group.until).join(', ');
    context.output.result(group, [`The group ${name} has ${labels || 'no server or account'}.`]);
  }

  groups
    .command('list', { isDefault: true })
    .description('list the groups')
    .action(async () =>
      context.output.list(await readGroups(context.api), {
        NAME: ({ name }) => name,
        PEOPLE: ({ people }) => people.length,
        SERVERS: ({ servers, until }) => withEnds(servers, until),
        ACCOUNTS: ({ accounts, until }) => withEnds(accounts, until),
      }),
    );

  groups
    .command('show <name>')
    .description('show a group with its people')
    .action(async (name: string) => context.output.record(await findGroup(context.api, name)));

  withGroupOptions(groups.command('add <name>'))
    .description('add a group')
    .action(async (name: string, options: GroupPatch) => {
      const group = await context.api.request<GroupView>('POST', '/groups', { name, ...options });
      context.output.result(group, [`Added the group ${group.name}.`]);
    });

  withGroupOptions(groups.command('update <name>'))
    .description('replace the servers or accounts that it is granted')
    .action((name: string, patch: GroupPatch) => change(name, requireChange(patch)));

  for (const verb of ['grant', 'revoke']) {
    const command = groups.command(`${verb} <name> <label>`);
    if (verb === 'grant') command.addOption(untilOption());
    command
      .description(`${verb} one server or account, and leave the others`)
      .action(async (name: string, label: string, { until }: { until?: string }) => {
        const accounts = await context.api.list<AccountView>('/accounts');
        const kind = accounts.some((account) => account.label === label) ? 'accounts' : 'servers';
        // A mistyped label must not pass for one that has been revoked.
        await context.api.get(route(kind, label));
        const group = await findGroup(context.api, name);
        const others = group[kind].filter((each) => each !== label);
        await change(name, {
          [kind]: verb === 'grant' ? [...others, label] : others,
          until: withEnd(group.until, label, until),
        });
      });
  }

  for (const [verb, description] of [
    ['join', 'put a person into a group'],
    ['leave', 'take a person out of a group'],
  ] as const) {
    const command = groups.command(`${verb} <name> <email>`);
    if (verb === 'join') command.addOption(untilOption());
    command
      .description(description)
      .action(async (name: string, email: string, { until }: { until?: string }) => {
        await findGroup(context.api, name);
        const path = route('people', email);
        const before = await context.api.get<PersonView>(path);
        const others = before.groups.filter((each) => each !== name);
        const patch: PersonPatch = {
          groups: verb === 'join' ? [...others, name] : others,
          groupsUntil: withEnd(before.groupsUntil, name, until),
        };
        const person = await context.api.request<PersonView>('PATCH', path, patch);
        context.output.result(person, [
          `${person.email} is in ${withEnds(person.groups, person.groupsUntil).join(', ') || 'no group'}.`,
        ]);
      });
  }

  groups
    .command('remove <name>')
    .description('remove a group with its rules')
    .option('-y, --yes', 'do not ask')
    .action(async (name: string, { yes }: { yes?: boolean }) => {
      const uses = await context.api.get<GroupUses>(route('groups', name, 'uses'));
      // The API would refuse, so a question would be in vain.
      if (uses.mappings.length > 0)
        throw new CliError(
          'conflict',
          `Single sign-on gives the group ${name} to ${uses.mappings.join(', ')}.`,
          ['Take it out of those mappings first: toolgate sso map PROVIDER-GROUP --groups OTHERS'],
        );
      await requireConsent(context.terminal, questionOf(name, uses), yes);
      await context.api.request('DELETE', route('groups', name));
      context.output.result({ removed: name }, [`Removed the group ${name}.`]);
    });
}

function withGroupOptions(command: Command): Command {
  return command
    .option('--servers <labels>', 'the whole list, separated by commas', list)
    .option('--accounts <labels>', 'the whole list, separated by commas', list);
}

function questionOf(
  name: string,
  { people, invitations, agents, keys, rules, quotas, conditions, allowsPersonalConnections }: GroupUses,
): string[] {
  return [
    ...naming('People who lose what it grants', [...people, ...invitations]),
    ...naming('Agents that are open to it', agents),
    ...naming('Keys that act for its people', keys),
    ...(allowsPersonalConnections ? ['Personal connections that its people have only through it stop.'] : []),
    ...(conditions > 0 ? [`It is named in the condition of ${counted(conditions, 'other rule')}.`] : []),
    `Remove the group ${name} with ${counted(rules, 'rule')}${quotas > 0 ? ` and ${counted(quotas, 'quota')}` : ''}?`,
  ];
}

async function readGroups(api: AdminApi): Promise<Group[]> {
  const [groups, people] = await Promise.all([
    api.list<GroupView>('/groups'),
    api.list<PersonView>('/people'),
  ]);
  return groups.map((group) => ({
    ...group,
    people: people.filter((person) => person.groups.includes(group.name)).map(({ email }) => email),
  }));
}

async function findGroup(api: AdminApi, name: string): Promise<Group> {
  const found = (await readGroups(api)).find((group) => group.name === name);
  if (!found) throw new CliError('notFound', `There is no group "${name}".`);
  return found;
}
