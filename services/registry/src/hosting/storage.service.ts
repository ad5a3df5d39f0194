import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { knownPackageOf } from '#admin/hosted-programs';
import { ToolgateError } from '#contracts/errors';
import type { Program } from '#contracts/hosted';
import type { JsonObject } from '#contracts/json';
import type { Input } from '#contracts/rpc/operations';
import { accessVersion, connectionSchema } from '#contracts/state';
import type { Actor } from '../access/actor.js';
import { ChangeLog, type Written } from '../changes/change-log.js';
import { findManagedConnection } from '../tables/connection-queries.js';
import { ConnectionEntity } from '../tables/connection.entity.js';

/** Keeps which installation of its package, and which homes, a hosted server uses. */
@Injectable()
export class StorageService {
  constructor(private readonly changes: ChangeLog) {}

  /** `program` has the new installation. */
  upgrade(actor: Actor, planned: ConnectionEntity, program: Program): Promise<ConnectionEntity> {
    return this.changes.write(actor, async (manager) => {
      const server = await findManagedConnection(manager, actor, 'server', planned.id);
      if (accessVersion(server) !== accessVersion(planned))
        throw new ToolgateError('conflict', 'The server was changed meanwhile. Try again.');
      const from = server.program!.pinnedVersion;
      server.program = program;
      return save(manager, server, 'server.upgraded', { from, to: program.pinnedVersion });
    });
  }

  renewHomes(actor: Actor, label: string): Promise<ConnectionEntity> {
    return this.changes.write(actor, async (manager) => {
      const server = await findManagedConnection(manager, actor, 'server', label);
      if (!server.program)
        throw new ToolgateError(
          'conflict',
          `"${server.label}" is not hosted by Toolgate, so it has no homes.`,
        );
      server.program.homesEmptiedAt = new Date().toISOString();
      return save(manager, server, 'server.homes_emptied', {});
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
