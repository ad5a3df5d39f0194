import type { Approval } from '#contracts/approvals';
import type { Finding } from '#contracts/inspections';
import type { JsonObject } from '#contracts/json';
import { LATEST_LEGACY_REVISION, type RpcReply } from '#contracts/mcp/protocol';
import type { HttpHeaders } from '#contracts/providers/proxy';
import type { CallerAuth, McpClient } from '#contracts/rpc/call-messages';
import type { Connection, Inspection, Rule } from '#contracts/state';
import type { IncomingBody } from '#infrastructure/rpc/envelope';
import type { Decision } from '#policy/decision';
import type { Target } from '#policy/target';
import type { Credential } from '#upstream/credentials/credential';
import type { Caller } from '../callers/caller.js';
import type { CatalogueHead } from '../catalogues/indexed-catalogue.js';
import type { Item } from '../catalogues/item.js';
import type { Marks } from './marks.js';
import type { Task, Unfinished, UpstreamTask } from './task.js';
import type { Upload } from './upload.js';

/** A request as a controller hands it to the pipeline. */
export interface IncomingCall extends Omit<CallRequest, 'caller' | 'params'> {
  auth: CallerAuth;
  /** It has been counted against its key's rate limit already. */
  isAdmitted: boolean;
  /** It is large, and goes on with a call that has asked its client something. */
  isRetry?: boolean;
  /** The JSON of its params. It is read only once the caller is known, and has room for it. */
  body: IncomingBody;
}

/** A request whose caller is known. */
export interface CallRequest {
  readonly caller: Caller;
  readonly client: McpClient;
  /** The label in /mcp/{label} or /proxy/{label}. */
  readonly serverLabel?: string;
  readonly method: string;
  readonly params: Readonly<JsonObject>;
  readonly traceId: string;
  readonly source: Source;
}

type Source =
  | {
      kind: 'mcp';
      /** The Mcp-Param headers of a 2026 request, which must agree with its arguments. */
      paramHeaders?: Record<string, string>;
      /** The client repeats its request after showing the person the link to connect an account. */
      hasShownLink?: boolean;
      /** It came in the arguments of `toolgate__call_tool`. */
      isWrapped?: boolean;
    }
  /** A request to /proxy. It stands in as a call of the account's request tool. */
  | { kind: 'proxy'; request: HttpRequest; deliver(answer: HttpAnswer): Promise<RpcReply> }
  /** A stored call that is resumed. Its params have the upstream's own names already. */
  | { kind: 'stored'; stored: StoredCallFacts };

/** A request whose name has been looked up. Its `params` now use the upstream's own names. */
export interface Call<C extends Connection = Connection, Detail = unknown> extends CallRequest {
  readonly connection: C;
  /** Of the state in which its connection was found. Its body can take long to arrive after that. */
  readonly revision: number;
  readonly catalogue: CatalogueHead;
  /** What policy is asked about. */
  readonly target: Target;
  /** Missing for a resource, which need not be listed. */
  readonly item?: Item;
  /** The name or URI as its caller gave it. */
  readonly calledAs?: string;
  /** Putting in the fixed arguments of its tool has changed it. */
  readonly isAmended?: boolean;
  /** The client named the resource as toolgate://label/URI, and expects that form back. */
  readonly isQualified: boolean;
  /** Its arguments are those of a call to a personal connection, so managers do not see them. */
  readonly isPersonal: boolean;
  /** False only for the built-in tools that help with other calls. */
  readonly takesRules: boolean;
  /** Its params had `task`, by which a 2025-11-25 client asks for one. */
  readonly asksForTask: boolean;
  /** What inspections have found in its arguments. */
  readonly findings?: Finding[];
  /** Those of its arguments, as they were when the call came. */
  readonly inspections?: Inspection[];
  /** Their outside services have seen it too. */
  readonly isConsulted?: boolean;
  /** Its caller's. Missing if no rule asks for them. */
  readonly marks?: Marks;
  /** What its backend has worked out, and needs again to execute it. */
  readonly detail: Detail;
}

export interface DecidedCall extends Call {
  readonly decision: Decision;
  /** The rules that applied, whether or not they decided. */
  readonly matched: Rule[];
}

export interface RoutedCall extends DecidedCall {
  readonly handling:
    | { kind: 'direct' }
    /** It runs only by a claim on its row in PostgreSQL. */
    | { kind: 'stored' }
    /** A stored call whose upstream has asked for input, and is now sent the answers. */
    | { kind: 'continued'; earlier: Claim };
  /** An earlier round of the call has been charged to its quotas. A receipt is good for one more round. */
  readonly receipt?: string;
}

export interface ApprovedCall extends RoutedCall {
  /** Null if the call is not stored. */
  readonly claim: Claim | null;
  /** It falls under a quota, and has been counted. */
  readonly isCharged?: boolean;
}

export interface RecordedCall extends ApprovedCall {
  readonly credential: Credential;
}

export interface AnsweredCall extends ApprovedCall {
  readonly reply: RpcReply;
}

export type ExecutedCall = AnsweredCall | (ApprovedCall & Unfinished);

/** The right to run a stored call, this once. */
export interface Claim {
  id: string;
  round: number;
  isApproved: boolean;
  /** Its approver was shown the caller's marks. */
  isApprovedWithMarks?: boolean;
}

/** The id of the approval under which a call runs, if a person gave one. */
export function approvalOf({ claim }: Pick<ApprovedCall, 'claim'>): string | undefined {
  return claim?.isApproved ? claim.id : undefined;
}

/** What the pipeline needs to know of a stored call. */
export interface StoredCallFacts {
  id: string;
  connection: string;
  connectionId: string;
  digest: string;
  state: Approval['state'];
  approval: Approval['status'] | null;
  decidedBy: string | null;
  task: Task | null;
  findings: Finding[] | null;
}

/** An HTTP request to an account, as its caller gave it. */
export interface HttpRequest {
  method: string;
  /** Missing for the provider's first. */
  host?: string;
  /** The path and the query. */
  target: string;
  headers: Record<string, string>;
  upload: Upload;
}

export interface HttpAnswer {
  status: number;
  headers: HttpHeaders;
  body: AsyncIterable<Buffer>;
  /** The same bytes, if they have been read already. */
  whole?: Buffer;
}

export const SUBSCRIBE = 'resources/subscribe';

/** The MCP methods that a person can be asked to approve. The others run only under `allow`. */
export const reviewableMethods = new Set(['tools/call', 'prompts/get', 'resources/read']);

/** The MCP methods that reach an upstream. Each needs a decision and an audit record. */
export const relayedMethods = new Set([...reviewableMethods, SUBSCRIBE, 'completion/complete']);

/** The client that platforms' calls and requests to /proxy count as. It can be asked nothing. */
export const PLAIN_CLIENT: McpClient = { revision: LATEST_LEGACY_REVISION, capabilities: {} };

/** The upstream's task that this request is to follow, in place of making a call. */
export function followedTask({ source }: CallRequest): UpstreamTask | undefined {
  return source.kind === 'stored' ? source.stored.task?.upstream : undefined;
}

/** Whether this request only follows a task, or fetches a stored outcome. */
export function hasBeenSent(request: CallRequest): boolean {
  const { source, params } = request;
  const isFetch =
    source.kind === 'stored' && source.stored.state === 'finished' && params.requestState === undefined;
  return isFetch || followedTask(request) !== undefined;
}
