import { z } from 'zod';
import type { Failure } from '../errors.js';
import type { Exchange } from '../exchange/exchange.js';
import { type CallView, platformOperationNames } from '../platform-api.js';
import type { HttpHeaders } from '../providers/proxy.js';
import { logLevels } from './protocol.js';

/** What the executor needs to know of the MCP client, whichever revision it speaks. */
const clientSchema = z.object({
  revision: z.string(),
  capabilities: z.record(z.string(), z.unknown()),
  /** Legacy clients only. `callerId` is who opened the session; nobody else may use it. */
  session: z.object({ id: z.string(), callerId: z.string() }).optional(),
  /** The least severe log messages that it wants. Without it, a legacy client gets all and a 2026 client none. */
  logLevel: z.enum(logLevels).optional(),
});
export type McpClient = z.infer<typeof clientSchema>;

const credentials = {
  keyHash: z.string(),
  /** Whom a platform key acts for. */
  agent: z.string().optional(),
  person: z.string().optional(),
  /** For servers in forward_user_token mode. It travels in exchanges only, never in a stream. */
  userToken: z.string().optional(),
  /** The client's, or with tracing on, that of the span that sends this. */
  traceparent: z.string().optional(),
};

const entrance = {
  ...credentials,
  /** The label in /mcp/{label}. */
  scope: z.string().optional(),
  client: clientSchema,
};

/** The head of the first message of an exchange from the edge to an executor. */
export const openingSchema = z.discriminatedUnion('type', [
  /** A request of the platform API. The body is its JSON. */
  z.object({ ...credentials, type: z.literal('platform'), operation: z.enum(platformOperationNames) }),
  /** Checks the key. `rejected` counts a request that the edge found malformed; `isMetered` spends from the rate limit. */
  z.object({
    ...entrance,
    type: z.literal('identify'),
    rejected: z.string().optional(),
    isMetered: z.boolean().optional(),
  }),
  /** What a handshake answers: a `Description`. */
  z.object({ ...entrance, type: z.literal('describe') }),
  /** An MCP request. The body is its params. */
  z.object({
    ...entrance,
    type: z.literal('request'),
    method: z.string(),
    /** From an executor that acts for a platform: a stored call to run, and that the rate limit has been applied. */
    storedId: z.uuid().optional(),
    isAdmitted: z.boolean().optional(),
    paramHeaders: z.record(z.string(), z.string()).optional(),
  }),
  /** A request to /proxy. The body is the start of its body; with `hasMore`, chunks follow a `continue`. */
  z.object({
    ...credentials,
    type: z.literal('proxy'),
    account: z.string(),
    method: z.string(),
    host: z.string(),
    /** The path and the query, as they came. */
    target: z.string(),
    headers: z.record(z.string(), z.string()),
    hasMore: z.boolean(),
  }),
  /** Stays open, and carries `list_changed` notifications after `accepted`. */
  z.object({ ...entrance, type: z.literal('watch') }),
  /** A legacy client's reply to a question. The body is an `RpcReply`. */
  z.object({ ...entrance, type: z.literal('answer'), questionId: z.string() }),
]);
export type Opening = z.infer<typeof openingSchema>;
export type RequestOpening = Extract<Opening, { type: 'request' }>;
export type ProxyOpening = Extract<Opening, { type: 'proxy' }>;
export type Credentials = Pick<Opening, keyof typeof credentials>;
export type Entrance = Pick<RequestOpening, keyof typeof entrance>;

export type ToExecutor =
  Opening | { type: 'cancel' } | { type: 'disconnected' } | { type: 'chunk'; isLast: boolean };

export interface ResponseHead {
  type: 'response';
  status: number;
  headers: HttpHeaders;
}

/** Of a call by a platform, so that the edge need not parse the answer. */
export interface CallSummary {
  status?: CallView['status'];
  code?: string;
  retryAfterMs?: number;
}

export type FromExecutor =
  /** The body is a whole JSON-RPC notification, or a request for a legacy client to answer. */
  | { type: 'message' }
  /** The rest of a proxied request's body is wanted. */
  | { type: 'continue' }
  /** A provider's answer. The bodies of the messages and the result that follow are its body. */
  | ResponseHead
  /** A watch or a resource subscription is in place. */
  | { type: 'accepted' }
  /** The body is the JSON-RPC result. */
  | { type: 'result'; summary?: CallSummary }
  /** The body is the JSON-RPC error. */
  | { type: 'error'; code: number }
  | { type: 'failure'; failure: Failure }
  /** Nothing was done: open the same exchange with the replica that owns the session or the parked call. */
  | { type: 'redirect'; replica: string };

/** To the edge that holds a legacy client's GET stream. */
export type ToClientStream =
  /** The body is a whole JSON-RPC message. */
  | { type: 'message' }
  /** The session's subscriptions have changed; the exchange is closed once the stream follows them. */
  | { type: 'resubscribe' };

/** Broadcast to all edges and executors. */
export interface ClientSessionChanged {
  sessionId: string;
  callerId: string;
  /** The edge that announces it. */
  replica: string;
  change: 'preferences' | 'roots' | 'stream' | 'ended';
}

export type EdgeExchange = Exchange<FromExecutor, ToExecutor>;
export type ExecutorExchange = Exchange<ToExecutor, FromExecutor>;

export interface Identity {
  callerId: string;
}

export interface Description extends Identity {
  serverInfo: Record<string, unknown>;
  capabilities: Record<string, unknown>;
  instructions?: string;
}

/** A question's id names the executor that waits for the answer, so any edge can route the answer. */
export const QUESTION_ID = /^(?<replica>[0-9a-f]{16})\.[0-9a-f-]{36}$/;
