import { randomUUID } from 'node:crypto';
import { generateKey, hashKey } from '#contracts/keys';
import { type Key, OPERATOR } from '#contracts/state';
import type { Actor } from '../access/actor.js';
import type { KeyEntity } from '../tables/key.entity.js';

const SHOWN_CHARACTERS = 4;

/** The row of a key that acts as nobody yet. */
export function blankKey({ workspace }: Actor, kind: Key['kind']): Partial<KeyEntity> {
  const unbound = { agentId: null, memberId: null, agentIds: [], groupIds: [] };
  return {
    id: randomUUID(),
    workspace,
    kind,
    ...unbound,
    canDecide: false,
    allowTools: false,
    revokedAt: null,
  };
}

export function newSecret(kind: Key['kind']): { key: string; hash: string; prefix: string } {
  const key = generateKey(kind);
  return { key, hash: hashKey(key), prefix: key.slice(0, `tg_${kind}_`.length + SHOWN_CHARACTERS) };
}

export function originOf(
  actor: Actor,
  kind: Key['kind'],
  personId?: string | null,
): Pick<KeyEntity, 'madeBy' | 'parentId' | 'ownerId' | 'holderIds'> {
  const makerId = actor.memberId ?? OPERATOR;
  return {
    madeBy: actor.name,
    parentId: actor.keyId ?? null,
    ownerId: personId ? null : (actor.memberId ?? null),
    holderIds: kind === 'management' ? [personId ?? makerId] : [...new Set([makerId, personId ?? makerId])],
  };
}

/** A key does not outlive the key that made it. */
export function expiryOf({ expiresAt: latest = null }: Actor, expiresAt?: Date | string | null): Date | null {
  const wanted = expiresAt ? new Date(expiresAt) : null;
  return latest && (!wanted || wanted > latest) ? latest : wanted;
}
