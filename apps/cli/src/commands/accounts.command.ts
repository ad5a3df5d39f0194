import type { Command } from 'commander';
import type { AccountAuth, AccountPatch, AccountView, NewAccount, ScopeView } from '#admin/account.schema';
import { route } from '../api/admin-api.js';
import { SECRET_FIELDS } from '../api/auth-types.js';
import { CliError } from '../terminal/cli-error.js';
import { requireSecrets } from '../terminal/prompts.js';
import { ACCOUNT_AUTH_TYPES, GRANTS } from './choices.js';
import type { CommandContext } from './command-context.js';
import {
  type ConnectionOptions,
  defineConnectionCommands,
  settingsOf,
  withConnectionOptions,
} from './connection.command.js';
import { defineOperationCommands } from './operations.command.js';
import { choice, requireChange } from './options.js';
import { type CertificateOptions, certificateOf, withCertificateOptions } from './proof-options.js';
import { defineChangeCommands } from './provider-changes.js';
import { listProviders } from './providers.command.js';
import { saveEdit } from './save-edit.js';
import { withStoredAuth } from './stored-auth.js';

type AccountOptions = ConnectionOptions &
  CertificateOptions &
  Pick<NewAccount, 'tenant' | 'personal'> &
  Partial<Pick<Extract<AccountAuth, { type: 'oauth' }>, 'clientId' | 'scope' | 'grant'>> &
  Partial<Pick<Extract<AccountAuth, { type: 'composio' }>, 'authConfigId'>> & { auth?: AccountAuth['type'] };

export function define(accounts: Command, context: CommandContext): void {
  accounts
    .command('list', { isDefault: true })
    .description('list the accounts')
    .action(async () =>
      context.output.list(await context.api.list<AccountView>('/accounts'), {
        LABEL: ({ label }) => label,
        PROVIDER: ({ provider }) => provider,
        AUTH: ({ auth }) => auth.type,
        AVAILABLE: ({ personal, availability }) => (personal ? 'personal' : availability),
        DEFAULT: ({ defaultEffect }) => defaultEffect,
        ENABLED: ({ enabled }) => enabled,
        STATE: ({ status }) => status,
      }),
    );

  accounts
    .command('providers')
    .description('list the providers at which an account can be')
    .action(() => listProviders(context));

  withAccountOptions(accounts.command('add <label> <provider>'))
    .description('add an account')
    .option(
      '--tenant <name>',
      "your own host, where each customer has one; at Microsoft, your tenant's id or domain",
    )
    .option('--personal', 'for you alone')
    .action(async (label: string, provider: string, options: AccountOptions) => {
      if (!options.auth) throw new CliError('invalid', 'Give --auth oauth, api_key, composio or none.');
      const { tenant, personal } = options;
      const { auth, ...settings } = await bodyOf(context, options);
      const body: NewAccount = { label, provider, tenant, personal, ...settings, auth: auth! };
      const account = await context.api.request<AccountView>('POST', '/accounts', body);
      const next = { api_key: 'scopes', none: 'operations', oauth: 'connect', composio: 'connect' }[
        options.auth
      ];
      context.output.result(account, [
        `Added the account ${account.label}. Next: toolgate accounts ${account.auth.grant ? 'connect' : next} ${account.label}`,
      ]);
    });

  withAccountOptions(accounts.command('update <label>'))
    .description('change settings or the credential')
    .option('-y, --yes', 'do not ask')
    .action(async (label: string, { yes, ...options }: AccountOptions & { yes?: boolean }) => {
      const body = requireChange(await bodyOf(context, options));
      const path = route('accounts', label);
      const account = await saveEdit(context, path, await withStoredAuth(context, path, body), yes);
      context.output.result(account, [`Changed the account ${label}.`]);
    });

  accounts
    .command('scopes <label>')
    .description('list the scopes that its rules can name')
    .action(async (label: string) =>
      context.output.list(await context.api.list<ScopeView>(route('accounts', label, 'scopes')), {
        SCOPE: ({ name }) => name,
        RISK: ({ risk }) => risk,
        ENDPOINTS: ({ endpointCount }) => endpointCount,
        DESCRIPTION: ({ description }) => description,
      }),
    );

  defineOperationCommands(accounts, context);
  defineChangeCommands(accounts, context, 'account');
  defineConnectionCommands(accounts, context, 'account');
}

function withAccountOptions(command: Command): Command {
  return withCertificateOptions(withConnectionOptions(command))
    .addOption(choice('--auth <type>', 'its secret is asked for, or read from stdin', ACCOUNT_AUTH_TYPES))
    .option('--client-id <id>', 'oauth: of your app at the provider')
    .option('--scope <scopes>', "oauth: in place of the provider's usual ones")
    .option('--auth-config-id <id>', 'composio: of the auth config')
    .addOption(choice('--grant <whose>', 'one sign-in or API key for all, or one each', GRANTS));
}

async function bodyOf(context: CommandContext, options: AccountOptions): Promise<AccountPatch> {
  const clientCertificate = await certificateOf(options);
  return { ...(await settingsAndAuthOf(context, options)), clientCertificate };
}

async function settingsAndAuthOf(
  { terminal }: CommandContext,
  options: AccountOptions,
): Promise<AccountPatch> {
  const { auth: type, clientId, authConfigId, scope, grant, ...settings } = options;
  const client = { clientId, authConfigId, scope, grant };
  if (!type) {
    if (Object.values(client).some(Boolean))
      throw new CliError('invalid', 'The options of a sign-in go with --auth.');
    return settingsOf(settings);
  }
  if (type === 'none' || (type === 'api_key' && grant === 'per_person'))
    return { ...settingsOf(settings), auth: { type, ...client } as AccountAuth };
  const [secret] = await requireSecrets(terminal, [SECRET_FIELDS[type]]);
  // The API says which option is missing, or does not go with this type.
  const auth = { type, ...client, [SECRET_FIELDS[type]]: secret } as AccountAuth;
  return { ...settingsOf(settings), auth };
}
