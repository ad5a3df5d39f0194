import { SetupError } from '#bootstrap/setup-error';
import { serviceUsers } from '../provisioning/nats-users.js';
import { provisionPostgres } from '../provisioning/postgres-provisioner.js';
import { applyVaultPlan } from '../provisioning/vault-provisioner.js';
import { type VaultAccess, vaultRequest } from '../provisioning/vault-client.js';
import { type KubernetesLogin, kubernetesPlan, vaultScript } from '../provisioning/vault-plan.js';
import { provisioningScript } from '../provisioning/postgres-statements.js';
import { explain } from '../stack/infrastructure.js';
import { readNatsPasswords, readRolePasswords } from './secrets-folder.js';

/** An operator's own Postgres, NATS and Vault. Each function returns what to print. */

export async function setUpPostgres(folder: string, print: boolean): Promise<string> {
  const passwords = readRolePasswords(folder);
  if (print) return provisioningScript(passwords);
  const url = urlSetting('TOOLGATE_DATABASE_URL', /^postgres(ql)?:$/, 'postgres://admin@host/database');
  await provisionPostgres(url.href, passwords).catch(
    explain(
      `Cannot set up PostgreSQL at ${url.host}`,
      'check TOOLGATE_DATABASE_URL, which needs a user who may create roles and schemas',
    ),
  );
  return `PostgreSQL at ${url.host} has a role and a schema for each service.`;
}

/** NATS takes its users from its configuration file, which only the operator can change. */
export function describeNatsUsers(folder: string, prefix: string): string {
  const passwords = readNatsPasswords(folder);
  const users = `users: ${JSON.stringify(serviceUsers(passwords, prefix), null, 2)}`;
  return passwords.runner
    ? users
    : `# The runner has no user. To host servers, run "toolgate provision secrets" first.\n${users}`;
}

export async function setUpVault(login: KubernetesLogin, print: boolean): Promise<string> {
  if (!login.apiServer && (login.apiServerCa || login.reviewerToken))
    throw new SetupError('--api-server-ca and --reviewer-token need --api-server.');
  const plan = kubernetesPlan(login);
  if (print) return vaultScript(plan);
  const url = urlSetting('VAULT_ADDR', /^https?:$/, 'https://host:8200');
  const vault: VaultAccess = {
    address: url.href,
    token: setting('VAULT_TOKEN'),
    namespace: setting('VAULT_NAMESPACE'),
    caFile: setting('VAULT_CACERT'),
  };
  if (!vault.token) throw new SetupError('VAULT_TOKEN is not set: set it, or add --print for a script.');
  await applyVaultPlan(vault, plan).catch(
    explain(
      `Cannot set up Vault at ${url.host}`,
      'check that VAULT_ADDR is an unsealed Vault and that VAULT_TOKEN may manage mounts, policies and auth roles',
    ),
  );
  await vaultRequest(vault, 'GET', `auth/${login.mount}/config`).catch(
    explain(`Vault does not know the cluster of auth/${login.mount}`, 'run this again with --api-server'),
  );
  return `Vault at ${url.host} has a role for each service account ${login.prefix}-* in ${login.namespace}.`;
}

const setting = (name: string): string | undefined => process.env[name]?.trim() || undefined;

function urlSetting(name: string, protocol: RegExp, example: string): URL {
  const url = URL.parse(setting(name) ?? '');
  // The value is not shown, since it may hold a password.
  if (url?.host && protocol.test(url.protocol)) return url;
  throw new SetupError(`${name} must look like ${example}: set it, or add --print for a script.`);
}
