import { Injectable } from '@nestjs/common';
import { isPerPerson } from '#auth/auth-modes';
import { type Catalogue, SHARED } from '#contracts/catalogue';
import { type JsonObject, objectOf, parseJson } from '#contracts/json';
import { memberOf } from '#contracts/large-json/split-json';
import { Database } from '#infrastructure/postgres/database';
import { inputSchemaOf } from '#openapi/tools/definition';
import { listedTargets } from '#policy/listed-targets';
import { targetOf } from '#policy/target';
import type { Actor } from '../access/actor.js';
import { CatalogueService } from '../catalogues/catalogue.service.js';
import type { ConnectionEntity } from '../tables/connection.entity.js';
import { findOperation, findOutlines } from '../tables/operation.entity.js';
import { findProvider } from '../tables/provider.entity.js';

/** What a connection's shapes are compared with. */
export interface KnownTools {
  /** Also those of the tools that are held or withheld. */
  names: Set<string>;
  /** The input schemas of the tools that were asked for, as far as they are known. */
  schemas: Map<string, JsonObject>;
}

/** Finds out which tools a connection has. It asks discovery, so call it outside a transaction. */
@Injectable()
export class UpstreamTools {
  constructor(
    private readonly database: Database,
    private readonly catalogues: CatalogueService,
  ) {}

  /** Undefined if a server has not been discovered. */
  async of(actor: Actor, connection: ConnectionEntity, tools: string[]): Promise<KnownTools | undefined> {
    if (connection.kind === 'account') return this.ofAccount(connection, tools);
    const read = (owner: string): Promise<KnownTools | undefined> =>
      this.catalogues.consult(connection, owner, (catalogue) => knownIn(catalogue, new Set(tools)));
    const shared = await read(SHARED);
    // Where each person has a catalogue, the shared one has only names.
    const own = isPerPerson(connection) && actor.memberId ? await read(actor.memberId) : undefined;
    return own ? { ...own, names: own.names.union(shared?.names ?? new Set()) } : shared;
  }

  private ofAccount({ workspace, providerId }: ConnectionEntity, ids: string[]): Promise<KnownTools> {
    return this.database.inWorkspace(workspace, async (manager) => {
      const { endpoints } = await findProvider(manager, workspace, providerId!);
      const outlines = await findOutlines(manager, workspace, providerId!);
      const known: KnownTools = { names: new Set(), schemas: new Map() };
      for (const [endpoint, { name }] of Object.entries(endpoints)) {
        if (name === undefined || !outlines.has(endpoint) || known.names.has(name)) continue;
        known.names.add(name);
        const operation =
          ids.includes(name) && (await findOperation(manager, workspace, providerId!, endpoint));
        if (operation) known.schemas.set(name, inputSchemaOf(endpoint, operation));
      }
      return known;
    });
  }
}

function knownIn(catalogue: Catalogue, wanted: Set<string>): KnownTools {
  const targets = [...listedTargets(catalogue)].map(targetOf);
  // An accepted definition comes last, and stays.
  const definitions = [...catalogue.changes.map(({ proposed }) => proposed), ...catalogue.tools];
  const schemas = definitions.flatMap(({ name, bytes }): [string, JsonObject][] => {
    const schema = wanted.has(name) && memberOf(bytes, 'inputSchema');
    return schema ? [[name, objectOf(parseJson(schema.toString()))]] : [];
  });
  return {
    names: new Set(targets.filter(({ kind }) => kind === 'tool').map(({ name }) => name)),
    schemas: new Map(schemas),
  };
}
