import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Catalogue, Definition, LegacyEra } from '#contracts/catalogue';
import { memberOf, textOf } from '#contracts/large-json/split-json';
import { takesTaskCalls } from '#contracts/mcp/extensions';
import { accessVersion, type Connection } from '#contracts/state';
import { Settings } from '#infrastructure/settings';
import { within } from '#infrastructure/timing';
import { Connector, type Handshake, isWrongProtocol } from '#upstream/mcp/connector';
import type { ClientOwner, RequestOptions } from '#upstream/mcp/upstream-client';
import type { ListReader } from './list-reader.js';
import type { Screened } from './screening.js';

/** How long a 2026 server may take over a handshake that it need not have. */
const PATIENCE_MS = 5000;

/** Finds out whether a 2026 upstream also takes `initialize`, and how its tools differ there. */
@Injectable()
export class LegacyEraReader {
  private readonly seen = new LRUCache<string, true>({ max: 10_000 });

  constructor(
    private readonly settings: Settings,
    private readonly connector: Connector,
  ) {}

  /** A session in the older era, which the caller must close. */
  async open(
    connection: Connection,
    modern: Handshake,
    owner: ClientOwner,
    options: RequestOptions,
  ): Promise<Handshake | undefined> {
    const id = idOf(connection);
    const probing = this.connector.probeLegacyEra(modern, owner, options);
    const waiting = this.seen.has(id) ? probing : within(PATIENCE_MS, probing);
    const legacy = await waiting.catch((error: unknown) => {
      if (isWrongProtocol(error)) this.seen.delete(id);
      return this.failIfSeen(connection, error);
    });
    // Nobody else would close a session that opens too late.
    if (!legacy) probing.then(({ client }) => client.close()).catch(() => undefined);
    return legacy;
  }

  /** Adds the older era to the catalogue, with the tools that only it has. */
  async addTo(
    catalogue: Catalogue,
    connection: Connection,
    legacy: Handshake,
    reader: ListReader,
  ): Promise<void> {
    const tools = await reader
      .read('tools', legacy)
      .catch((error: unknown) => this.failIfSeen(connection, error));
    if (!tools) return;
    this.seen.set(idOf(connection), true);
    this.merge(catalogue, legacy, tools);
  }

  /** A passing fault must not move a server's older clients out of their sessions, so the last catalogue is kept. */
  private failIfSeen(connection: Connection, error: unknown): undefined {
    if (this.seen.has(idOf(connection))) throw error;
    return undefined;
  }

  private merge(
    catalogue: Catalogue,
    { protocol, capabilities }: Handshake,
    { accepted: tools, adjusted }: Screened,
  ): void {
    const modern = new Set(catalogue.tools.map(({ name }) => name));
    const own = tools.filter(({ name }) => !modern.has(name));
    // The catalogue has the definition of 2026, which does not say that the older era wants a task.
    const served = new Set(tools.filter((tool) => !needsTask(tool)).map(({ name }) => name));
    const legacy: LegacyEra = {
      protocol,
      hasTasks: takesTaskCalls(capabilities),
      ownTools: own.map(({ name }) => name),
      missingTools: [...modern].filter((name) => !served.has(name)),
    };
    const { TOOLGATE_MAX_DEFINITION_BYTES: maxBytes, TOOLGATE_MAX_TOOLS_PER_SERVER: maxTools } =
      this.settings;
    if (Buffer.byteLength(JSON.stringify(legacy)) > maxBytes / 2 || modern.size + own.length > maxTools)
      return;
    catalogue.dialect = { ...catalogue.dialect, legacy };
    catalogue.tools = catalogue.tools.concat(own);
    const notes = adjusted.filter(({ name }) => !modern.has(name!));
    if (notes.length > 0) catalogue.adjusted = [...(catalogue.adjusted ?? []), ...notes];
  }
}

function idOf(connection: Connection): string {
  return connection.id + accessVersion(connection);
}

function needsTask({ bytes }: Definition): boolean {
  return textOf(memberOf(memberOf(bytes, 'execution'), 'taskSupport')) === 'required';
}
