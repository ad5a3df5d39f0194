import { Any, type EntityManager } from 'typeorm';
import { ToolgateError } from '#contracts/errors';
import { ConnectionEntity } from '../tables/connection.entity.js';
import { MemberEntity } from '../tables/member.entity.js';

const MAX_NAMED = 10;

interface OwnedAccount {
  account: ConnectionEntity;
  /** The address of the person whose personal account it is. */
  owner: string | null;
}

export async function accountsOf(
  manager: EntityManager,
  workspace: string,
  providerId: string,
): Promise<OwnedAccount[]> {
  const accounts = await manager.find(ConnectionEntity, {
    where: { workspace, providerId },
    order: { label: 'ASC' },
  });
  const owners = await manager.findBy(MemberEntity, {
    id: Any(accounts.flatMap(({ ownerId }) => ownerId ?? [])),
  });
  const emails = new Map<string | null, string>(owners.map(({ id, email }) => [id, email]));
  return accounts.map((account) => ({ account, owner: emails.get(account.ownerId) ?? null }));
}

export function stillInUse(providerId: string, accounts: OwnedAccount[]): ToolgateError {
  const names = accounts
    .slice(0, MAX_NAMED)
    .map(({ account, owner }) => `"${account.label}"${owner ? ` of ${owner}` : ''}`);
  const more = accounts.length > MAX_NAMED ? ` and ${accounts.length - MAX_NAMED} more` : '';
  const advice = accounts.some(({ owner }) => owner)
    ? ' To remove the personal ones with it, force the removal (?force=true).'
    : '';
  return new ToolgateError(
    'conflict',
    `Remove the accounts of "${providerId}" first: ${names.join(', ')}${more}.${advice}`,
  );
}
