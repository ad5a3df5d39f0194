import { unescape } from 'node:querystring';
import type { Person } from '#auth/auth-mode';
import {
  SHARED_HOME,
  homesIdOf,
  hostedSecretPath,
  hostedSecretSchema,
  type Program,
} from '#contracts/hosted';
import type { Connection } from '#contracts/state';
import type { Credential } from './credential.js';
import { spellings } from './masking.js';
import type { SecretReader } from '../secrets/secret-reader.js';

/** An admin has said that these are secret, and passwords are shorter than tokens. */
const MIN_LENGTH = 6;

/** The runner gives a program its secrets. They are read here only so that they can be masked in what it says. */
export async function readHostedSecrets(
  reader: SecretReader,
  workspace: string,
  { secrets }: Program,
): Promise<string[]> {
  const read = Object.values(secrets).map(({ secretId }) =>
    reader.read(hostedSecretPath(workspace, secretId)),
  );
  const values = (await Promise.all(read)).map((secret) => hostedSecretSchema.parse(secret).value);
  return maskedFormsOf(values);
}

/** Longest first. A program that fails to connect often quotes only the password of a connection string. */
export function maskedFormsOf(values: string[]): string[] {
  const parts = values.flatMap((value) => [value, value.trim(), URL.parse(value)?.password ?? '']);
  const forms = new Set(
    parts.flatMap((part) => [part, unescape(part)]).flatMap((part) => spellings(part, MIN_LENGTH)),
  );
  return [...forms].sort((one, other) => other.length - one.length);
}

/** Discovery reaches a server for no caller, and gets no lasting home. */
export function hostedCredential(
  { workspace, id, url, sessionMode }: Connection,
  program: Program,
  person: Person,
  secrets: string[],
): Credential {
  const whose = sessionMode === 'shared' ? SHARED_HOME : person.home;
  const home = person.home === undefined ? null : `${homesIdOf(url, program)}+${whose}`;
  return {
    ...{ url: new URL(url), isPersonal: false, headers: {}, secrets },
    tenant: [workspace, person.id ?? id, id],
    launch: { server: { workspace, id, program }, home },
  };
}
