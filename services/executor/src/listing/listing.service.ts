import { Injectable } from '@nestjs/common';
import type { ListKind } from '#contracts/catalogue';
import { ToolgateError } from '#contracts/errors';
import { CONNECT_TOOL } from '#contracts/grants';
import { type JsonObject, objectOf } from '#contracts/json';
import type { Pace } from '#contracts/large-json/pace';
import { UI_EXTENSION, uiSettings } from '#contracts/mcp/extensions';
import { implementation } from '#contracts/mcp/protocol';
import type { Description, McpSender } from '#contracts/rpc/call-messages';
import type { Target } from '#policy/target';
import { Backends } from '../backends/backends.js';
import { connectable } from '../backends/built-in/connect-tool.js';
import { isSearching, searchModeInstructions } from '../backends/built-in/search-tools.js';
import type { Caller } from '../callers/caller.js';
import { CatalogueCache } from '../catalogues/catalogue-cache.js';
import type { Listed } from '../catalogues/catalogue-source.js';
import type { Item } from '../catalogues/item.js';
import { withoutTasks, withOwnTasks } from '../translation/capabilities.js';

/** One server's own instructions may take this much of the instructions of /mcp. */
const MAX_SHARED_INSTRUCTIONS = 4000;

/** So many items are judged without a pause. */
const BATCH = 100;

const NOT_CONNECTED = `Its tools appear once the person has connected their account. Call ${CONNECT_TOOL} for the link.`;

const everything = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true, subscribe: true },
  completions: {},
  logging: {},
  extensions: { [UI_EXTENSION]: uiSettings },
};

export function noSuchServer(label: string): ToolgateError {
  return new ToolgateError('not_found', `This key reaches no server "${label}".`);
}

/** Says what a caller is shown, and answers handshakes, from the stored catalogues. No upstream is asked. */
@Injectable()
export class ListingService {
  constructor(
    private readonly backends: Backends,
    private readonly catalogues: CatalogueCache,
  ) {}

  /** What a caller is shown: all that is within reach and not blocked. Tools that are only for an app are for hosts of apps. */
  async visibleItems(
    caller: Caller,
    { connection, catalogue }: Listed,
    kind: ListKind,
    pace: Pace,
    { hostsApps = false } = {},
  ): Promise<Item[]> {
    const isOpen = (target: Target): boolean =>
      (caller.judge(connection, { target, isListing: true })?.mildest.effect ?? 'block') !== 'block';
    const { targets } = this.backends.of(connection);
    const items = [...catalogue.items[kind].values()].filter(
      ({ app }) => hostsApps || app?.isForModel !== false,
    );
    const visible: Item[] = [];
    for (let at = 0; at < items.length; at += BATCH) {
      visible.push(...targets.visible(connection, items.slice(at, at + BATCH), isOpen));
      await pace.step();
    }
    return visible;
  }

  /** The servers and accounts within a caller's reach that have a catalogue. */
  async connections(caller: Caller, serverLabel?: string): Promise<Listed[]> {
    const connections = caller.reachable(serverLabel);
    if (serverLabel !== undefined && connections.length === 0) throw noSuchServer(serverLabel);
    this.catalogues.requireRoomFor(connections, caller);
    const servers = connections.map(async (connection) => {
      const catalogue = await (serverLabel === undefined
        ? this.backends.of(connection).catalogues.ifAvailable(connection, caller)
        : this.backends
            .of(connection)
            .catalogues.require(connection, caller)
            .catch((error: ToolgateError) => {
              // The person has yet to connect it, and is offered the tool for that.
              if (!error.connect || connectable(caller, serverLabel).length === 0) throw error;
              return undefined;
            }));
      return catalogue ? [{ connection, catalogue }] : [];
    });
    return (await Promise.all(servers)).flat();
  }

  async describe(caller: Caller, { client, serverLabel }: McpSender): Promise<Description> {
    const description = await this.describeServers(caller, serverLabel);
    return { ...description, capabilities: withOwnTasks(description.capabilities, client.revision) };
  }

  private async describeServers(caller: Caller, serverLabel?: string): Promise<Description> {
    const servers = await this.connections(caller, serverLabel);
    const about = { callerId: caller.id, serverInfo: implementation, capabilities: everything };
    if (serverLabel !== undefined)
      return { ...about, ...(servers[0] ? describeOne(servers[0]) : { instructions: NOT_CONNECTED }) };

    const connectables = new Set(connectable(caller));
    const catalogues = new Map(servers.map(({ connection, catalogue }) => [connection.id, catalogue]));
    const sections = caller.reachable().map((connection) => {
      const catalogue = catalogues.get(connection.id);
      const own =
        !catalogue && connectables.has(connection)
          ? NOT_CONNECTED
          : catalogue?.about.instructions?.slice(0, MAX_SHARED_INSTRUCTIONS).toWellFormed();
      return paragraphs(`## ${connection.name} (${connection.label}__*)`, connection.description, own);
    });
    const opening =
      'Toolgate joins the servers below. Each tool and prompt is named label__name, after its server.';
    const instructions = paragraphs(
      opening,
      isSearching(caller) ? searchModeInstructions : undefined,
      ...sections,
    );
    return { ...about, instructions };
  }
}

function describeOne({ connection, catalogue }: Listed): Omit<Description, 'callerId'> {
  const { serverInfo, instructions } = catalogue.about;
  const capabilities: JsonObject = { tools: {}, ...withoutTasks(catalogue.about.capabilities) };
  // Rules can change a list even where the upstream never does.
  for (const name of ['tools', 'prompts', 'resources']) {
    if (capabilities[name]) capabilities[name] = { ...objectOf(capabilities[name]), listChanged: true };
  }
  return {
    serverInfo: { name: connection.label, version: implementation.version, ...serverInfo },
    capabilities,
    instructions: paragraphs(connection.description, instructions) || undefined,
  };
}

function paragraphs(...texts: (string | undefined)[]): string {
  return texts.filter(Boolean).join('\n\n');
}
