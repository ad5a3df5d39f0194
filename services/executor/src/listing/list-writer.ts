import { Injectable } from '@nestjs/common';
import { type ListKind, lists } from '#contracts/catalogue';
import { ToolgateError } from '#contracts/errors';
import { arrayPieces, objectPieces, type Pieces } from '#contracts/large-json/join-json';
import type { Pace } from '#contracts/large-json/pace';
import { hasExtension, UI_EXTENSION } from '#contracts/mcp/extensions';
import { LATEST_LEGACY_REVISION, MODERN_REVISION } from '#contracts/mcp/protocol';
import type { McpSender } from '#contracts/rpc/call-messages';
import { StateFollower } from '#infrastructure/state/state-follower';
import { Backends } from '../backends/backends.js';
import { builtInListed } from '../backends/built-in/built-in-catalogue.js';
import { connectable, connectTool } from '../backends/built-in/connect-tool.js';
import { resumeTool } from '../backends/built-in/resume-tool.js';
import { CALL_TOOL, isSearching, searchModeTools } from '../backends/built-in/search-tools.js';
import type { Caller } from '../callers/caller.js';
import type { Listed } from '../catalogues/catalogue-source.js';
import type { Item, Showing } from '../catalogues/item.js';
import { ResourceRouter } from '../catalogues/resource-router.js';
import { mayBreakOutputSchema } from '../inspection/covering.js';
import { ListingService } from './listing.service.js';

export interface ListRequest extends Pick<McpSender, 'serverLabel' | 'client'> {
  caller: Caller;
  kind: ListKind;
}

/** Writes the result of an MCP list from the bytes of its definitions. */
@Injectable()
export class ListWriter {
  constructor(
    private readonly state: StateFollower,
    private readonly backends: Backends,
    private readonly listing: ListingService,
    private readonly resources: ResourceRouter,
  ) {}

  /** The connections whose items are in the list. */
  async sourcesOf({ caller, serverLabel, kind }: ListRequest): Promise<Listed[]> {
    if (kind === 'tools' && isSearching(caller, serverLabel)) return [];
    const servers = await this.listing.connections(caller, serverLabel);
    if (serverLabel === undefined) return [...servers, builtInListed(caller)];
    const { capability, method } = lists[kind];
    if (kind !== 'tools' && servers[0]?.catalogue.head.has(capability) === false)
      throw new ToolgateError('unknown_method', `The server "${serverLabel}" does not catalogue ${method}.`);
    return servers;
  }

  /** Decides what is in the list. The function gives the same JSON each time that it is called. */
  async prepare(request: ListRequest, sources: Listed[], pace: Pace): Promise<() => Pieces> {
    const { caller, serverLabel, client, kind } = request;
    const isModern = client.revision === MODERN_REVISION;
    // Not to be cached: a change of policy holds at once.
    const hints = isModern ? { resultType: 'complete', ttlMs: 0, cacheScope: 'private' } : {};
    const own = kind === 'tools' ? ownTools(request, sources) : [];
    const visible: { label: string; items: Item[] }[] = [];
    const hostsApps = hasExtension(client.capabilities, UI_EXTENSION);
    const asTasks = new Set<Item>();
    const redacted = new Set<Item>();
    for (const source of sources) {
      const items = await this.listing.visibleItems(caller, source, kind, pace, { hostsApps });
      visible.push({ label: source.connection.label, items });
      if (kind === 'tools' && needsOfferOfTasks(client))
        await pace.each(items, (item) => this.mayTakeLong(caller, source, item) && asTasks.add(item));
      if (this.state.index.inspections.group(caller.workspace).size > 0)
        await pace.each(
          items,
          (item) => mayBreakOutputSchema(this.state.index, source.connection, item) && redacted.add(item),
        );
    }

    const addresses = this.resources.addressBook(sources.map(({ catalogue }) => catalogue));
    const addressOf = (label: string, item: Item): string | undefined => {
      if (serverLabel !== undefined) return undefined;
      return kind === 'tools' || kind === 'prompts'
        ? item.exposedName
        : addresses[kind](label, item.target.name);
    };
    const showingOf = (label: string, item: Item): Showing => {
      const named = serverLabel === undefined ? item.app?.page : undefined;
      const page = named && addresses.resources(label, named);
      return {
        isForLegacyClient: !isModern,
        hidesOutputSchema: redacted.has(item),
        page: page === named ? undefined : page,
        offersTask: asTasks.has(item),
      };
    };
    function* definitions(): Generator<Pieces> {
      for (const { label, items } of visible)
        for (const item of items) yield item.pieces(addressOf(label, item), showingOf(label, item));
      for (const tool of own) yield [JSON.stringify(tool)];
    }
    return () => objectPieces(hints, { [kind]: arrayPieces(definitions(), (pieces) => pieces) });
  }

  /** Whether a call of a tool that offers no task by itself may wait for a person, or be made a task by a 2026 server. */
  private mayTakeLong(caller: Caller, { connection, catalogue: { head } }: Listed, item: Item): boolean {
    if (item.taskSupport) return false;
    if (head.protocol.transport === 'stateless' && head.has('tasks')) return true;
    const target = this.backends.of(connection).targets.ofItem?.(connection, item) ?? item.target;
    const question = { target, isChanged: item.changeId !== undefined, isListing: true };
    return caller.judge(connection, question)?.strictest.effect !== 'allow';
  }
}

/** Such a client makes a task only of a tool that offers one. */
function needsOfferOfTasks({ revision, capabilities }: ListRequest['client']): boolean {
  return revision === LATEST_LEGACY_REVISION && Boolean(capabilities.tasks);
}

/** Toolgate's helpers, which come after all other tools. */
function ownTools({ caller, serverLabel, client }: ListRequest, sources: Listed[]): object[] {
  const connectables = connectable(caller, serverLabel);
  const connecting = connectables.length > 0 ? [connectTool(connectables)] : [];
  if (isSearching(caller, serverLabel)) {
    const offer = needsOfferOfTasks(client) && { execution: { taskSupport: 'optional' } };
    return [
      ...searchModeTools.map((tool) => (tool.name === CALL_TOOL ? { ...tool, ...offer } : tool)),
      ...connecting,
    ];
  }
  if (serverLabel === undefined) return [resumeTool, ...connecting];
  return sources.length === 0 ? connecting : [];
}
