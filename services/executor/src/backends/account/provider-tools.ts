import type { Pace } from '#contracts/large-json/pace';
import { memberOf } from '#contracts/large-json/split-json';
import { isGraphqlEndpoint } from '#contracts/endpoint';
import { exposedName } from '#contracts/names';
import type { Provider } from '#contracts/provider';
import {
  isPicked,
  MAX_LISTED_OPERATIONS,
  type Operation,
  type OperationPick,
} from '#contracts/providers/operation';
import { ENDPOINTS_TOOL, REQUEST_TOOL } from '#contracts/providers/proxy';
import { headersToSend } from './headers.js';

/** What an endpoint takes in memory beside its operation's bytes, with its share of the search index. */
const OVERHEAD_BYTES = 3000;

export interface TypedTool {
  id: string;
  /** Its key in the provider's map. */
  endpoint: string;
  operation: Operation;
}

export function isOwnTool(name: string): boolean {
  return name === REQUEST_TOOL || name === ENDPOINTS_TOOL;
}

/** The name of an operation's tool on /mcp/{label}: its id, unless a client would refuse that. */
export function plainName(id: string): string {
  return exposedName('', id).slice(exposedName('', '').length);
}

/** A provider's operations, for all of its accounts. Each stays bytes until it is used. */
export class ProviderTools {
  /** About how much memory it takes. */
  readonly size: number;
  private readonly endpoints = new Map<string, string>();

  constructor(
    readonly provider: Provider,
    /** By the keys of their endpoints. */
    readonly operations: Map<string, Buffer>,
  ) {
    const all = Object.entries(provider.endpoints);
    for (const [key, { name }] of all)
      if (name !== undefined && operations.has(key) && !isGraphqlEndpoint(key) && !this.endpoints.has(name))
        this.endpoints.set(name, key);
    this.size = operations.values().reduce((sum, { length }) => sum + length, OVERHEAD_BYTES * all.length);
  }

  /** Those that can have a tool of their own. */
  get ids(): string[] {
    return [...this.endpoints.keys()].filter((id) => !isOwnTool(id));
  }

  /** A header that Toolgate drops or sets is no argument, and one that it has a value for is not required. */
  get(id: string): TypedTool | undefined {
    const endpoint = this.endpoints.get(id);
    if (endpoint === undefined) return undefined;
    const operation = JSON.parse(this.operations.get(endpoint)!.toString()) as Operation;
    const { apiKey, headers } = this.provider;
    const parameters = operation.parameters?.flatMap((parameter) => {
      if (parameter.in !== 'header') return parameter;
      const name = parameter.name.toLowerCase();
      if (!Object.hasOwn(headersToSend({ [name]: '' }, apiKey?.header), name)) return [];
      return Object.hasOwn(headers, name) ? { ...parameter, required: false } : parameter;
    });
    return { id, endpoint, operation: { ...operation, parameters } };
  }

  /** The id of the operation whose tool has this name on /mcp, or without a label on /mcp/{label}. */
  idOf(name: string, label = ''): string | undefined {
    const prefix = exposedName(label, '');
    const whole = label ? name : prefix + name;
    const id = whole.slice(prefix.length);
    if (this.endpoints.has(id) && (!label || exposedName(label, id) === name)) return id;
    const stem = /^(.*)_[0-9a-f]{8}$/s.exec(id)?.[1];
    if (stem === undefined) return undefined;
    return this.endpoints
      .keys()
      .find((each) => each.replace(/[^\w-]/g, '_').startsWith(stem) && exposedName(label, each) === whole);
  }

  /** Those that are picked by name come first, so that a tag which has grown does not push them out. */
  async listed(pick: OperationPick | null, pace: Pace): Promise<string[]> {
    const { ids } = this;
    if (!pick) return ids.length > MAX_LISTED_OPERATIONS ? [] : ids;
    const picked = new Set(pick.names.filter((id) => this.endpoints.has(id) && !isOwnTool(id)));
    await pace.each(pick.tags.length > 0 ? ids : [], (id) => {
      const tags = memberOf(this.operations.get(this.endpoints.get(id)!), 'tags')?.toString() ?? '[]';
      if (isPicked(pick, id, { tags: JSON.parse(tags) as string[] })) picked.add(id);
    });
    return [...picked].slice(0, MAX_LISTED_OPERATIONS);
  }
}
