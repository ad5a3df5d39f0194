import { Injectable } from '@nestjs/common';
import { type EntityManager, IsNull, Not } from 'typeorm';
import type { PageQuery } from '#admin/common.schema';
import type { PersonalConnection } from '#admin/personal-connection.schema';
import type { Page } from '#contracts/page';
import { connectionSchema } from '#contracts/state';
import { Database } from '#infrastructure/postgres/database';
import type { Actor } from '../access/actor.js';
import { ChangeLog } from '../changes/change-log.js';
import { PersonalLimits } from '../connections/personal-limits.js';
import { ConnectionEntity } from '../tables/connection.entity.js';
import { memberNames } from '../tables/member.entity.js';
import { findOrRefuse, findPage } from '../tables/queries.js';

/** What admins see of other people's personal connections, and the one thing that they can do to them. */
@Injectable()
export class PersonalConnectionService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
    private readonly limits: PersonalLimits,
  ) {}

  list({ workspace }: Actor, query: PageQuery): Promise<Page<PersonalConnection>> {
    return this.database.inWorkspace(workspace, async (manager) => {
      const page = await findPage(manager, ConnectionEntity, { workspace, ownerId: Not(IsNull()) }, query);
      return { ...page, items: await toViews(manager, page.items) };
    });
  }

  turn(actor: Actor, id: string, isOff: boolean): Promise<PersonalConnection> {
    return this.changes.write<PersonalConnection>(actor, async (manager) => {
      const where = { workspace: actor.workspace, id, ownerId: Not(IsNull()) };
      const connection = await findOrRefuse(manager, ConnectionEntity, where, `personal connection ${id}`);
      const [before] = await toViews(manager, [connection]);
      if (before!.switchedOff === isOff) return { unchanged: before! };
      await this.limits.turn(manager, connection, isOff);
      const value = (await toViews(manager, [await manager.save(connection)]))[0]!;
      return {
        value,
        change: { connections: [connectionSchema.parse(connection)] },
        action: `${value.kind}.switched_${isOff ? 'off' : 'on'}`,
        subject: value.label,
        details: value,
      };
    });
  }
}

async function toViews(
  manager: EntityManager,
  connections: ConnectionEntity[],
): Promise<PersonalConnection[]> {
  const people = await memberNames.lookUp(
    manager,
    connections.map(({ ownerId }) => ownerId),
  );
  return connections.map(({ id, kind, label, url, ownerId, enabled, stop, createdAt }) => ({
    id,
    kind: kind as PersonalConnection['kind'],
    label,
    host: new URL(url).host,
    owner: people.one(ownerId)!,
    enabled,
    switchedOff: stop?.byAdmin ?? false,
    stopReason: stop?.reason ?? null,
    createdAt: createdAt.toISOString(),
  }));
}
