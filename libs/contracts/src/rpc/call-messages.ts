import { z } from 'zod';
import type { Failure } from '../errors.js';
import { logLevels } from '../mcp/protocol.js';
import type { CallView } from '../platform-api.js';
import type { HttpHeaders } from '../providers/proxy.js';
import type { RpcStream } from './stream.js';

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

/** How a request says who makes it. */
export const callerAuthSchema = z.object({
  keyHash: z.string(),
  /** Whom a platform key acts for. */
  agent: z.string().optional(),
  person: z.string().optional(),
  /** For servers that forward or exchange it. It travels by RPC only, so NATS never stores it. */
  userToken: z.string().optional(),
  /** The client's, or with tracing on, that of the span that sends this. */
  traceparent: z.string().optional(),
});
export type CallerAuth = z.infer<typeof callerAuthSchema>;

/** Who sends an MCP request, with which client, and to which endpoint. */
export const mcpSenderSchema = callerAuthSchema.extend({
  /** The label in /mcp/{label}. */
  serverLabel: z.string().optional(),
  client: clientSchema,
});
export type McpSender = z.infer<typeof mcpSenderSchema>;

export type ToExecutor = { type: 'cancel' } | { type: 'disconnected' } | { type: 'chunk'; isLast: boolean };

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
  /** No redirect will follow, so the caller can let go of the input. */
  | { type: 'taken' }
  /** The rest of a proxied request's body is wanted. */
  | { type: 'continue' }
  /** A provider's answer. The bodies of the messages and the result that follow are its body. */
  | ResponseHead
  /** A watch or a resource subscription is in place. */
  | { type: 'accepted' }
  /** The body is the JSON-RPC result. */
  | { type: 'result'; size?: number; summary?: CallSummary }
  /** The body is the JSON-RPC error. */
  | { type: 'error'; size: number; code: number }
  | { type: 'failure'; failure: Failure }
  /** Nothing was done: send the same input to the replica that owns the session or the parked call. */
  | { type: 'redirect'; replica: string };

/** Broadcast to all edges and executors. */
export interface ClientSessionChanged {
  sessionId: string;
  callerId: string;
  /** The edge that announces it. */
  replica: string;
  change: 'preferences' | 'roots' | 'stream' | 'ended';
}

export type CallerStream = RpcStream<FromExecutor, ToExecutor>;
export type ExecutorStream = RpcStream<ToExecutor, FromExecutor>;

export interface Identity {
  callerId: string;
}

/** Whose a valid key is. A platform's key calls for many agents. */
export interface KeyFacts {
  workspace: string;
  isPlatform: boolean;
}

export interface Description extends Identity {
  serverInfo: Record<string, unknown>;
  capabilities: Record<string, unknown>;
  instructions?: string;
}

/** A question's id names the executor that waits for the answer, so any edge can route the answer. */
export const QUESTION_ID = /^(?<replica>[0-9a-f]{16})\.[0-9a-f-]{36}$/;
