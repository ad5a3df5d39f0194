import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { knownPackageOf } from '#admin/hosted-programs';
import { ToolgateError } from '#contracts/errors';
import type { JsonObject } from '#contracts/json';
import type { Input } from '#contracts/rpc/operations';
import { connectionSchema } from '#contracts/state';
import type { Actor } from '../access/actor.js';
import { ChangeLog, type Written } from '../changes/change-log.js';
import { findManagedConnection } from '../tables/connection-queries.js';
import { ConnectionEntity } from '../tables/connection.entity.js';

/** Keeps which installation of its package a hosted server runs. */
@Injectable()
export class PackageService {
  constructor(private readonly changes: ChangeLog) {}

  upgrade(actor: Actor, label: string): Promise<ConnectionEntity> {
    return this.changes.write(actor, async (manager) => {
      const server = await findManagedConnection(manager, actor, 'server', label);
      const { program } = server;
      if (!program || !knownPackageOf(program))
        throw new ToolgateError(
          'conflict',
          `"${server.label}" runs no package of npx or uvx, so there is nothing to upgrade.`,
        );
      server.program = { ...program, installId: randomUUID(), pinnedVersion: null };
      return save(manager, server, 'server.upgraded', { from: program.pinnedVersion });
    });
  }

  /** The first runner to finish an installation decides. */
  async pin({ workspace, id, installId, version }: Input<'registry.pinPackage'>): Promise<void> {
    await this.changes.write<unknown>({ workspace, name: 'runner' }, async (manager) => {
      const server = await manager.findOneBy(ConnectionEntity, { workspace, id });
      if (server?.program?.installId !== installId || server.program.pinnedVersion)
        return { unchanged: null };
      server.program.pinnedVersion = version;
      return save(manager, server, 'server.version_pinned', { version });
    });
  }
}

async function save(
  manager: EntityManager,
  server: ConnectionEntity,
  action: string,
  details: JsonObject,
): Promise<Written<ConnectionEntity>> {
  return {
    value: await manager.save(server),
    change: { connections: [connectionSchema.parse(server)] },
    action,
    subject: server.label,
    details: { id: server.id, package: knownPackageOf(server.program!)?.name, ...details },
  };
}
