import path from 'node:path';
import { reasonOf, SetupError } from '#bootstrap/setup-error';
import { coreServiceNames, serviceNames } from '#contracts/services';
import { checkJetStream } from '../provisioning/nats-provisioner.js';
import { provisionPostgres } from '../provisioning/postgres-provisioner.js';
import type { VaultAccess } from '../provisioning/vault-client.js';
import { type AppRoleLogins, provisionVault } from '../provisioning/vault-provisioner.js';
import { type NatsUrls, startNats } from '../servers/nats-server.js';
import { startPostgres } from '../servers/postgres-server.js';
import { startVault } from '../servers/vault-server.js';
import { dropClaimsIfCopied } from '../home/copy-marker.js';
import { type DatabaseService, recordOf } from '../system/per-service.js';
import type { StackContext } from '../home/stack-context.js';
import { wantsHosting } from './hosting.js';

export interface Servers {
  database: { adminUrl: string; roleUrls: Record<DatabaseService, string> };
  nats: NatsUrls;
  vault: VaultAccess & { token: string; logins: AppRoleLogins };
}

/** Postgres, NATS and Vault, each started here or named in the settings, and provisioned. */
export async function provideServers(context: StackContext): Promise<Servers> {
  const [database, nats, vault] = await Promise.all([
    provideDatabase(context),
    provideNats(context),
    provideVault(context),
  ]);
  return { database, nats, vault };
}

async function provideDatabase(context: StackContext): Promise<Servers['database']> {
  const existing = existingServer(context, 'TOOLGATE_DATABASE_URL', ['postgres', 'postgresql']);
  const adminUrl = existing ?? (await startPostgres(context));
  const roleUrls = await provisionPostgres(adminUrl, context.state.values.rolePasswords).catch(
    explain(
      `Cannot set up PostgreSQL at ${new URL(adminUrl).host}`,
      existing
        ? "check TOOLGATE_DATABASE_URL, which needs a database of Toolgate's own and a user who may create roles and schemas"
        : `see ${context.logDirectory}`,
    ),
  );
  return { adminUrl, roleUrls };
}

async function provideNats(context: StackContext): Promise<Servers['nats']> {
  const existing = existingServer(context, 'TOOLGATE_NATS_URL', ['nats', 'tls']);
  if (!existing) {
    dropClaimsIfCopied(path.join(context.home, 'nats'));
    return startNats(context);
  }
  const [first = ''] = existing.split(',');
  const { TOOLGATE_NATS_PASSWORD: password, TOOLGATE_NATS_CA_FILE: caFile } = context.settings;
  await checkJetStream(first, { password, caFile }).catch(
    explain(
      `Cannot use NATS at ${new URL(first).host}`,
      'check TOOLGATE_NATS_URL, which needs a server with JetStream switched on',
    ),
  );
  // The users of an existing server are its operator's to make.
  return { services: recordOf(serviceNames, () => existing), platform: existing, admin: existing };
}

async function provideVault(context: StackContext): Promise<Servers['vault']> {
  const existing = existingServer(context, 'VAULT_ADDR', ['https', 'http']);
  const { VAULT_TOKEN: token = '', VAULT_NAMESPACE: namespace, VAULT_CACERT: caFile } = context.settings;
  if (existing && !token) {
    throw new SetupError(
      'VAULT_ADDR is set without VAULT_TOKEN: set a token that may create mounts, policies and AppRoles, or unset VAULT_ADDR to let Toolgate run its own Vault.',
    );
  }
  const vault = existing ? { address: existing, token, namespace, caFile } : await startVault(context);
  // An operator's token may be good only for the roles that it has made so far.
  const services = wantsHosting(context.settings) ? serviceNames : coreServiceNames;
  const logins = await provisionVault(vault, context.state.values.vaultSecretIds, services).catch(
    explain(
      `Cannot set up Vault at ${new URL(vault.address).host}`,
      existing
        ? 'check that VAULT_ADDR is an unsealed Vault and that VAULT_TOKEN may create mounts, policies and AppRoles'
        : `see ${context.logDirectory}`,
    ),
  );
  return { ...vault, logins };
}

function existingServer(context: StackContext, setting: string, schemes: string[]): string | undefined {
  const value = context.settings[setting];
  if (!value) return undefined;
  // A NATS cluster is a list.
  const url = URL.parse(setting === 'TOOLGATE_NATS_URL' ? value.split(',')[0]! : value);
  // The value is not shown, since it may hold a password.
  if (!url?.host || !schemes.includes(url.protocol.slice(0, -1))) {
    throw new SetupError(
      `${setting} is not a URL that starts with ${schemes[0]}:// and names a host: correct or unset it.`,
    );
  }
  context.onProgress(`Using ${url.host} from ${setting}`);
  return value;
}

export function explain(problem: string, remedy: string): (error: unknown) => never {
  return (error) => {
    throw new SetupError(`${problem} (${reasonOf(error)}): ${remedy}.`);
  };
}
