import { Injectable } from '@nestjs/common';
import type { CallHealth } from '#contracts/call-health';
import { unknownHealth } from '#contracts/catalogue';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { Settings } from '#infrastructure/settings';
import type { Actor } from '../access/actor.js';
import { CatalogueService } from '../catalogues/catalogue.service.js';
import type { ConnectionEntity } from '../tables/connection.entity.js';
import { type Condition, conditionOf } from './status-of.js';

/** Gathers what discovery and the executors know of servers and accounts. */
@Injectable()
export class StatusService {
  constructor(
    private readonly settings: Settings,
    private readonly rpc: RpcClient,
    private readonly catalogues: CatalogueService,
  ) {}

  async read(
    { workspace }: Actor,
    connections: ConnectionEntity[],
  ): Promise<(connection: ConnectionEntity) => Condition> {
    const ids = connections.map(({ id }) => id);
    const [discovered, calls] = await Promise.all([
      connections.some(({ kind }) => kind === 'server') ? this.catalogues.health(workspace, ids) : undefined,
      ids.length > 0 ? this.callHealth(workspace, ids) : undefined,
    ]);
    return (connection) =>
      conditionOf(
        connection,
        { discovered: discovered?.[connection.id] ?? unknownHealth, calls: calls?.[connection.id] },
        this.settings.TOOLGATE_ADMIN_URL,
      );
  }

  /** The answer is empty while no executor runs, so that connections can still be listed and edited. */
  private callHealth(workspace: string, connectionIds: string[]): Promise<Record<string, CallHealth>> {
    return this.rpc.call('executor.callHealth', { workspace, connectionIds }).catch(() => ({}));
  }
}
