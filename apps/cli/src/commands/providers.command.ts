import type { Command } from 'commander';
import type {
  ImportedProvider,
  ProviderImport,
  ProviderAccount,
  ProviderSummary,
} from '#admin/provider.schema';
import type { Provider } from '#contracts/provider';
import { route, withQuery } from '../api/admin-api.js';
import { CliError } from '../terminal/cli-error.js';
import { readDataFile } from '../terminal/data-file.js';
import { counted, fieldsOf, naming, tableOf } from '../terminal/output.js';
import { requireConsent } from '../terminal/prompts.js';
import { readTextFile } from '../terminal/text-file.js';
import { SCHEMES } from './choices.js';
import type { CommandContext } from './command-context.js';
import { choice, hintAtForce, list } from './options.js';

type ImportOptions = Pick<ProviderImport, 'name' | 'hosts' | 'scheme' | 'dryRun'> & {
  keyHeader?: string;
  keyFormat?: string;
  authorizationUrl?: string;
  tokenUrl?: string;
};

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
      const provider = await context.api.get<Provider>(route('providers', id));
      context.output.result(provider, linesOf(provider));
    });

  providers
    .command('import')
    .description('add a provider from an OpenAPI document')
    .argument('<id>')
    .argument('<file>', 'OpenAPI 3 or Swagger 2, in JSON or YAML')
    .option('--name <text>', "in place of the document's title")
    .option('--hosts <hosts>', "in place of the document's, separated by commas", list)
    .addOption(choice('--scheme <scheme>', "in place of the document's", SCHEMES))
    .option('--key-header <name>', 'it takes an API key in this header')
    .option('--key-format <text>', 'how the key is sent, as in "Bearer {key}"')
    .option('--authorization-url <url>', 'with --token-url: it takes OAuth')
    .option('--token-url <url>', 'where its tokens come from')
    .option('--dry-run', 'show the provider, and do not add it')
    .action(async (id: string, file: string, given: ImportOptions) => {
      const { keyHeader, keyFormat, authorizationUrl, tokenUrl, ...options } = given;
      const oauth = authorizationUrl || tokenUrl ? { authorizationUrl, tokenUrl } : undefined;
      const isOwnHeader = keyHeader && keyHeader.toLowerCase() !== 'authorization';
      const format = keyFormat ?? (isOwnHeader ? '{key}' : undefined);
      const apiKey = keyHeader || keyFormat ? { header: keyHeader, format } : undefined;
      const body = { id, document: await readTextFile(file), apiKey, oauth, ...options };
      const imported = await context.api
        .request<ImportedProvider>('POST', '/providers/import', body)
        .catch(hintAtOptions);
      context.output.result(imported, [
        ...(options.dryRun ? linesOf(imported.provider) : [added(imported.provider)]),
        ...imported.skipped.map(({ endpoint, reason }) => `Left unmapped: ${endpoint}: ${reason}`),
      ]);
      if (options.dryRun) context.output.remark('Nothing was added.');
    });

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

/** For a `catch`: the API asks for fields, which here are options. */
function hintAtOptions(error: unknown): never {
  if (error instanceof CliError)
    error.message = error.message
      .replace('give hosts', 'give --hosts')
      .replace('give oauth or apiKey', 'give --key-header, or --authorization-url and --token-url');
  throw error;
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

function added({ id, endpoints, apiKey }: Provider): string {
  const next = `toolgate accounts add LABEL ${id} --auth ${apiKey ? 'api_key' : 'oauth --client-id ID'}`;
  return `Added the provider ${id} with ${counted(Object.keys(endpoints).length, 'endpoint')}. Next: ${next}`;
}

function linesOf({ id, name, scheme, hosts, oauth, apiKey, scopes, endpoints }: Provider): string[] {
  const auth = [oauth && 'oauth', apiKey && 'api_key'].filter(Boolean);
  const rows = Object.entries(endpoints)
    .map(([endpoint, { scope }]) => ({ endpoint, scope }))
    .sort((a, b) => a.scope.localeCompare(b.scope));
  return [
    ...fieldsOf({ id, name, scheme, hosts, auth }),
    '',
    ...tableOf(rows, {
      SCOPE: ({ scope }) => scope,
      RISK: ({ scope }) => scopes[scope]?.risk,
      ENDPOINT: ({ endpoint }) => endpoint,
    }),
  ];
}
