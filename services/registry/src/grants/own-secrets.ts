import type { EntityManager } from 'typeorm';
import { secretSchema } from '#admin/hosted.schema';
import type { OwnCredentialInput, OwnCredentialView } from '#admin/own-credential.schema';
import { authModeOf } from '#auth/auth-modes';
import type { AuthSecret } from '#contracts/credentials';
import { ToolgateError } from '#contracts/errors';
import type { HostedSecret, Program } from '#contracts/hosted';
import { originsOf } from '#contracts/providers/proxy';
import { originOf, OWN_HEADERS, plainHeadersOf } from '#contracts/state';
import { headerOfKey } from '../accounts/account-plan.js';
import type { ConnectionEntity } from '../tables/connection.entity.js';
import { findProvider } from '../tables/provider.entity.js';

/** What a person is asked for. */
export function formOf(
  connection: ConnectionEntity,
): Pick<OwnCredentialView, 'takes' | 'headerNames' | 'secrets'> {
  const { kind, program, authHeaderNames } = connection;
  const secrets = Object.entries(program?.ownSecrets ?? {}).map(([name, use]) => ({ name, ...use }));
  if (program) return { takes: 'secrets', headerNames: [], secrets };
  const takesHeaders = kind === 'server' && 'headers' in authModeOf(connection).schema.shape;
  return takesHeaders
    ? { takes: 'headers', headerNames: authHeaderNames, secrets }
    : { takes: 'token', headerNames: [], secrets };
}

/** What to write to Vault for what a person has entered. Each secret holds where it may go, as a manager's does. */
export async function secretsOf(
  manager: EntityManager,
  connection: ConnectionEntity,
  { key, token = key, headers, secrets }: OwnCredentialInput,
): Promise<Record<string, AuthSecret | HostedSecret>> {
  const { workspace, program, providerId, tenant } = connection;
  if (program) return hostedSecretsOf(program, token, secrets);
  if (providerId) {
    if (!token) throw invalid('token: this account takes an API key, as token or as key.');
    const provider = await findProvider(manager, workspace, providerId);
    return { [OWN_HEADERS]: { origins: originsOf(provider, tenant), ...headerOfKey(provider, token) } };
  }
  const own = authModeOf(connection).ownHeaders!({ token, headers }, connection.authHeaderNames);
  const taken = Object.keys(plainHeadersOf(connection) ?? {}).find((name) => Object.hasOwn(own, name));
  if (taken) throw invalid(`headers: a manager has set "${taken}" for everybody.`);
  return { [OWN_HEADERS]: { origins: [originOf(connection)], headers: own } };
}

function hostedSecretsOf(
  { ownSecrets = {} }: Program,
  token?: string,
  secrets?: Record<string, string>,
): Record<string, HostedSecret> {
  const names = Object.keys(ownSecrets).sort();
  const given = secrets ?? (token && names.length === 1 ? { [names[0]!]: token } : {});
  if (Object.keys(given).sort().join() !== names.join())
    throw invalid(`secrets: give ${names.join(' and ')}, and no other.`);
  return Object.fromEntries(
    names.map((name) => {
      const secret = { ...ownSecrets[name]!, value: given[name]! };
      const issue = secretSchema.safeParse(secret).error?.issues[0];
      if (issue) throw invalid(`secrets.${name}: ${issue.message}.`);
      return [name, secret];
    }),
  );
}

function invalid(message: string): ToolgateError {
  return new ToolgateError('invalid_request', message);
}
