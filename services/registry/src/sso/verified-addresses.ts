import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Any, type EntityManager } from 'typeorm';
import { memberSchema } from '#contracts/state';
import { ChangeLog, type Written } from '../changes/change-log.js';
import { MemberEntity } from '../tables/member.entity.js';

/** The members whose `email_verified` is the opposite of what it should be. An address is linked only once it is verified. */
const OUTDATED = `
  WITH verified AS (
    SELECT m.id, m.workspace, m.account_id FROM registry.members m
    JOIN registry.accounts a ON a.id = m.account_id AND a.email = m.email
    JOIN registry.identities i ON i.account_id = a.id AND i.issuer IS NOT NULL AND NOT i.lapsed
    WHERE m.workspace IN (SELECT workspace FROM registry.connections WHERE assert_identity)
  ), marked AS (SELECT id, workspace, account_id FROM registry.members WHERE email_verified)
  (TABLE verified EXCEPT TABLE marked) UNION ALL (TABLE marked EXCEPT TABLE verified)`;

/** The workspaces in which a write is due, because the identity provider's word on this user has changed. */
export async function workspacesToReverify(manager: EntityManager, userId: string): Promise<string[]> {
  const rows = await manager.query<{ workspace: string }[]>(
    `SELECT workspace FROM (${OUTDATED}) outdated WHERE account_id = $1`,
    [userId],
  );
  return rows.map(({ workspace }) => workspace);
}

/** Keeps in the state whose address the identity provider has verified, for the workspaces that tell servers so. */
@Injectable()
export class VerifiedAddresses implements OnModuleInit {
  constructor(private readonly changes: ChangeLog) {}

  onModuleInit(): void {
    this.changes.addConsequence(follow);
  }
}

async function follow<Value>(manager: EntityManager, written: Written<Value>): Promise<Written<Value>> {
  const [rows] = await manager.query<[{ id: string }[]]>(
    `UPDATE registry.members SET email_verified = CASE WHEN email_verified IS NULL THEN true END
     WHERE id IN (SELECT id FROM (${OUTDATED}) outdated) RETURNING id`,
  );
  if (rows.length === 0) return written;
  const ids = new Set(rows.map(({ id }) => id));
  const members = [
    ...(written.change.members ?? []).filter(({ id }) => !ids.has(id)),
    ...memberSchema.array().parse(await manager.findBy(MemberEntity, { id: Any([...ids]) })),
  ];
  return { ...written, change: { ...written.change, members } };
}
