import { type EntityManager, IsNull, Not } from 'typeorm';
import { ANY_GROUP } from '#admin/sso.schema';
import { ToolgateError } from '#contracts/errors';
import { MemberEntity } from '../tables/member.entity.js';
import { findSso, isSameClient, mappingsFor, type SsoEntity } from '../tables/sso.entity.js';

/** A user who is an admin of the workspace, or whom a mapping of single sign-on would make one. */
interface Candidate {
  userId: string;
  /** Their groups at the identity provider. Null unless they use single sign-on. */
  groups: string[] | null;
  /** Whether a person made them an admin, and not a mapping. */
  isAppointed: boolean;
  hasPassword: boolean;
  hasSession: boolean;
  hasRecoverySession: boolean;
}

/** Refuses to let this member stop being an admin, if that would close the console to all. */
export async function keepAnAdmin(manager: EntityManager, member: MemberEntity): Promise<void> {
  const { id, workspace, role, suspended } = member;
  if (role !== 'admin' || suspended) return;
  const userIds = await adminsWhoCanSignIn(manager, workspace, await findSso(manager));
  const isLast =
    userIds.length > 0
      ? userIds.every((userId) => userId === member.userId)
      : !(await manager.existsBy(MemberEntity, { workspace, role, suspended, id: Not(id) }));
  if (isLast)
    throw new ToolgateError(
      'conflict',
      'This is the last admin of the workspace who can sign in. Appoint another first, and let them sign in.',
    );
}

/** Refuses new settings of single sign-on, or none, if they could leave a workspace without an admin who can sign in. */
export async function keepAdminsUnder(manager: EntityManager, next: SsoEntity | null): Promise<void> {
  const current = await findSso(manager);
  const admins = await manager.findBy(MemberEntity, { role: 'admin', userId: Not(IsNull()) });
  const closed: string[] = [];
  for (const workspace of new Set(admins.map((admin) => admin.workspace))) {
    if (
      (await adminsWhoCanSignIn(manager, workspace, current, next)).length === 0 &&
      (await adminsWhoCanSignIn(manager, workspace, current)).length > 0
    )
      closed.push(`"${workspace}"`);
  }
  if (closed.length > 0)
    throw new ToolgateError(
      'conflict',
      `This would lock out the last admin who can sign in to ${closed.slice(0, 10).join(', ')}. ` +
        'Let an admin sign in first in a way that will go on working. To go ahead anyway, give force=true.',
    );
}

/** The user ids of the admins who could sign in under the `next` settings, going by what the identity provider last said. */
export async function adminsWhoCanSignIn(
  manager: EntityManager,
  workspace: string,
  current: SsoEntity | null,
  next = current,
): Promise<string[]> {
  const mappingsHere = (sso: SsoEntity | null, groups: string[]): SsoEntity['mappings'] =>
    mappingsFor(sso, groups).filter((mapping) => mapping.workspace === workspace);

  const canSignIn = ({ groups, isAppointed, ...has }: Candidate): boolean => {
    if (!groups)
      return (
        has.hasRecoverySession || ((next?.passwordSignIn ?? true) && (has.hasPassword || has.hasSession))
      );
    if (!next || !current || !isSameClient(next, current)) return false;
    // What another claim holds is not known before the provider is asked.
    const mappings = mappingsHere(next, next.groupsClaim === current.groupsClaim ? groups : []);
    if (mappings.some(({ role }) => role === 'admin')) return true;
    // An appointed admin whom a mapping already matches has kept the role as the last one, and goes on keeping it.
    return isAppointed && (mappings.length === 0 || mappingsHere(current, groups).length > 0);
  };
  return (await findCandidates(manager, workspace, next)).filter(canSignIn).map(({ userId }) => userId);
}

function findCandidates(
  manager: EntityManager,
  workspace: string,
  sso: SsoEntity | null,
): Promise<Candidate[]> {
  const adminGroups = (sso?.mappings ?? [])
    .filter((mapping) => mapping.workspace === workspace && mapping.role === 'admin')
    .map(({ providerGroup }) => providerGroup);
  const session = 'SELECT FROM registry.sessions WHERE account_id = account.id AND expires_at > now()';
  return manager.query(
    `SELECT account.id AS "userId", identity.groups, password_hash IS NOT NULL AS "hasPassword",
       (member.role = 'admin' AND member.sso_group_ids IS NULL) IS TRUE AS "isAppointed",
       EXISTS (${session}) AS "hasSession", EXISTS (${session} AND is_recovery) AS "hasRecoverySession"
     FROM registry.accounts account
     LEFT JOIN registry.members member ON member.workspace = $1 AND member.account_id = account.id
     LEFT JOIN registry.identities identity ON identity.account_id = account.id
     WHERE identity.lapsed IS NOT TRUE
       AND ((member.role = 'admin' AND NOT member.suspended)
         OR (identity.groups IS NOT NULL AND array_append(identity.groups, $3) && $2))
       AND NOT EXISTS (SELECT FROM registry.removals WHERE workspace = $1 AND email = account.email)`,
    [workspace, adminGroups, ANY_GROUP],
  );
}
