import type { EntityManager } from 'typeorm';
import { ToolgateError } from '#contracts/errors';

/** A secret whose row was never saved, because the registry died, is destroyed after this long. */
const ABANDONED_AFTER = '1 minute';
/** Calls that were decided just before a change can still read the secret that they were decided with. */
const RETIRED_AFTER = '2 seconds';

/** A client's key outlasts its connection by this much, since it signs the revocation of the connection's grants. */
const KEY_RETIRED_AFTER = '30 seconds';

/** The secrets of hosted servers lie apart in Vault, where the runner can read them. */
export interface SecretPlace {
  isHosted?: boolean;
}

export function listNewSecret(
  manager: EntityManager,
  workspace: string,
  id: string,
  place: SecretPlace,
): Promise<void> {
  return listUnused(manager, workspace, [id], ABANDONED_AFTER, place);
}

/** Call this in the write in which a row stops referring to the secrets `before`, and refers to those `after`. */
export async function replaceSecrets(
  manager: EntityManager,
  workspace: string,
  before: (string | null)[],
  after: (string | null)[],
  place: SecretPlace = {},
): Promise<void> {
  const adopted = after.filter((id) => id && !before.includes(id));
  const [, count] = await manager.query<[unknown, number]>(
    'DELETE FROM registry.unused_secrets WHERE id = ANY($1)',
    [adopted],
  );
  if (count < adopted.length) throw new ToolgateError('unavailable', 'Saving took too long. Try again.');
  const retired = before.filter((id) => id && !after.includes(id));
  await listUnused(manager, workspace, retired, RETIRED_AFTER, place);
}

/** Those of these unused secrets that are client keys get their time. */
export async function retireClientKeys(manager: EntityManager, secrets: { id: string }[]): Promise<void> {
  if (secrets.length === 0) return;
  await manager.query(
    'UPDATE registry.client_keys SET destroy_at = now() + $2::interval WHERE id = ANY($1)',
    [secrets.map(({ id }) => id), KEY_RETIRED_AFTER],
  );
}

async function listUnused(
  manager: EntityManager,
  workspace: string,
  ids: (string | null)[],
  delay: string,
  { isHosted = false }: SecretPlace,
): Promise<void> {
  await manager.query(
    'INSERT INTO registry.unused_secrets SELECT unnest($1::uuid[]), $2, now() + $3::interval, $4',
    [ids, workspace, delay, isHosted],
  );
}
