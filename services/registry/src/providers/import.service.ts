import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { ToolgateError } from '#contracts/errors';
import { digestJson } from '#contracts/json';
import { objectPieces } from '#contracts/large-json/join-json';
import { Database } from '#infrastructure/postgres/database';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { MAX_DOCUMENT_BYTES } from '#openapi/document/parse';
import type { Actor } from '../access/actor.js';
import { ChangeLog } from '../changes/change-log.js';
import { ConnectionEntity } from '../tables/connection.entity.js';
import type { ProviderChange } from '../tables/operation.entity.js';
import { findProvider, ProviderEntity } from '../tables/provider.entity.js';
import type { Outside, ReadImport } from './import-request.js';
import { definitionPieces, type PackedDefinition } from './packed-definition.js';
import {
  applyChanges,
  changesBetween,
  namesByKind,
  withAdditions,
  withoutRemoved,
  withRemoved,
} from './provider-changes.js';
import { findOwn, readChanges, readDefinition, saveProvider } from './provider.repository.js';
import { newProvider, refuseHiddenText } from './provider.service.js';
import { vetReplacement } from './replacement.js';

export interface ImportOutcome {
  proposed: PackedDefinition;
  exists: boolean;
  changes: ProviderChange[];
  held: boolean;
  upToDate: boolean;
}

/** Makes a provider of an imported document, and holds what a later import changes under accounts. */
@Injectable()
export class ImportService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
    private readonly rpc: RpcClient,
  ) {}

  /** What the thread that reads a document may ask for. */
  outside({ workspace }: Actor): Outside {
    return {
      load: async (url) => {
        const { body, url: reached } = await this.rpc.call('discovery.fetchDocument', {
          workspace,
          url,
          maxBytes: MAX_DOCUMENT_BYTES,
        });
        // A view would take the whole of a shared buffer to the other thread.
        const content = body.byteLength === body.buffer.byteLength ? body : new Uint8Array(body);
        return { content, url: reached };
      },
      previous: (slug) =>
        this.database.inWorkspace(workspace, async (manager) => {
          const row = await manager.findOneBy(ProviderEntity, { workspace, slug });
          if (!row) return undefined;
          const { provider, operations } = withRemoved(
            await readDefinition(manager, row),
            await readChanges(manager, row),
          );
          const definition = definitionPieces(provider, (key) => operations.get(key)?.json);
          return [...objectPieces({ source: row.source }, { definition })].join('');
        }),
    };
  }

  preview({ workspace }: Actor, read: ReadImport): Promise<ImportOutcome> {
    const slug = read.given.provider.id;
    return this.database.inWorkspace(workspace, async (manager) => {
      const row = await manager.findOneBy(ProviderEntity, { workspace, slug });
      if (row) return (await compare(manager, row, read)).outcome;
      await newProvider(manager, workspace, slug, null);
      return asNew(read.given);
    });
  }

  async import(actor: Actor, read: ReadImport): Promise<ImportOutcome> {
    const { given, source, isUnnamed } = read;
    refuseHiddenText(given);
    const [{ workspace }, slug] = [actor, given.provider.id];
    const from = { ...(source.url && { url: source.url }) };
    return this.changes.write<ImportOutcome>(actor, async (manager) => {
      const row = await manager.findOneBy(ProviderEntity, { workspace, slug });
      if (!row) {
        const added = await newProvider(manager, workspace, slug, source);
        const written = await saveProvider(manager, added, given, [], {
          action: 'provider.created',
          details: from,
        });
        return { ...written, value: asNew(given) };
      }
      if (isUnnamed)
        throw new ToolgateError(
          'conflict',
          `The provider "${slug}" already exists. To import it again, give id.`,
        );
      const { outcome, accepted } = await compare(manager, row, read);
      const { changes, held, proposed, upToDate } = outcome;
      if (upToDate) return { unchanged: outcome };

      row.source = source;
      const inForce = held ? withoutRemoved(accepted, changes) : changes.length > 0 ? proposed : accepted;
      const written = await saveProvider(manager, row, inForce, held ? changes : [], {
        action: 'provider.imported',
        details: { ...from, held, ...namesByKind(changes) },
      });
      return { ...written, value: outcome };
    });
  }

  /** A shipped provider has none. */
  listChanges({ workspace }: Actor, slug: string): Promise<ProviderChange[]> {
    return this.database.inWorkspace(workspace, async (manager) => {
      const row = await manager.findOneBy(ProviderEntity, { workspace, slug });
      return row ? readChanges(manager, row) : findProvider(manager, workspace, slug).then(() => []);
    });
  }

  /** A change is named by its id, so that what is accepted is what was looked at. */
  accept(actor: Actor, slug: string, ids: string[], force: boolean): Promise<void> {
    const { workspace } = actor;
    return this.changes.write(actor, async (manager) => {
      const row = await findOwn(manager, workspace, slug);
      const wanted = new Set(ids);
      const { chosen = [], left = [] } = Object.groupBy(await readChanges(manager, row), ({ id }) =>
        wanted.has(id) ? 'chosen' : 'left',
      );
      const named = left.find(({ name }) => wanted.has(name));
      if (named)
        throw new ToolgateError(
          'invalid_request',
          `ids: "${named.name}" is what has changed. Give the id of its change: ${named.id}.`,
        );
      if (chosen.length < wanted.size)
        throw new ToolgateError(
          'conflict',
          'A change is no longer waiting: it has been accepted, or the provider has changed again. List the changes again.',
        );
      const before = await readDefinition(manager, row);
      const after = applyChanges(before, chosen);
      const replacement = { before: before.provider, after: after.provider, isAcceptance: true };
      const forced = await vetReplacement(manager, workspace, replacement, force);
      return saveProvider(manager, row, after, left, {
        action: 'provider.changes_accepted',
        details: { ...namesByKind(chosen), ids, ...forced },
      });
    });
  }
}

async function compare(
  manager: EntityManager,
  row: ProviderEntity,
  { given, source, fresh }: ReadImport,
): Promise<{ outcome: ImportOutcome; accepted: PackedDefinition }> {
  const waiting = await readChanges(manager, row);
  const accepted = withRemoved(await readDefinition(manager, row), waiting);
  const provider = fresh ? given.provider : withAdditions(accepted.provider, given.provider);
  const proposed = { provider, operations: given.operations };
  const changes = await changesBetween(accepted, proposed);
  const held =
    changes.length > 0 &&
    (await manager.existsBy(ConnectionEntity, { workspace: row.workspace, providerId: row.slug }));
  const isSame = idsOf(changes) === idsOf(waiting) && (held || changes.length === 0);
  const upToDate = isSame && digestJson(source) === digestJson(row.source);
  return { outcome: { proposed, exists: true, changes, held, upToDate }, accepted };
}

function asNew(proposed: PackedDefinition): ImportOutcome {
  return { proposed, exists: false, changes: [], held: false, upToDate: false };
}

function idsOf(changes: ProviderChange[]): string {
  return changes
    .map(({ id }) => id)
    .sort()
    .join();
}
