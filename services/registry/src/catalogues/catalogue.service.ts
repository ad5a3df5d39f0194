import { Injectable, type StreamableFile } from '@nestjs/common';
import type { AcceptChanges } from '#admin/server.schema';
import { isPerPerson, ownerOf } from '#auth/auth-modes';
import {
  type Catalogue,
  type CatalogueAnswer,
  type CatalogueRead,
  type CatalogueRef,
  type DefinitionChange,
  type DiscoveredHealth,
  SHARED,
} from '#contracts/catalogue';
import { readCatalogue, readChanges } from '#contracts/catalogue-json';
import { ToolgateError } from '#contracts/errors';
import type { BaseConnection } from '#contracts/state';
import { CatalogueRoom, tenantOf } from '#infrastructure/catalogue-room';
import type { Share } from '#infrastructure/fair-limiter';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { Settings } from '#infrastructure/settings';
import type { Actor } from '../access/actor.js';
import { ChangeLog } from '../changes/change-log.js';
import { catalogueView, changesView } from './catalogue-view.js';
import { jsonStream } from './json-stream.js';

/** Asks the discovery service what a server offers, and puts the answers in the admin API's form. */
@Injectable()
export class CatalogueService {
  constructor(
    private readonly settings: Settings,
    private readonly room: CatalogueRoom,
    private readonly rpc: RpcClient,
    private readonly changes: ChangeLog,
  ) {}

  async discover(actor: Actor, connection: BaseConnection, userToken?: string): Promise<StreamableFile> {
    await this.rpc.call('discovery.discover', { ...refOf(actor, connection), userToken });
    return this.answer(connection, refOf(actor, connection));
  }

  /**
   * If each person has their own credential for the server, this is the actor's own catalogue, followed by the names of
   * the tools that only others have. A manager governs those too, but their definitions can be about their person.
   */
  async read(actor: Actor, connection: BaseConnection): Promise<StreamableFile> {
    if (!isPerPerson(connection) || connection.ownerId)
      return this.answer(connection, refOf(actor, connection));
    const everybodys = { workspace: connection.workspace, connectionId: connection.id, owner: SHARED };
    const merged = await this.open(everybodys, 'skip').catch((error: ToolgateError) => {
      if (error.code !== 'not_found') throw error;
    });
    if (!merged) return this.answer(connection, actor.memberId ? refOf(actor, connection) : everybodys);

    const own = actor.memberId
      ? await this.open(refOf(actor, connection), 'wait').catch((error: ToolgateError) => {
          // Any other failure is that of the actor's own credential, which they need not have.
          if (error.code !== 'unavailable') return undefined;
          merged.share.release();
          throw error;
        })
      : undefined;
    const catalogue = own?.catalogue ?? { ...merged.catalogue, tools: [], withheld: [] };
    const names = new Set(catalogue.tools.map(({ name }) => name));
    const others = merged.catalogue.tools.filter(({ name }) => !names.has(name));
    const release = (): void => [merged, own].forEach((opened) => opened?.share.release());
    return jsonStream(catalogueView(connection, catalogue, others), { release });
  }

  /** Lists the changes that wait in anybody's catalogue of the server. */
  async listChanges(connection: BaseConnection): Promise<StreamableFile> {
    const { changes, share } = await this.waitingChanges(connection);
    return jsonStream(changesView(changes), share);
  }

  /** A change is named by its id, so that what is accepted is what was looked at. */
  async acceptChanges(actor: Actor, connection: BaseConnection, { ids }: AcceptChanges): Promise<void> {
    const waiting = await this.waitingChanges(connection).then(({ changes, share }) => {
      share.release();
      return new Map(changes.map(({ id, name, reason }) => [id, { name, reason }]));
    });
    if (!ids.every((id) => waiting.has(id))) {
      throw new ToolgateError(
        'conflict',
        'A change is no longer waiting: it has been accepted, or the tool has changed again. List the changes again.',
      );
    }
    // Recorded first: the log may show an acceptance that failed, but never misses one.
    const chosen = ids.map((id) => waiting.get(id)!);
    const withHiddenText = chosen.filter(({ reason }) => reason).map(({ name }) => name);
    const details = {
      tools: chosen.map(({ name }) => name),
      ids,
      ...(withHiddenText.length > 0 && { withHiddenText }),
    };
    await this.changes.write(actor, async () => ({
      value: undefined,
      change: {},
      action: 'server.changes_accepted',
      subject: connection.label,
      details,
    }));
    await this.rpc.call('discovery.acceptChanges', {
      workspace: connection.workspace,
      connectionId: connection.id,
      ids,
    });
  }

  /** Looks into the catalogue of one person, or the shared one. It gives nothing if there is none, or discovery is down. */
  async consult<Value>(
    connection: BaseConnection,
    owner: string,
    look: (catalogue: Catalogue) => Value,
  ): Promise<Value | undefined> {
    const ref = { workspace: connection.workspace, connectionId: connection.id, owner };
    const opened = await this.open(ref, 'skip').catch(() => undefined);
    try {
      return opened && look(opened.catalogue);
    } finally {
      opened?.share.release();
    }
  }

  /** The answer is empty while discovery is down, so that servers can still be listed and edited. */
  health(workspace: string, connectionIds: string[]): Promise<Record<string, DiscoveredHealth>> {
    return this.rpc.call('discovery.health', { workspace, connectionIds }).catch(() => ({}));
  }

  private async answer(connection: BaseConnection, ref: CatalogueRef): Promise<StreamableFile> {
    const { catalogue, share } = await this.open(ref, 'wait');
    return jsonStream(catalogueView(connection, catalogue, []), share);
  }

  /** The caller must release the share. */
  private async open(
    ref: CatalogueRef,
    ifMissing: CatalogueRead['ifMissing'],
  ): Promise<{ catalogue: Catalogue; share: Share }> {
    const { answer, share } = await this.room.receive<CatalogueAnswer>(
      'storedCatalogues',
      tenantOf(ref),
      (maxBytes) => this.rpc.call('discovery.readCatalogue', { ...ref, ifMissing, maxBytes }),
    );
    try {
      if (answer.type !== 'found') {
        throw answer.type === 'missing' && answer.failure
          ? ToolgateError.from(answer.failure)
          : new ToolgateError('not_found', 'The server has not been discovered yet.');
      }
      return {
        catalogue: await readCatalogue(answer.body, this.settings.TOOLGATE_MAX_DEFINITION_BYTES),
        share,
      };
    } catch (error) {
      share.release();
      throw error;
    }
  }

  /** The caller must release the share. */
  private async waitingChanges({
    workspace,
    id,
  }: BaseConnection): Promise<{ changes: DefinitionChange[]; share: Share }> {
    const { answer, share } = await this.room.receive<{ body: Buffer }>(
      'storedCatalogues',
      [workspace, id],
      (maxBytes) => this.rpc.call('discovery.listChanges', { workspace, connectionId: id, maxBytes }),
    );
    try {
      return { changes: await readChanges(answer.body), share };
    } catch (error) {
      share.release();
      throw error;
    }
  }
}

function refOf({ memberId }: Actor, connection: BaseConnection): CatalogueRef {
  if (isPerPerson(connection) && !memberId) {
    throw new ToolgateError(
      'credential_required',
      'Each person has their own catalogue of this server, so this needs a person.',
    );
  }
  return {
    workspace: connection.workspace,
    connectionId: connection.id,
    owner: ownerOf(connection, memberId)!,
  };
}
