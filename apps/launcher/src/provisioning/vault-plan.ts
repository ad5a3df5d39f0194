import { CREDENTIALS_KEY } from '#contracts/credentials';
import { serviceNames, type ServiceName } from '#contracts/services';
import { shellQuote } from '../system/shell-quote.js';
import { AUDIT_KEY, SECRETS_MOUNT, TRANSIT_MOUNT, vaultNameOf, vaultPolicy } from './vault-policies.js';

export interface Mount {
  kind: 'secrets' | 'auth';
  path: string;
  type: string;
  version?: string;
}

interface Write {
  path: string;
  fields: Record<string, string>;
  /** Fields whose values are in files, so that a printed plan holds no secret. */
  files?: Record<string, string>;
}

/** What Toolgate needs in Vault, as data: it can be applied, or printed for somebody else to apply. */
export interface VaultPlan {
  mounts: Mount[];
  writes: Write[];
}

export interface KubernetesLogin {
  mount: string;
  namespace: string;
  /** The service accounts are named `<prefix>-<service>`. */
  prefix: string;
  /** Without it, the auth method is taken to be configured already. */
  apiServer?: string;
  apiServerCa?: string;
  reviewerToken?: string;
}

/** A token for this audience is of no use toward the API server. The chart asks for the same. */
const AUDIENCE = 'vault';

export function appRolePlan(services: readonly ServiceName[]): VaultPlan {
  return planWith(services, 'approle', 'approle', () => ({}));
}

export function kubernetesPlan(login: KubernetesLogin): VaultPlan {
  const plan = planWith(serviceNames, 'kubernetes', login.mount, (service) => ({
    bound_service_account_names: `${login.prefix}-${service}`,
    bound_service_account_namespaces: login.namespace,
    audience: AUDIENCE,
  }));
  if (login.apiServer) {
    plan.writes.push({
      path: `auth/${login.mount}/config`,
      fields: { kubernetes_host: login.apiServer },
      files: {
        ...(login.apiServerCa && { kubernetes_ca_cert: login.apiServerCa }),
        ...(login.reviewerToken && { token_reviewer_jwt: login.reviewerToken }),
      },
    });
  }
  return plan;
}

export function vaultScript({ mounts, writes }: VaultPlan): string {
  const enable = ({ kind, path, type, version }: Mount): string =>
    `vault ${kind} list -format=json | grep -qF ${shellQuote(`"${path}/"`)} ||\n` +
    `  vault ${kind} enable -path=${shellQuote(path)}${version ? ` -version=${version}` : ''} ${type}`;
  const write = ({ path, fields, files = {} }: Write): string =>
    [
      `vault write ${shellQuote(path)}`,
      ...Object.entries(fields).map(([field, value]) => `${field}=${shellQuote(value)}`),
      ...Object.entries(files).map(([field, file]) => `${field}=@${shellQuote(file)}`),
    ].join(' \\\n  ');
  return [
    '#!/bin/sh\n# Run with a token that may manage mounts, policies and auth roles. Safe to repeat.\nset -eu',
    ...mounts.map(enable),
    ...writes.map(write),
  ].join('\n\n');
}

function planWith(
  services: readonly ServiceName[],
  type: string,
  authMount: string,
  bindingOf: (service: ServiceName) => Record<string, string>,
): VaultPlan {
  return {
    mounts: [
      { kind: 'secrets', path: SECRETS_MOUNT, type: 'kv', version: '2' },
      { kind: 'secrets', path: TRANSIT_MOUNT, type: 'transit' },
      { kind: 'auth', path: authMount, type },
    ],
    writes: [
      // Vault leaves a key that exists as it is.
      { path: `${TRANSIT_MOUNT}/keys/${AUDIT_KEY}`, fields: { type: 'ed25519' } },
      // One version of an AES-GCM key is good for about four billion encryptions.
      {
        path: `${TRANSIT_MOUNT}/keys/${CREDENTIALS_KEY}`,
        fields: { type: 'aes256-gcm96', auto_rotate_period: '168h' },
      },
      ...services.flatMap((service): Write[] => {
        const name = vaultNameOf(service);
        // No service needs the default policy, and Vault parses it anew for every request, which doubles a read's cost.
        const token = {
          token_policies: name,
          token_no_default_policy: 'true',
          token_ttl: '1h',
          token_max_ttl: '24h',
        };
        return [
          { path: `sys/policies/acl/${name}`, fields: { policy: vaultPolicy(service) } },
          { path: `auth/${authMount}/role/${name}`, fields: { ...bindingOf(service), ...token } },
        ];
      }),
    ],
  };
}
