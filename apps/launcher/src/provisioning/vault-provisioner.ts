import { readFileSync } from 'node:fs';
import { serviceNames, type ServiceName } from '#contracts/services';
import { waitUntil } from '../system/wait.js';
import { type VaultAccess, vaultRequest } from './vault-client.js';
import { appRolePlan, type Mount, type VaultPlan } from './vault-plan.js';
import { SECRETS_MOUNT, vaultNameOf } from './vault-policies.js';

interface AppRoleLogin {
  roleId: string;
  secretId: string;
}

export type AppRoleLogins = Partial<Record<ServiceName, AppRoleLogin>>;

type Mounts = { data: Record<string, { type: string; options?: { version?: string } | null } | undefined> };

/** Makes the mounts, the audit key and an AppRole for each service. Safe to repeat. */
export async function provisionVault(
  vault: VaultAccess,
  secretIds: Record<ServiceName, string>,
  services: readonly ServiceName[] = serviceNames,
): Promise<AppRoleLogins> {
  await applyVaultPlan(vault, appRolePlan(services));
  const logins = await Promise.all(
    services.map(async (service) => [service, await ensureLogin(vault, service, secretIds[service])]),
  );
  return Object.fromEntries(logins) as AppRoleLogins;
}

export async function applyVaultPlan(vault: VaultAccess, { mounts, writes }: VaultPlan): Promise<void> {
  for (const mount of mounts) await ensureMount(vault, mount);
  for (const { path, fields, files = {} } of writes) {
    const contents = Object.entries(files).map(([field, file]) => [field, readFileSync(file, 'utf8').trim()]);
    await vaultRequest(vault, 'POST', path, { ...fields, ...Object.fromEntries(contents) });
  }
  await awaitSecretsMount(vault);
}

async function ensureMount(vault: VaultAccess, { kind, path, type, version }: Mount): Promise<void> {
  const table = kind === 'auth' ? 'sys/auth' : 'sys/mounts';
  const existing = (await vaultRequest<Mounts>(vault, 'GET', table)).data[`${path}/`];
  if (!existing) {
    await vaultRequest(vault, 'POST', `${table}/${path}`, { type, ...(version && { options: { version } }) });
  } else if (existing.type !== type || (version && existing.options?.version !== version)) {
    throw new Error(`${path}/ is already mounted, but not as ${type}${version ? ` version ${version}` : ''}`);
  }
}

async function ensureLogin(
  vault: VaultAccess,
  service: ServiceName,
  secretId: string,
): Promise<AppRoleLogin> {
  const role = `auth/approle/role/${vaultNameOf(service)}`;
  const known = await vaultRequest(vault, 'POST', `${role}/secret-id/lookup`, { secret_id: secretId });
  if (!known) await vaultRequest(vault, 'POST', `${role}/custom-secret-id`, { secret_id: secretId });
  const { data } = await vaultRequest<{ data: { role_id: string } }>(vault, 'GET', `${role}/role-id`);
  return { roleId: data.role_id, secretId };
}

/** A new KV version 2 mount refuses requests for a moment while it sets itself up. */
async function awaitSecretsMount(vault: VaultAccess): Promise<void> {
  const readConfiguration = (): Promise<unknown> => vaultRequest(vault, 'GET', `${SECRETS_MOUNT}/config`);
  if (!(await waitUntil(() => readConfiguration().then(Boolean, () => false), 10_000)))
    await readConfiguration();
}
