import type { Person } from '#auth/auth-mode';
import { audienceOf, IDENTITY_HEADER, STATEMENT_TYPE } from '#contracts/identity-assertions';
import type { Connection } from '#contracts/state';
import type { Credential, Signer } from './credential.js';
import { MASK } from './masking.js';

/** Whom a statement is about. Without `ids` it is Toolgate itself. */
export type Subject = Pick<Person, 'ids'> & { approval?: string };

/** Each service that reaches upstreams provides this. Only an executor has the key. */
export abstract class Statements {
  abstract sign(connection: Connection, audience: string, subject: Subject): Promise<string>;
}

/** Changes the credential itself, since an OAuth grant renews its token in that object. */
export function assertIdentity(
  credential: Credential,
  connection: Connection,
  subject: Subject,
  statements: Statements,
): Credential {
  const signer: Signer = async ({ url }) => {
    // One of an account's hosts must not be able to use a statement at another.
    const audience = connection.kind === 'account' ? url.origin : audienceOf(connection);
    const statement = await statements.sign(connection, audience, subject);
    credential.secrets = [...credential.secrets, statement].sort((one, other) => other.length - one.length);
    return { [IDENTITY_HEADER]: statement };
  };
  credential.signers = [...(credential.signers ?? []), signer];
  return credential;
}

/** Every statement's header starts with its `typ`. These are 30 bytes, so their base64 does not depend on what follows. */
const BEGINNING = Buffer.from(`{"typ":"${STATEMENT_TYPE}"`).toString('base64url');
const STATEMENT = new RegExp(`${BEGINNING}[\\w-]*(\\.[\\w-]+){0,2}`, 'g');

/** A session's stream outlives the request that opened it, and can echo the statement of any later one. */
export function maskStatements(bytes: Buffer): Buffer {
  if (!bytes.includes(BEGINNING)) return bytes;
  return Buffer.from(bytes.toString('latin1').replace(STATEMENT, MASK), 'latin1');
}
