import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Any, type EntityManager, IsNull, Not } from 'typeorm';
import { ANY_HOST, isListedHost } from '#contracts/host-patterns';
import { originsOf } from '#contracts/providers/proxy';
import { connectionSchema } from '#contracts/state';
import { Settings } from '#infrastructure/settings';
import { forbidden } from '../access/actor.js';
import type { Author } from '../changes/author.js';
import { ChangeLog, type Written } from '../changes/change-log.js';
import { ConnectionEntity, lacksCredential } from '../tables/connection.entity.js';
import { MemberEntity } from '../tables/member.entity.js';
import { whyNoPersonalConnections } from '../tables/personal-rights.js';
import { findProvider } from '../tables/provider.entity.js';
import { WorkspaceEntity } from '../tables/workspace.entity.js';

const SWITCHED_OFF = 'An admin has switched this connection off, and only an admin can switch it on again.';

interface Standing {
  workspace: WorkspaceEntity;
  owner: MemberEntity;
}

/**
 * Holds personal connections to what the workspace allows. One that does not fit is stored as disabled, so executors and
 * discovery need to know nothing of this, and a call pays nothing for it.
 */
@Injectable()
export class PersonalLimits implements OnModuleInit {
  constructor(
    private readonly settings: Settings,
    private readonly changes: ChangeLog,
  ) {}

  onModuleInit(): void {
    this.changes.addConsequence((manager, written, author) => this.follow(manager, written, author));
  }

  /**
   * For its owner's write, before it is saved. A stopped connection can still be edited and mended, but not enabled
   * or moved to another host that does not fit.
   */
  async admit(
    manager: EntityManager,
    connection: ConnectionEntity,
    { isMoved, enabled }: { isMoved: boolean; enabled?: boolean },
  ): Promise<void> {
    const { ownerId, stop } = connection;
    if (!ownerId) return;
    const misfit = await this.misfit(manager, connection, await standingOf(manager, connection));
    if (enabled && stop?.byAdmin) throw forbidden(SWITCHED_OFF);
    if (misfit && (isMoved || enabled)) throw forbidden(misfit);
    if (stop) stop.wasEnabled = enabled ?? stop.wasEnabled;
    settle(connection, stop?.byAdmin ?? false, misfit);
  }

  /** An admin's switch. It does not save the connection. */
  async turn(manager: EntityManager, connection: ConnectionEntity, isOff: boolean): Promise<void> {
    settle(connection, isOff, await this.misfit(manager, connection, await standingOf(manager, connection)));
  }

  /** Any write can change what fits: one of the settings, of a person's role or groups, or of a provider's hosts. */
  private async follow<Value>(
    manager: EntityManager,
    written: Written<Value>,
    author: Author,
  ): Promise<Written<Value>> {
    const connections = await concerned(manager, written.change, author);
    if (connections.length === 0) return written;
    const owners = await manager.findBy(MemberEntity, {
      id: Any(connections.map(({ ownerId }) => ownerId!)),
    });
    const workspaces = await manager.findBy(WorkspaceEntity, {
      id: Any(owners.map(({ workspace }) => workspace)),
    });
    const standings = new Map<string | null, Standing>(
      owners.map((owner) => [
        owner.id,
        { owner, workspace: workspaces.find(({ id }) => id === owner.workspace)! },
      ]),
    );
    const [states, also] = [[...(written.change.connections ?? [])], [...(written.also ?? [])]];
    for (const connection of connections) {
      const { id, workspace, kind, label, ownerId, stop: before } = connection;
      const standing = standings.get(ownerId)!;
      settle(connection, before?.byAdmin ?? false, await this.misfit(manager, connection, standing));
      const { enabled, stop } = connection;
      if (stop?.reason === before?.reason) continue;
      await manager.update(ConnectionEntity, id, { enabled, stop });
      states.push(connectionSchema.parse(connection));
      const details = { id, owner: standing.owner.email, reason: stop?.reason };
      also.push({ workspace, action: `${kind}.${stop ? 'stopped' : 'resumed'}`, subject: label, details });
    }
    return states.length === 0
      ? written
      : { ...written, change: { ...written.change, connections: states }, also };
  }

  /** Why the workspace does not allow this connection, in words for its owner. */
  private async misfit(
    manager: EntityManager,
    connection: ConnectionEntity,
    { workspace, owner }: Standing,
  ): Promise<string | undefined> {
    const refusal = whyNoPersonalConnections(workspace, owner);
    if (refusal) return refusal;
    const { personalHosts } = workspace;
    if (personalHosts.includes(ANY_HOST)) return undefined;
    const urls = (await this.addressesOf(manager, connection)).map((address) => new URL(address));
    const unlisted = urls.find((url) => !isListedHost(personalHosts, url));
    return (
      unlisted &&
      `${unlisted.host} is not among the hosts that this workspace allows for personal servers and accounts. An admin can add it.`
    );
  }

  /** All that its owner has chosen. The authorization server that a listed server or a provider names is their choice. */
  private async addressesOf(manager: EntityManager, connection: ConnectionEntity): Promise<string[]> {
    const { workspace, url, providerId, tenant, oauth } = connection;
    const own = providerId ? originsOf(await findProvider(manager, workspace, providerId), tenant) : [url];
    const broker = oauth?.broker && this.settings.TOOLGATE_COMPOSIO_URL;
    return [...own, oauth?.issuer, oauth?.authorizationEndpoint, oauth?.tokenEndpoint, broker].filter(
      (address) => address !== undefined,
    );
  }
}

async function standingOf(
  manager: EntityManager,
  { workspace, ownerId }: ConnectionEntity,
): Promise<Standing> {
  return {
    workspace: await manager.findOneByOrFail(WorkspaceEntity, { id: workspace }),
    owner: await manager.findOneByOrFail(MemberEntity, { id: ownerId! }),
  };
}

async function concerned(
  manager: EntityManager,
  { workspaces, providers, members = [], removed = [] }: Written<unknown>['change'],
  { workspace }: Author,
): Promise<ConnectionEntity[]> {
  // A group that is removed stays in its members' lists, so it must leave the workspace's.
  const [, narrowed = 0] =
    removed.length === 0
      ? []
      : await manager.query<[unknown, number]>(
          `UPDATE registry.workspaces SET personal_group_ids = ARRAY(SELECT unnest(personal_group_ids) EXCEPT SELECT unnest($2::uuid[]))
           WHERE id = $1 AND personal_group_ids && $2::uuid[]`,
          [workspace, removed],
        );
  const where = [
    ...(workspaces?.length || providers?.length || narrowed > 0
      ? [{ workspace, ownerId: Not(IsNull()) }]
      : []),
    ...(members.length > 0 ? [{ ownerId: Any(members.map(({ id }) => id)) }] : []),
  ];
  return where.length === 0 ? [] : manager.find(ConnectionEntity, { where, order: { position: 'ASC' } });
}

function settle(connection: ConnectionEntity, byAdmin: boolean, misfit?: string): void {
  const reason = byAdmin ? SWITCHED_OFF : misfit;
  const { stop, enabled } = connection;
  // Its credential may have been dropped while it was stopped.
  const wasEnabled = stop ? stop.wasEnabled && !lacksCredential(connection) : enabled;
  connection.stop = reason ? { reason, byAdmin, wasEnabled } : null;
  connection.enabled = !reason && wasEnabled;
}
