import type { Command } from 'commander';
import type { ProviderAccount, ProviderSummary } from '#admin/provider.schema';
import type { Provider } from '#contracts/provider';
import { route, withQuery } from '../api/admin-api.js';
import { CliError } from '../terminal/cli-error.js';
import { readDataFile } from '../terminal/data-file.js';
import { counted, fieldsOf, naming, tableOf } from '../terminal/output.js';
import { requireConsent } from '../terminal/prompts.js';
import type { CommandContext } from './command-context.js';
import { hintAtForce } from './options.js';
import { defineChangeCommands } from './provider-changes.js';
import { authTypesOf, defineImportCommand, nextStep } from './provider-import.command.js';

const DEFINITION = 'JSON or YAML, as "toolgate providers show ID --json" prints it';

export function define(providers: Command, context: CommandContext): void {
  providers
    .command('list', { isDefault: true })
    .description('list the providers at which an account can be')
    .action(() => listProviders(context));

  providers
    .command('show <id>')
    .description('show its scopes with their endpoints; with --json, the whole definition')
    .action(async (id: string) => {
      const provider = await context.api.get<Provider>(route('providers', id), {
        operations: context.isJson,
      });
      context.output.result(provider, linesOf(provider));
    });

  defineImportCommand(providers, context);
  defineChangeCommands(providers, context, 'provider');

  providers
    .command('add')
    .description('add a provider from its definition')
    .argument('<file>', DEFINITION)
    .option('--id <id>', "in place of the file's, as for a copy of a shipped provider")
    .action(async (file: string, options: { id?: string }) => {
      const body = { ...(await readDataFile(file)), ...options };
      const provider = await context.api.request<Provider>('POST', '/providers', body);
      context.output.result(provider, [added(provider)]);
    });

  providers
    .command('update')
    .description('replace the definition of one of your own')
    .argument('<id>')
    .argument('<file>', DEFINITION)
    .option('--force', 'although its accounts would then permit more')
    .action(async (id: string, file: string, query: { force?: boolean }) => {
      const path = withQuery(route('providers', id), query);
      const provider = await context.api.request('PUT', path, await readDataFile(file)).catch(hintAtForce);
      context.output.result(provider, [`Changed the provider ${id}.`]);
    });

  providers
    .command('remove <id>')
    .description('remove one of your own')
    .option('--force', "with people's personal accounts of it")
    .option('-y, --yes', 'do not ask')
    .action(async (id: string, { yes, force }: { yes?: boolean; force?: boolean }) => {
      const { api, terminal } = context;
      // What the API would refuse is refused before the question.
      if (!(await api.list<ProviderSummary>('/providers')).some((each) => each.id === id && each.custom))
        throw new CliError('notFound', `There is no provider "${id}" of this workspace's own.`);
      const accounts = await api.list<ProviderAccount>(route('providers', id, 'accounts'));
      const obstacles = accounts.filter(({ owner }) => !owner || !force);
      if (obstacles.length > 0) throw inUse(id, obstacles);
      const personal = accounts.map(({ label, owner }) => `${label} of ${owner}`);
      const losses = naming('Personal accounts that are removed with it', personal);
      await requireConsent(terminal, [...losses, `Remove the provider ${id}?`], yes);
      await api.request('DELETE', withQuery(route('providers', id), { force }));
      context.output.result({ removed: id }, [`Removed the provider ${id}.`]);
    });
}

export async function listProviders({ api, output }: CommandContext): Promise<void> {
  output.list(await api.list<ProviderSummary>('/providers'), {
    PROVIDER: ({ id }) => id,
    NAME: ({ name }) => name,
    AUTH: ({ authTypes }) => authTypes,
    OWN: ({ custom }) => custom,
  });
}

function inUse(id: string, accounts: ProviderAccount[]): CliError {
  const remedies = accounts.map(({ label, owner }) =>
    owner
      ? `${label} of ${owner}: add --force to remove it too`
      : `${label}: toolgate accounts remove ${label}`,
  );
  return new CliError('conflict', `The provider ${id} still has accounts.`, remedies);
}

function added(provider: Provider): string {
  return `Added the provider ${provider.id} with ${counted(Object.keys(provider.endpoints).length, 'endpoint')}. ${nextStep(provider)}`;
}

function linesOf(provider: Provider): string[] {
  const { id, name, scheme, hosts, scopes, endpoints } = provider;
  const rows = Object.entries(endpoints)
    .map(([endpoint, each]) => ({ endpoint, ...each }))
    .sort((a, b) => a.scope.localeCompare(b.scope));
  return [
    ...fieldsOf({ id, name, scheme, hosts, auth: authTypesOf(provider) }),
    '',
    ...tableOf(rows, {
      SCOPE: ({ scope }) => scope,
      RISK: ({ scope }) => scopes[scope]?.risk,
      ENDPOINT: ({ endpoint }) => endpoint,
      OPERATION: (each) => each.name,
    }),
  ];
}
