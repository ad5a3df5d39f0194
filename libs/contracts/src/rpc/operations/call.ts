import { z } from 'zod';
import { type ErrorCode, errorStatus, type Failure } from '../../errors.js';
import { platformOperationNames } from '../../platform-api.js';
import {
  callerAuthSchema,
  type Description,
  type FromExecutor,
  type Identity,
  type KeyFacts,
  mcpSenderSchema,
  type ToExecutor,
} from '../call-messages.js';
import { returning, streaming } from '../operation.js';
import { body, type Bytes, DISCOVERY_MS, nothing, SECOND } from './common.js';

const clientSession = z.object({ sessionId: z.string().regex(/^[0-9a-f]{32}$/) });
const call = streaming<ToExecutor, FromExecutor>();

/** Calls, as the edge passes them on, and the sessions of legacy clients. */
export const callOperations = {
  /** An MCP request. The body is its params. */
  'executor.request': call({
    callers: ['mcp-edge'],
    input: mcpSenderSchema.extend({
      method: z.string(),
      paramHeaders: z.record(z.string(), z.string()).optional(),
      /** Its params have a `requestState`. An executor must find room for them before it can see that. */
      isRetry: z.boolean().optional(),
      body,
    }),
    deadlineMs: 10 * SECOND,
    hasEffects: true,
    streamsBody: true,
  }),
  /** A request to /proxy. The body is the start of its body; with `hasMore`, chunks follow a `continue`. */
  'executor.proxy': call({
    callers: ['mcp-edge'],
    input: callerAuthSchema.extend({
      account: z.string(),
      method: z.string(),
      host: z.string(),
      /** The path and the query, as they came. */
      target: z.string(),
      headers: z.record(z.string(), z.string()),
      hasMore: z.boolean(),
      body,
    }),
    deadlineMs: 10 * SECOND,
    hasEffects: true,
  }),
  /** A request of the platform API, or a call that a person tries in the console. The body is its JSON. */
  'executor.platform': call({
    callers: ['mcp-edge', 'registry'],
    input: callerAuthSchema.extend({ operation: z.enum(platformOperationNames), body }),
    deadlineMs: 10 * SECOND,
    hasEffects: true,
    streamsBody: true,
  }),
  /** A platform's tool call, for the executor that owns its session. The body is its params. */
  'executor.runCall': call({
    callers: ['executor'],
    input: callerAuthSchema.extend({ body }),
    deadlineMs: 10 * SECOND,
    hasEffects: true,
    streamsBody: true,
  }),
  /** An MCP request about a task. The body is its params. */
  'executor.taskRequest': call({
    callers: ['mcp-edge'],
    input: mcpSenderSchema.extend({ method: z.string(), body }),
    deadlineMs: 10 * SECOND,
    streamsBody: true,
  }),
  /** Runs the stored call of a task, as the client that made it. */
  'executor.runTask': call({
    callers: ['executor'],
    input: mcpSenderSchema.extend({ id: z.uuid() }),
    deadlineMs: 10 * SECOND,
    hasEffects: true,
  }),
  /** Addressed to a task, for the replica that runs it. The body brings answers, and the output's has what it now says and asks. */
  'executor.taskProgress': returning<{ body: Buffer }>()({
    callers: ['executor'],
    input: z.object({ body }),
    deadlineMs: 5 * SECOND,
    whileDraining: true,
  }),
  /** Stays open, and carries `list_changed` notifications after `accepted`. */
  'executor.watch': call({ callers: ['mcp-edge'], input: mcpSenderSchema, deadlineMs: 10 * SECOND }),
  /** Checks the key. With `isMetered`, it also spends from the key's rate limit. */
  'executor.identify': returning<Identity>()({
    callers: ['mcp-edge'],
    input: mcpSenderSchema.extend({ isMetered: z.boolean().optional() }),
    deadlineMs: 10 * SECOND,
  }),
  /** Checks the keys of requests whose bodies the edge has yet to read, in their order, and counts each refusal. */
  'executor.checkKeys': returning<{ verdicts: (KeyFacts | Failure)[] }>()({
    callers: ['mcp-edge'],
    input: z.object({ keyHashes: z.array(z.string()) }),
    deadlineMs: 10 * SECOND,
  }),
  /** Gives the key that a workload's token stands for, and when the token expires. It counts a refusal. */
  'executor.verifyWorkload': returning<{ keyHash: string; expiresAt: number }>()({
    callers: ['mcp-edge'],
    input: z.object({ token: z.string(), workspace: z.string().optional() }),
    deadlineMs: 10 * SECOND,
  }),
  /** Checks the key of a request that the edge found malformed, and counts the refusal against it. */
  'executor.countRefusal': returning<void>()({
    callers: ['mcp-edge'],
    input: z.object({ keyHash: z.string(), code: z.string() }),
    deadlineMs: 10 * SECOND,
  }),
  /** What a handshake answers. It can wait for a server's first discovery. */
  'executor.describe': returning<Description>()({
    callers: ['mcp-edge'],
    input: mcpSenderSchema,
    deadlineMs: DISCOVERY_MS,
  }),
  /** A legacy client's reply to a question, for the replica that asked. The body is an `RpcReply`. */
  'executor.answer': returning<void>()({
    callers: ['mcp-edge'],
    input: mcpSenderSchema.extend({ questionId: z.string(), body }),
    deadlineMs: 10 * SECOND,
    whileDraining: true,
  }),
  /** Answered while the replica takes calls. */
  'executor.ready': returning<void>()({ callers: ['executor'], input: nothing, deadlineMs: 2 * SECOND }),
  /** Answered until the replica's process ends. */
  'executor.alive': returning<void>()({
    callers: ['audit'],
    input: nothing,
    deadlineMs: SECOND,
    whileDraining: true,
  }),

  // What the executor stores for the edge, whose NATS user may not use JetStream.

  /** Puts on the audit log how many requests the edge has refused before it knew their workspace. */
  'executor.recordRefusals': returning<void>()({
    callers: ['mcp-edge'],
    input: z.object({ code: z.enum(Object.keys(errorStatus) as ErrorCode[]), count: z.int().positive() }),
    deadlineMs: 5 * SECOND,
  }),
  /** The body is what was last written for a legacy client's session. If nothing was, the revision is 0. */
  'executor.readPreferences': returning<Bytes & { revision: number }>()({
    callers: ['mcp-edge'],
    input: clientSession,
    deadlineMs: 10 * SECOND,
  }),
  /** Writes nothing if somebody else has written since `revision`. */
  'executor.writePreferences': returning<{ isWritten: boolean }>()({
    callers: ['mcp-edge'],
    input: clientSession.extend({ revision: z.int().nonnegative(), body }),
    deadlineMs: 10 * SECOND,
  }),

  // Legacy clients' sessions. The first two go to the edge that holds a session's GET stream.

  /** The body is a whole JSON-RPC message. The answer waits until the client has taken it. */
  'mcp-edge.sendToClient': returning<void>()({
    callers: ['executor'],
    input: z.object({ body }),
    deadlineMs: 300 * SECOND,
    whileDraining: true,
  }),
  /** Answered once the stream follows the session's present subscriptions. */
  'mcp-edge.resubscribe': returning<void>()({
    callers: ['mcp-edge'],
    input: nothing,
    deadlineMs: 60 * SECOND,
    whileDraining: true,
  }),
  /** NATS keeps the order, so the answer shows that the replica has handled all that the caller published before. */
  'mcp-edge.caughtUp': returning<void>()({
    callers: ['mcp-edge'],
    input: nothing,
    deadlineMs: SECOND,
    whileDraining: true,
  }),
};
