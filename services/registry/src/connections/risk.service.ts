import { Injectable } from '@nestjs/common';
import type { RiskPatch } from '#admin/connection.schema';
import { type ConnectionKind, connectionSchema } from '#contracts/state';
import type { Actor } from '../access/actor.js';
import { ChangeLog } from '../changes/change-log.js';
import { findManagedConnection } from '../tables/connection-queries.js';
import { TargetService } from '../targets/target.service.js';
import { namedTargetReader } from '../targets/written-targets.js';
import { ConnectionService } from './connection.service.js';

/** Sets the risk classes of a server's tools, prompts and resources, and of an account's scopes and operations. */
@Injectable()
export class RiskService {
  constructor(
    private readonly changes: ChangeLog,
    private readonly connections: ConnectionService,
    private readonly targets: TargetService,
  ) {}

  async set(actor: Actor, kind: ConnectionKind, label: string, risks: RiskPatch): Promise<void> {
    const found = await this.connections.find(actor, kind, label);
    const classed = Object.keys(risks).filter((name) => risks[name]);
    if (found.kind === 'server') await this.targets.checkClassed(found, classed);

    return this.changes.write(actor, async (manager) => {
      const connection = await findManagedConnection(manager, actor, kind, found.id);
      const read = await namedTargetReader(manager, connection);
      const classes = new Map(Object.entries(connection.riskClasses));
      // A class can outlast its scope, whose name `read` then refuses. It must still be possible to remove it.
      const storedAs = (name: string): string | undefined =>
        [name, `scope:${name}`].find((target) => classes.has(target));
      for (const [name, risk] of Object.entries(risks)) {
        const target = risk ? read(name) : (storedAs(name) ?? read(name));
        if (risk) classes.set(target, risk);
        else classes.delete(target);
        delete connection.formerRiskClasses[target];
      }
      await manager.save(Object.assign(connection, { riskClasses: Object.fromEntries(classes) }));
      return {
        value: undefined,
        change: { connections: [connectionSchema.parse(connection)] },
        action: `${kind}.risks_set`,
        subject: connection.label,
        details: { risks },
      };
    });
  }
}
