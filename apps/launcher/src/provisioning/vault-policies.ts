import { CREDENTIALS_KEY } from '#contracts/credentials';
import { HOSTED_CREDENTIALS } from '#contracts/hosted';
import type { ServiceName } from '#contracts/services';

export const SECRETS_MOUNT = 'toolgate';
export const TRANSIT_MOUNT = 'toolgate-transit';
export const AUDIT_KEY = 'audit';

/** The name of the service's policy, and of its role in each auth method. */
export const vaultNameOf = (service: ServiceName): string => `toolgate-${service}`;

type Grants = Record<string, string[]>;

const CREDENTIALS = `${SECRETS_MOUNT}/data/credentials/*`;
const deleteCredentials: Grants = { [`${SECRETS_MOUNT}/metadata/credentials/*`]: ['delete'] };
const encryptCredentials: Grants = {
  [`${TRANSIT_MOUNT}/encrypt/${CREDENTIALS_KEY}`]: ['update'],
  [`${TRANSIT_MOUNT}/decrypt/${CREDENTIALS_KEY}`]: ['update'],
};
const ownKeys = (service: ServiceName): Grants => ({
  [`${SECRETS_MOUNT}/data/services/${service}/*`]: ['create', 'read', 'update'],
});

const VAULT_GRANTS: Record<ServiceName, Grants> = {
  // No read: the service that faces administrators cannot give a credential back.
  registry: {
    [CREDENTIALS]: ['create', 'update', 'patch'],
    ...deleteCredentials,
    ...ownKeys('registry'),
    // It makes and destroys the keys of OAuth clients, and can neither export one nor sign with it.
    [`${TRANSIT_MOUNT}/keys/client-*`]: ['create', 'read', 'update', 'delete'],
    [`${TRANSIT_MOUNT}/wrapping_key`]: ['read'],
    [`${SECRETS_MOUNT}/metadata/services/registry/sso/*`]: ['delete'],
  },
  discovery: { [CREDENTIALS]: ['read'], ...encryptCredentials },
  executor: {
    [CREDENTIALS]: ['create', 'read', 'update', 'patch'],
    ...deleteCredentials,
    ...encryptCredentials,
    ...ownKeys('executor'),
    [`${TRANSIT_MOUNT}/sign/client-*`]: ['update'],
  },
  audit: {
    [`${TRANSIT_MOUNT}/sign/${AUDIT_KEY}`]: ['update'],
    [`${TRANSIT_MOUNT}/keys/${AUDIT_KEY}`]: ['read'],
    [`${TRANSIT_MOUNT}/keys/${AUDIT_KEY}/rotate`]: ['update'],
    ...ownKeys('audit'),
  },
  'mcp-edge': ownKeys('mcp-edge'),
  runner: { [`${SECRETS_MOUNT}/data/${HOSTED_CREDENTIALS}/*`]: ['read'] },
};

export function vaultPolicy(service: ServiceName): string {
  return Object.entries(VAULT_GRANTS[service])
    .map(([path, capabilities]) => `path "${path}" { capabilities = ${JSON.stringify(capabilities)} }`)
    .join('\n');
}
