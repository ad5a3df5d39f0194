import type { EntityManager } from 'typeorm';
import { ToolgateError } from '#contracts/errors';
import { roleSchema } from '#contracts/state';
import { type Actor, forbidden, isReadOnly, secondFactorNotice } from '../access/actor.js';
import { KeyEntity, liveKey } from '../tables/key.entity.js';
import { MemberEntity } from '../tables/member.entity.js';
import { findSignedIn, needsSecondFactor } from '../tables/session-queries.js';

/** Who makes a write, with the key, membership and role that allow it. */
export type Author = Pick<Actor, 'workspace' | 'name'> & Partial<Actor>;

/**
 * A request is authenticated before it waits for the write lock. If its author's access ended meanwhile, whatever it
 * granted now would have missed that ending.
 */
export async function confirmAuthor(
  manager: EntityManager,
  { keyId, expiresAt, memberId, role, sessionHash }: Author,
): Promise<void> {
  const member = memberId && (await manager.findOneBy(MemberEntity, { id: memberId, suspended: false }));
  const key = keyId ? await manager.findOneBy(KeyEntity, { id: keyId, ...liveKey() }) : null;
  if (
    (memberId && !member) ||
    (keyId && !key) ||
    (sessionHash && !(await findSignedIn(manager, sessionHash)))
  )
    throw new ToolgateError('unauthenticated', 'Your access ended while this request was on its way.');
  if (member && sessionHash && (await needsSecondFactor(manager, sessionHash, member)))
    throw forbidden(secondFactorNotice(member.workspace));
  // What it made would get the expiry from before the rotation, and so outlive the overlap.
  if (key?.replacedBy && expiresAt !== undefined && key.expiresAt?.getTime() !== expiresAt?.getTime())
    throw new ToolgateError('conflict', 'Your key was rotated while this request was on its way. Try again.');
  const highestFirst = roleSchema.options;
  if (!member || !role || member.role === role) return;
  if (isReadOnly(member) || highestFirst.indexOf(member.role) > highestFirst.indexOf(role))
    throw forbidden('Your role was lowered while this request was on its way.');
}
