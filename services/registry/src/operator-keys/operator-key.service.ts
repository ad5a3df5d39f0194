import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { PageQuery } from '#admin/common.schema';
import type { IssuedOperatorKey, NewOperatorKey, OperatorKeyView } from '#admin/operator-key.schema';
import { INSTANCE_CHAIN } from '#contracts/audit';
import { generateKey, hashKey, OPERATOR_KEY_PREFIX } from '#contracts/keys';
import type { Page } from '#contracts/page';
import { OPERATOR } from '#contracts/state';
import { Database } from '#infrastructure/postgres/database';
import { type Actor, forbidden } from '../access/actor.js';
import { ChangeLog } from '../changes/change-log.js';
import { Cascade } from '../endings/cascade.js';
import { operatorKeyTitle } from '../tables/key-views.js';
import { KeyEntity } from '../tables/key.entity.js';
import { findOrRefuse, findPage } from '../tables/queries.js';

const SHOWN_CHARACTERS = 4;
const ofInstance = { workspace: INSTANCE_CHAIN };

/**
 * An operator key is a management key of the instance, so its use, its expiry and what ends with it need no second
 * path. It is never part of the state, so executors do not know it.
 */
@Injectable()
export class OperatorKeyService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
  ) {}

  list(query: PageQuery): Promise<Page<OperatorKeyView>> {
    return this.database.acrossWorkspaces(async (manager) => {
      const page = await findPage(manager, KeyEntity, ofInstance, query);
      const items: OperatorKeyView[] = [];
      for (const key of page.items) items.push(await toView(manager, key));
      return { ...page, items };
    });
  }

  issue(actor: Actor, { name, expiresAt }: NewOperatorKey): Promise<IssuedOperatorKey> {
    if (actor.keyId) throw forbidden('Only the admin key itself can make an operator key.');
    const key = generateKey('operator');
    return this.changes.writeAcross(actor, async (manager) => {
      const stored = manager.create(KeyEntity, {
        ...ofInstance,
        id: randomUUID(),
        kind: 'management',
        name,
        hash: hashKey(key),
        prefix: key.slice(0, OPERATOR_KEY_PREFIX.length + SHOWN_CHARACTERS),
        expiresAt: expiresAt ? new Date(expiresAt) : null,
        agentIds: [],
        groupIds: [],
        canDecide: false,
        allowTools: false,
        madeBy: actor.name,
        holderIds: [OPERATOR],
      });
      const view = await toView(manager, await manager.save(stored));
      return {
        value: { ...view, key },
        change: {},
        action: 'operator_key.issued',
        subject: operatorKeyTitle(view),
        details: { id: view.id, expiresAt: view.expiresAt },
      };
    });
  }

  revoke(actor: Actor, id: string): Promise<void> {
    return this.changes.writeAcross(actor, async (manager) => {
      const key = await findOrRefuse(manager, KeyEntity, { ...ofInstance, id }, `operator key ${id}`);
      if (key.revokedAt) return { unchanged: undefined };
      await manager.update(KeyEntity, id, { revokedAt: new Date() });
      await manager.query('DELETE FROM registry.sign_in_links WHERE parent_id = $1', [id]);
      await manager.query('DELETE FROM registry.sessions WHERE parent_id = $1', [id]);
      const subject = operatorKeyTitle(key);
      const cascade = new Cascade(manager);
      await cascade.keyRevoked(key, subject);
      return cascade.addTo({
        value: undefined,
        change: {},
        action: 'operator_key.revoked',
        subject,
        details: { id },
      });
    });
  }
}

async function toView(manager: EntityManager, key: KeyEntity): Promise<OperatorKeyView> {
  const made = 'parent_id IN (SELECT id FROM tree)';
  const [dependents] = await manager.query<[OperatorKeyView['dependents']]>(
    `WITH RECURSIVE tree (id) AS (
       SELECT $1::uuid UNION SELECT child.id FROM registry.keys child JOIN tree ON child.parent_id = tree.id
     ) SELECT
       (SELECT count(*)::int FROM registry.keys
        WHERE ${made} AND revoked_at IS NULL AND (expires_at IS NULL OR expires_at > now())) AS keys,
       (SELECT count(*)::int FROM registry.invitations WHERE ${made} AND expires_at > now()) AS invitations,
       (SELECT count(*)::int FROM registry.webhooks WHERE ${made}) AS webhooks,
       (SELECT count(*)::int FROM registry.inspections WHERE ${made}) AS "outsideServices"`,
    [key.id],
  );
  return {
    id: key.id,
    name: key.name,
    prefix: key.prefix,
    dependents,
    lastUsedAt: key.lastUsedAt?.toISOString() ?? null,
    createdAt: key.createdAt.toISOString(),
    expiresAt: key.expiresAt?.toISOString() ?? null,
    revokedAt: key.revokedAt?.toISOString() ?? null,
  };
}
