import type { Command } from 'commander';
import type { ErasedPayloads } from '#admin/payload.schema';
import type {
  AgentChoice,
  CapabilityView,
  NewPerson,
  PersonPatch,
  PersonView,
  RemovalQuery,
  Switch,
} from '#admin/people.schema';
import type { Callable } from '#admin/rule.schema';
import type { RemovalView } from '#admin/sso.schema';
import type { Page } from '#contracts/page';
import { route, withQuery } from '../api/admin-api.js';
import { counted, withEnds } from '../terminal/output.js';
import { requireConsent } from '../terminal/prompts.js';
import type { CommandContext } from './command-context.js';
import { defineInvitationCommands, withStandingOptions } from './invitations.command.js';
import { requireChange } from './options.js';
import { definePauseCommands } from './pause.command.js';
import { lossesOf } from './person-losses.js';

type Consent = { yes?: boolean };

const PERSON = 'an address, or "me" with a key in your name';
const SELF = '"me"; with the admin key, an address';

export function define(people: Command, context: CommandContext): void {
  const subcommand = (name: string, description: string, who = PERSON): Command =>
    people.command(name).description(description).argument('<email>', who);

  people
    .command('list', { isDefault: true })
    .description('list the people')
    .action(async () =>
      context.output.list(await context.api.list<PersonView>('/people'), {
        EMAIL: ({ email }) => email,
        ROLE: ({ role }) => role,
        GROUPS: ({ groups, groupsUntil }) => withEnds(groups, groupsUntil),
        STATE: ({ suspended, paused, canSignIn }) =>
          suspended ? 'suspended' : paused ? 'paused' : canSignIn ? 'active' : 'no sign-in',
        'SECOND FACTOR': ({ hasSecondFactor, usesSso }) =>
          usesSso ? 'single sign-on' : hasSecondFactor ? 'yes' : 'no',
      }),
    );

  subcommand('show', 'show a person').action(async (email: string) =>
    context.output.record(await context.api.get(route('people', email))),
  );

  subcommand('reset-second-factor', 'with the admin key: remove a lost second factor', 'an address')
    .option('-y, --yes', 'do not ask')
    .action(async (email: string, { yes }: Consent) => {
      const question = `Sign ${email} out, and let their password alone sign them in to all their workspaces?`;
      await requireConsent(context.terminal, question, yes);
      await context.api.request('DELETE', route('people', email, 'second-factor'));
      context.output.result({ reset: email }, [`Removed the second factor of ${email}.`]);
    });

  defineInvitationCommands(people, context);
  definePauseCommands(people, context, {
    argument: '<email>',
    noun: 'person',
    pathOf: (email) => route('people', email),
  });

  withStandingOptions(people.command('add <email>'))
    .description('add a person who does not sign in, such as a user of a platform')
    .action(async (email: string, options: Omit<NewPerson, 'email'>) => {
      const person = await context.api.request<PersonView>('POST', '/people', { email, ...options });
      context.output.result(person, [
        `Added ${person.email}. To let them sign in: toolgate people invite ${person.email}`,
      ]);
    });

  withStandingOptions(subcommand('update', 'change their role or groups'))
    .option(
      '--hand-over-to <email>',
      'the admin who gets the platform keys and webhooks of one who is demoted',
    )
    .option('-y, --yes', 'do not ask')
    .action(async (email: string, { yes, ...patch }: PersonPatch & Consent) => {
      requireChange({ role: patch.role, groups: patch.groups });
      const { api, output, terminal } = context;
      const person = await api.get<PersonView>(route('people', email));
      if (!yes && person.role === 'admin' && patch.role && patch.role !== 'admin') {
        const losses = await lossesOf(api, person.email, { isDemotion: true, heir: patch.handOverTo });
        if (losses.length > 0)
          await requireConsent(terminal, [...losses, `Take the role admin from ${person.email}?`]);
      }
      const changed = await api.request('PATCH', route('people', email), patch);
      output.result(changed, [`Changed ${person.email}.`]);
      if (patch.role === 'auditor' && person.role !== 'auditor')
        output.remark(
          'Their personal keys and connections no longer work. Keys that they made for agents still do.',
        );
      if (person.isMapped)
        output.remark(
          'Single sign-on decides their role and some groups, and sets them again at its next check.',
        );
    });

  subcommand('remove', 'remove a person with their keys, rules and personal servers and accounts')
    .option('--hand-over-to <email>', 'the manager who gets their agent and platform keys and their webhooks')
    .option('-y, --yes', 'do not ask')
    .action(async (given: string, { yes, ...query }: RemovalQuery & Consent) => {
      const { api, output, terminal } = context;
      const { email } = await api.get<PersonView>(route('people', given));
      if (!yes) {
        const losses = await lossesOf(api, email, { heir: query.handOverTo });
        const question = `Remove ${email} with their rules, quotas, own agents and personal servers and accounts?`;
        await requireConsent(terminal, [...losses, question]);
      }
      await api.request('DELETE', withQuery(route('people', email), query));
      output.result({ removed: email }, [`Removed ${email}.`]);
    });

  subcommand(
    'erase-payloads',
    'erase the arguments and results of their calls so far',
    'an address, also a removed one',
  )
    .option('-y, --yes', 'do not ask')
    .action(async (email: string, { yes }: Consent) => {
      const { api, output, terminal } = context;
      const question = `Erase for good the arguments and results of all calls for ${email}? Their audit records stay.`;
      await requireConsent(terminal, question, yes);
      const erased = await api.request<ErasedPayloads>('DELETE', route('people', email, 'payloads'));
      const { person, records, storedCalls, unfinishedCalls } = erased;
      output.result(erased, [
        `Erased the payloads of ${person}: ${counted(records, 'audit record')} and ${counted(storedCalls, 'stored call')}.`,
      ]);
      if (unfinishedCalls > 0)
        output.remark(
          `Not erased: ${counted(unfinishedCalls, 'unfinished call')}. Erase again after the end.`,
        );
    });

  people
    .command('removed')
    .description('list the removed people whom single sign-on keeps out')
    .action(async () =>
      context.output.list(await context.api.list<RemovalView>('/removals'), {
        EMAIL: ({ email }) => email,
        'REMOVED BY': ({ removedBy }) => removedBy,
        TIME: ({ removedAt }) => removedAt,
      }),
    );

  people
    .command('readmit <email>')
    .description('let a removed person join by single sign-on again')
    .action(async (email: string) => {
      await context.api.request('DELETE', route('removals', email));
      context.output.result({ readmitted: email }, [
        `The mappings of single sign-on apply to ${email} again.`,
      ]);
    });

  subcommand('agents', 'list the agents that their personal keys may act through', SELF).action(
    async (email: string) =>
      context.output.list(
        (await context.api.get<Page<AgentChoice>>(route('people', email, 'agents'))).items,
        {
          NAME: ({ name }) => name,
          KIND: ({ kind }) => kind,
        },
      ),
  );

  subcommand('servers', 'list the servers and accounts that are available to them', SELF).action(
    async (email: string) =>
      context.output.list(
        (await context.api.get<Page<CapabilityView>>(route('people', email, 'servers'))).items,
        {
          LABEL: ({ label }) => label,
          NAME: ({ name }) => name,
          PERSONAL: ({ personal }) => personal,
          ON: ({ on }) => on,
        },
      ),
  );

  subcommand('tools', 'list the tools or scopes of a server or account that they could call', SELF)
    .argument('<label>')
    .action(async (email: string, label: string) => {
      const { items } = await context.api.get<Page<Callable>>(
        route('people', email, 'servers', label, 'tools'),
      );
      context.output.list(items, { NAME: ({ name }) => name, KIND: ({ kind }) => kind });
    });

  for (const state of ['on', 'off']) {
    subcommand(`switch-${state}`, `switch a server or account ${state} for them`, SELF)
      .argument('<label>')
      .action(async (email: string, label: string) => {
        const body: Switch = { on: state === 'on' };
        const view = await context.api.request('PUT', route('people', email, 'servers', label), body);
        context.output.result(view, [`Switched ${label} ${state}.`]);
      });
  }
}
