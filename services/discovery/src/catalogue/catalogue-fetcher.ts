import { Injectable } from '@nestjs/common';
import type { Person } from '#auth/auth-mode';
import { type Catalogue, type ListKind, listKinds } from '#contracts/catalogue';
import { tooLarge } from '#contracts/catalogue-json';
import { ToolgateError } from '#contracts/errors';
import type { Connection } from '#contracts/state';
import { Settings } from '#infrastructure/settings';
import { CredentialReader } from '#upstream/credentials/credential-reader';
import { Connector, type Handshake } from '#upstream/mcp/connector';
import type { FetchRoom } from './fetch-room.js';
import { LegacyEraReader } from './legacy-era-reader.js';
import { ListReader, unattended } from './list-reader.js';

export interface Fetched {
  catalogue: Catalogue;
  unreadable: ListKind[];
}

/** Reads everything that an upstream offers, in a session of its own. */
@Injectable()
export class CatalogueFetcher {
  constructor(
    private readonly settings: Settings,
    private readonly credentials: CredentialReader,
    private readonly connector: Connector,
    private readonly legacyEra: LegacyEraReader,
  ) {}

  /** A list is read whole or not at all. Without its tools the fetch fails; it can do without the other lists. */
  async fetch(connection: Connection, person: Person, room: FetchRoom): Promise<Fetched> {
    const credential = await this.credentials.read(connection, person);
    await this.connector.prepare(credential);
    const seconds = this.settings.TOOLGATE_DISCOVERY_TIMEOUT_SECONDS;
    const deadline = new AbortController();
    const timeout = new ToolgateError(
      'upstream_timeout',
      `It did not list what it offers within ${seconds} s (TOOLGATE_DISCOVERY_TIMEOUT_SECONDS).`,
    );
    const timer = setTimeout(() => deadline.abort(timeout), seconds * 1000);
    let handshake: Handshake | undefined;
    let legacy: Handshake | undefined;
    try {
      const options = { credential, signal: deadline.signal };
      const owner = { ...unattended, readCredential: async () => credential };
      handshake = await this.connector.probe(owner, options);
      if (handshake.client.isModern)
        legacy = await this.legacyEra.open(connection, handshake, owner, options);

      const { client, protocol, unread, namesLegacyRevision, ...about } = handshake;
      const limit = this.settings.TOOLGATE_MAX_DEFINITION_BYTES;
      const catalogue: Catalogue = {
        ...about,
        dialect: protocol,
        tools: [],
        prompts: [],
        resources: [],
        resourceTemplates: [],
        withheld: unread.map(([name, size]) => tooLarge('handshake', name, size, limit)),
        changes: [],
      };
      const unreadable: ListKind[] = [];
      const reader = new ListReader(this.settings, connection.label, options, room);
      for (const kind of listKinds) {
        const { accepted, withheld, adjusted } = await reader
          .read(kind, handshake)
          .catch((error: ToolgateError) => {
            if (kind === 'tools') throw error;
            unreadable.push(kind);
            catalogue.withheld.push({
              kind,
              name: null,
              reason: `The list could not be read, so the last good one is kept. ${error.message}`,
            });
            return { accepted: [], withheld: [], adjusted: [] };
          });
        catalogue[kind] = accepted;
        catalogue.withheld = catalogue.withheld.concat(withheld);
        if (adjusted.length > 0) catalogue.adjusted = [...(catalogue.adjusted ?? []), ...adjusted];
      }
      if (legacy) await this.legacyEra.addTo(catalogue, connection, legacy, reader);
      room.shrinkTo(reader.size);
      return { catalogue, unreadable };
    } finally {
      clearTimeout(timer);
      // Ends a probe that is still waiting on a silent stream.
      deadline.abort(timeout);
      for (const open of [handshake, legacy]) void open?.client.close();
    }
  }
}
