import { Injectable } from '@nestjs/common';
import { Any, type EntityManager } from 'typeorm';
import type { SinkView } from '#admin/sink.schema';
import { ToolgateError } from '#contracts/errors';
import type { SinkProgress } from '#contracts/sinks';
import { Database } from '#infrastructure/postgres/database';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { KeyEntity, liveKey } from '../tables/key.entity.js';
import { MemberEntity } from '../tables/member.entity.js';
import { findIds } from '../tables/queries.js';
import type { SinkEntity } from '../tables/sink.entity.js';

const UNKNOWN: SinkProgress = {
  status: 'unknown',
  lagRecords: null,
  lagSeconds: null,
  lastError: null,
  lastDeliveredAt: null,
  lostRecords: null,
};

/** Joins a sink's settings with how far the audit service has got. */
@Injectable()
export class SinkViewer {
  constructor(
    private readonly database: Database,
    private readonly rpc: RpcClient,
  ) {}

  async one(sink: SinkEntity): Promise<SinkView> {
    return (await this.all(sink.workspace, [sink]))[0]!;
  }

  async all(workspace: string, sinks: SinkEntity[]): Promise<SinkView[]> {
    if (sinks.length === 0) return [];
    const settings = await this.database.inWorkspace(workspace, (manager) => settingsOf(manager, sinks));
    // Sinks can still be listed and changed while the audit service is away.
    const progress = await this.rpc
      .call('audit.sinkProgress', { workspace, ids: sinks.map(({ id }) => id) })
      .catch((error: unknown) => {
        if (error instanceof ToolgateError && error.code === 'unavailable') return undefined;
        throw error;
      });
    return settings.map((sink) => ({ ...sink, ...(progress?.[sink.id] ?? UNKNOWN) }));
  }
}

async function settingsOf(
  manager: EntityManager,
  sinks: SinkEntity[],
): Promise<Omit<SinkView, keyof SinkProgress>[]> {
  const owners = await manager.findBy(MemberEntity, {
    id: Any(sinks.flatMap(({ ownerId }) => ownerId ?? [])),
  });
  const liveKeyIds = await findIds(manager, KeyEntity, {
    id: Any(sinks.flatMap(({ parentId }) => parentId ?? [])),
    ...liveKey(),
  });
  return sinks.map(
    ({ id, name, type, url, headerNames, from, madeBy, ownerId, parentId, orphaned, createdAt }) => {
      const owner = owners.find((member) => member.id === ownerId);
      // Neither of these passes through the cascade: a suspension may be lifted, and a key expires without a write.
      const suspension = owner?.suspended ? `${owner.email} is suspended` : null;
      const expiry =
        parentId && !liveKeyIds.includes(parentId) ? 'it came from a key that has expired' : null;
      return {
        id,
        name,
        type,
        url,
        headerNames,
        from,
        madeBy,
        owner: owner?.email ?? null,
        orphaned: orphaned ?? suspension ?? expiry,
        createdAt: createdAt.toISOString(),
      };
    },
  );
}
