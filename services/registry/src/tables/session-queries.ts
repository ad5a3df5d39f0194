import type { EntityManager } from 'typeorm';
import { RIGHTS } from '#contracts/roles';
import type { MemberEntity } from './member.entity.js';

/** A condition on a row `made`, of sessions or sign-in links: the operator key that it came from, if any, still works. */
export const PARENT_IS_LIVE = `NOT EXISTS (SELECT FROM registry.keys parent
  WHERE parent.id = made.parent_id AND (parent.revoked_at IS NOT NULL OR parent.expires_at <= now()))`;

export interface SignedIn {
  /** The user's id. */
  id: string;
  email: string;
  sessionHash: string;
}

/** A session counts only while the way in which it was opened would still work. */
export async function findSignedIn(
  manager: EntityManager,
  sessionHash: string,
): Promise<SignedIn | undefined> {
  const [found] = await manager.query<SignedIn[]>(
    `SELECT id, email, hash AS "sessionHash"
     FROM registry.accounts account JOIN registry.sessions made ON account_id = id
     LEFT JOIN registry.identities identity USING (account_id)
     WHERE hash = $1 AND expires_at > now() AND ${PARENT_IS_LIVE} AND CASE WHEN by_sso THEN NOT identity.lapsed
       ELSE identity.lapsed IS NULL AND made.second_factor_id IS NOT DISTINCT FROM account.second_factor_id
         AND (is_recovery OR NOT EXISTS (SELECT FROM registry.sso WHERE NOT password_sign_in)) END`,
    [sessionHash],
  );
  return found;
}

/** Whether the session came from the operator's link, as any must have that came from no password and no provider. */
export async function maySetPassword(manager: EntityManager, sessionHash: string): Promise<boolean> {
  const rows = await manager.query<unknown[]>(
    `SELECT FROM registry.accounts JOIN registry.sessions ON account_id = id
     WHERE hash = $1 AND NOT by_sso AND (by_link OR password_hash IS NULL)
       AND NOT EXISTS (SELECT FROM registry.identities WHERE account_id = id)
       AND NOT EXISTS (SELECT FROM registry.sso WHERE NOT password_sign_in)`,
    [sessionHash],
  );
  return rows.length > 0;
}

/**
 * Whether the member's workspace is closed to this session until they have a second factor. A recovery session is
 * exempt: passwords are off then, so its person could not add one.
 */
export async function needsSecondFactor(
  manager: EntityManager,
  sessionHash: string,
  { workspace, role }: Pick<MemberEntity, 'workspace' | 'role'>,
): Promise<boolean> {
  if (!RIGHTS[role].manages) return false;
  const rows = await manager.query<unknown[]>(
    `SELECT FROM registry.sessions, registry.workspaces
     WHERE hash = $1 AND NOT by_sso AND NOT is_recovery AND second_factor_id IS NULL
       AND id = $2 AND require_second_factor`,
    [sessionHash, workspace],
  );
  return rows.length > 0;
}

export async function dropSecondFactor(manager: EntityManager, userId: string): Promise<void> {
  await manager.query(
    `UPDATE registry.accounts SET second_factor_id = NULL, sealed_factor = NULL, last_code_step = NULL, recovery_hashes = '{}'
     WHERE id = $1`,
    [userId],
  );
}

/** Also ends the link that would open another. */
export async function endSessions(manager: EntityManager, userId: string, keptHash = ''): Promise<void> {
  await manager.query('DELETE FROM registry.sessions WHERE account_id = $1 AND hash <> $2', [
    userId,
    keptHash,
  ]);
  await manager.query('DELETE FROM registry.sign_in_links WHERE account_id = $1', [userId]);
}
