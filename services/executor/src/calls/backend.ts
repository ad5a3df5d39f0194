import type { AuditItem } from '#contracts/audit';
import type { JsonObject } from '#contracts/json';
import type { RpcCall, RpcReply } from '#contracts/mcp/protocol';
import type { Connection } from '#contracts/state';
import type { Inspector } from '#inspection/inspector';
import type { Decision } from '#policy/decision';
import type { Question } from '#policy/shaped-question';
import { type McpTarget, type NamedTarget, type Target, targetOf } from '#policy/target';
import type { Credential } from '#upstream/credentials/credential';
import type { RequestOptions } from '#upstream/mcp/upstream-client';
import type { Caller } from '../callers/caller.js';
import type { CatalogueSource, Listed } from '../catalogues/catalogue-source.js';
import type { IndexedCatalogue } from '../catalogues/indexed-catalogue.js';
import type { Item } from '../catalogues/item.js';
import type { AuditEntry } from './audit-entry.js';
import type { CallContext } from './call-context.js';
import type { ApprovedCall, Call, CallRequest } from './call.js';
import type { Moved } from './outcome.js';
import type { Unfinished } from './task.js';

/** All that differs between kinds of connection. `Detail` is what it keeps on a call between resolving and executing it. */
export interface Backend<C extends Connection = Connection, Detail = unknown> {
  readonly catalogues: CatalogueSource<C>;
  readonly targets: TargetReader<C>;

  /** Whether a request of this form can be for this kind of connection at all. */
  accepts(request: CallRequest, target: McpTarget): boolean;

  /** Makes the call what policy is to judge, which is also what will be sent. It throws if the arguments do not fit. */
  resolve(call: Call<C>, audit: AuditEntry): Call<C, Detail> | Promise<Call<C, Detail>>;

  /** A question about a call, with what shapes would make of that call. */
  explained?(connection: C, question: Question): Question | Promise<Question>;

  /** Passes all that would be sent through an inspector. It returns the same call if that stays as it is. */
  inspect?(call: Call<C, Detail>, inspector: Inspector): Promise<Call<C, Detail>>;

  /** Throws if the call cannot be made under this decision, before any person is asked to approve it. */
  check?(call: Call<C, Detail>, decision: Decision): void;

  /** Says so if another replica must execute the call. */
  route?(call: Call<C, Detail>): Promise<Moved | undefined>;

  /** Echoes of the credential are masked here, so that no later stage sees one. */
  execute(call: ApprovedCall & Call<C, Detail>, execution: Execution): Promise<RpcReply | Unfinished>;
}

export interface Execution {
  credential: Credential;
  context: CallContext;
  /** A backend calls it as the first byte is about to leave. It throws if the call must not start after all. */
  beforeSend(): void;
  directory: Directory;
  /** Carries a request of 2026, where that takes more than an HTTP request of its own. */
  carry?(request: RpcCall, options: RequestOptions): Promise<RpcReply>;
  /** In place of the context's, for a request that must leave although the call has been stopped. */
  signal?: AbortSignal;
}

/** What the built-in tools need to know of other connections. It is passed in, since it takes every backend to answer. */
export interface Directory {
  /** The connections whose tools a caller can find, each with those tools. */
  toolsOf(caller: Caller): Promise<(Listed & { tools: Item[] })[]>;
  /** How a request would be decided. The call is neither made nor recorded. */
  decisionOn(request: CallRequest): Promise<Decision>;
}

/** What policy is asked about, when there is no live call. */
export interface TargetReader<C extends Connection> {
  /** Everything on the connection that a rule can name, and that an agent can do. */
  all(connection: C, catalogue?: IndexedCatalogue): { target: NamedTarget; changeId?: string }[];
  /** The items that a caller is shown. `isOpen` says whether any call of a target could pass. */
  visible(connection: C, items: Item[], isOpen: (target: Target) => boolean): Item[];
  /** What a listed item is judged as, if that is not its own name. */
  ofItem?(connection: C, item: Item): Target;
  /** From what somebody has asked to have explained. */
  ofWritten(connection: C, written: string, args?: JsonObject): { target: Target; args?: JsonObject };
  /** From the params of a stored call. */
  ofStored(connection: C, method: string, params: JsonObject): Target;
  /** From an audit record: `unruled` if no rule had a say, and `unknown` if the record holds too little. */
  ofRecord(connection: C, record: AuditItem, args?: JsonObject): Target | 'unruled' | 'unknown';
}

/** For connections whose rules name tools, prompts and resources. */
export const namedTargets: TargetReader<Connection> = {
  all: (_connection, catalogue) => [...(catalogue?.items.tools.values() ?? [])],
  visible: (_connection, items, isOpen) => items.filter(({ target }) => isOpen(target)),
  ofWritten: (_connection, written, args) => ({ target: targetOf(written), args }),
  ofStored: (_connection, method, params) => targetOfParams(method, params),
  ofRecord: (_connection, { method, tool }) => targetOfParams(method!, { name: tool, uri: tool }),
};

export function targetOfParams(method: string, { name, uri }: JsonObject): McpTarget {
  if (method.startsWith('resources/')) return { kind: 'resource', name: uri as string };
  return { kind: method === 'tools/call' ? 'tool' : 'prompt', name: name as string };
}
