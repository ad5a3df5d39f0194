import type { EntityManager } from 'typeorm';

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
    `SELECT id, email, hash AS "sessionHash" FROM registry.accounts JOIN registry.sessions ON account_id = id
     LEFT JOIN registry.identities identity USING (account_id)
     WHERE hash = $1 AND expires_at > now() AND CASE WHEN by_sso THEN NOT identity.lapsed
       ELSE identity.lapsed IS NULL AND (is_recovery OR NOT EXISTS (SELECT FROM registry.sso WHERE NOT password_sign_in)) END`,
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

/** Also ends the link that would open another. */
export async function endSessions(manager: EntityManager, userId: string): Promise<void> {
  await manager.query('DELETE FROM registry.sessions WHERE account_id = $1', [userId]);
  await manager.query('DELETE FROM registry.sign_in_links WHERE account_id = $1', [userId]);
}
