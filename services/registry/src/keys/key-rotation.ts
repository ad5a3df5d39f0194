import type { EntityManager } from 'typeorm';
import type { KeyView, NewKey, RotatedKey } from '#admin/key.schema';
import { ToolgateError } from '#contracts/errors';
import { hasLapsed } from '#contracts/state';
import { type Actor, forbidden } from '../access/actor.js';
import type { Written } from '../changes/change-log.js';
import { keyTitle, keyViews } from '../tables/key-views.js';
import { KeyEntity, keyState } from '../tables/key.entity.js';
import { bindingsOf } from './key-bindings.js';
import { blankKey, expiryOf, newSecret, originOf } from './new-key.js';

/** Puts a new key in the place of one that the actor manages. The old one expires when the overlap ends. */
export async function rotateKey(
  manager: EntityManager,
  actor: Actor,
  old: KeyEntity,
  overlapSeconds: number,
): Promise<Written<RotatedKey>> {
  const oldView = (await keyViews(manager, [old]))[0]!;
  const isItself = actor.keyId === old.id;
  refuseUnrotatable(old);
  if (!isItself) await requireMaker(manager, actor, oldView);

  const { kind, name, agentId, memberId, agentIds, groupIds, canDecide, allowTools } = old;
  const { key, ...secret } = newSecret(kind);
  const fresh = await manager.save(
    manager.create(KeyEntity, {
      ...blankKey(actor, kind),
      ...secret,
      ...{ name, agentId, memberId, agentIds, groupIds, canDecide, allowTools },
      expiresAt: expiryOf(actor, old.expiresAt),
      firstId: old.firstId ?? old.id,
      ...originOf(actor, kind, memberId),
      // The key itself and the admin key bring no origin of their own, so the old one's stays.
      ...((isItself || (actor.isOperator && !actor.keyId)) && {
        parentId: old.parentId,
        ownerId: old.ownerId,
      }),
      ...(isItself && { holderIds: old.holderIds, removedHolders: old.removedHolders }),
    }),
  );
  await passOn(manager, old, fresh);
  const ending = new Date(Math.min(Date.now() + overlapSeconds * 1000, old.expiresAt?.getTime() ?? Infinity));
  await manager.save(
    Object.assign(old, { expiresAt: ending, replacedBy: fresh.id, rotatedItself: isItself }),
  );

  const view = (await keyViews(manager, [fresh]))[0]!;
  const rotation = { replaces: old.id, overlapEndsAt: ending.toISOString() };
  return {
    value: { ...view, ...rotation, key },
    change: { keys: [keyState(old), keyState(fresh)] },
    action: 'key.rotated',
    subject: keyTitle(oldView),
    details: { ...view, ...rotation, rotatedItself: isItself },
  };
}

/** The keys that whoever had this one got by having it rotate itself, and those again. */
export async function selfMadeSuccessors(manager: EntityManager, key: KeyEntity): Promise<string[]> {
  const line = await manager.query<{ id: string }[]>(
    `WITH RECURSIVE line (id) AS (
       SELECT $1::uuid UNION SELECT replaced_by FROM registry.keys JOIN line USING (id) WHERE rotated_itself
     ) SELECT id FROM line WHERE id <> $1`,
    [key.id],
  );
  return line.map(({ id }) => id);
}

function refuseUnrotatable(key: KeyEntity): void {
  const conflict = (reason: string): ToolgateError => new ToolgateError('conflict', reason);
  if (key.kind === 'oauth' || key.kind === 'workload')
    throw conflict(
      'A client that has signed in, or a workload, renews its own tokens. It has no key to rotate.',
    );
  if (key.replacedBy) throw conflict(`This key has been rotated already. The new one is ${key.replacedBy}.`);
  if (hasLapsed(keyState(key)))
    throw conflict(`This key ${key.revokedAt ? 'was revoked' : 'has expired'}. Create a new one.`);
}

/** The actor gets the new secret, so they must be somebody who could create that key. */
async function requireMaker(manager: EntityManager, actor: Actor, key: KeyView): Promise<void> {
  const isOwn = key.person !== null && key.person === actor.name;
  if (key.kind === 'management' && !key.person && !actor.isOperator)
    throw forbidden('A management key that stands for no person is rotated by the admin key, or by itself.');
  // The admin key may make any key, and cannot name a portable agent.
  if (!actor.isOperator) {
    const person = isOwn ? undefined : (key.person ?? undefined);
    await bindingsOf(manager, actor, { ...key, person, agent: key.agent ?? undefined } as NewKey);
  }

  const own = actor.keyId ? await manager.findOneBy(KeyEntity, { id: actor.keyId }) : null;
  if (own?.replacedBy) throw forbidden('Your key has been rotated, and rotates no other. Use the new one.');
  // The two would end only with each other, and no longer with the old key.
  for (let id = own?.parentId; id; id = (await manager.findOneBy(KeyEntity, { id }))?.parentId)
    if (id === key.id) throw forbidden('A key cannot rotate the key that it came from.');
}

/** Every table whose rows end with a management key calls that key `parentId`. */
async function passOn(manager: EntityManager, old: KeyEntity, fresh: KeyEntity): Promise<void> {
  for (const table of manager.connection.entityMetadatas)
    if (table.findColumnWithPropertyName('parentId'))
      await manager.update(table.target, { parentId: old.id }, { parentId: fresh.id });
}
