import { type NatsPermissions, servicePermissions } from '#contracts/nats-permissions';
import { type ServiceName, serviceNames } from '#contracts/services';

export interface NatsUser {
  user: string;
  password: string;
  /** Without them, the user may do everything. */
  permissions?: NatsPermissions;
}

export const DEFAULT_USER_PREFIX = 'toolgate';

export const serviceUserName = (service: ServiceName, prefix = DEFAULT_USER_PREFIX): string =>
  `${prefix}-${service}`;

/** One user for each service that has a password, as NATS's configuration lists them. */
export function serviceUsers(passwords: Partial<Record<ServiceName, string>>, prefix?: string): NatsUser[] {
  return serviceNames.flatMap((service) => {
    const password = passwords[service];
    if (!password) return [];
    return { user: serviceUserName(service, prefix), password, permissions: servicePermissions(service) };
  });
}
