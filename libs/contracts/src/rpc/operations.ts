import type { JSONWebKeySet } from 'jose';
import { z } from 'zod';
import { type Activity, activityRangeSchema } from '../activity.js';
import {
  type AlwaysFor,
  type Approval,
  type ApprovalDetail,
  approvalFilterSchema,
  verdictSchema,
  type Viewer,
  viewerSchema,
} from '../approvals.js';
import type { ChainBounds, Verification } from '../audit-chain.js';
import {
  auditFilterSchema,
  type AuditItem,
  auditItemSchema,
  type AuditPage,
  type RuleMatches,
} from '../audit.js';
import { authoringSchema } from '../built-in.js';
import type { CallHealth } from '../call-health.js';
import {
  type CatalogueAnswer,
  catalogueReadSchema,
  catalogueRefSchema,
  connectionRefSchema,
  type DiscoveredHealth,
  maxBytesSchema,
  type TooLarge,
} from '../catalogue.js';
import {
  type Ability,
  type Delivery,
  type Explanation,
  type LatestAttempt,
  proposalSchema,
  type SimulatedCharge,
  type Simulation,
} from '../decisions.js';
import { type ErrorCode, errorStatus, type Failure } from '../errors.js';
import { callbackSchema, type GrantRef, type GrantView } from '../grants.js';
import type { JsonObject } from '../json.js';
import type { MarkedCaller } from '../marks.js';
import type { Page } from '../page.js';
import { type ErasedCounts, erasureSchema, type KeptResult } from '../payloads.js';
import { platformOperationNames } from '../platform-api.js';
import type { QuotaUse } from '../quotas.js';
import type { ServiceName } from '../services.js';
import { SINK_TIMEOUT_SECONDS, type SinkAnswer, type SinkProgress, type SinkTest } from '../sinks.js';
import { type SlackHealth, type SlackInstallation, slackUserSchema } from '../slack.js';
import type { Rule, Sink } from '../state.js';
import {
  callerAuthSchema,
  type Description,
  type FromExecutor,
  type Identity,
  type KeyFacts,
  mcpSenderSchema,
  type ToExecutor,
} from './call-messages.js';
import type { Body } from './frame.js';
import { returning, streaming } from './operation.js';
import { runnerOperations } from './runner-operations.js';

const SECOND = 1000;
/** It allows for the wait until the audit service has stored what is in its stream. */
const AUDIT_MS = 30 * SECOND;
/** It allows for several requests to an authorization server, and for the wait on another replica's lock. */
const OAUTH_MS = 120 * SECOND;
/** Above the highest TOOLGATE_DISCOVERY_TIMEOUT_SECONDS. The discovery service keeps the limit that is set. */
const DISCOVERY_MS = 630 * SECOND;

const nothing = z.object({});
const body = z.custom<Buffer>((value) => Buffer.isBuffer(value));
const inWorkspace = z.object({ workspace: z.string() });
const asViewer = inWorkspace.extend({ viewer: viewerSchema });
/** An id that is missing stands for any, and null for none. */
const markedCallers = asViewer.extend({ agentId: z.uuid().nullish(), memberId: z.uuid().nullish() });
const clientSession = z.object({ sessionId: z.string().regex(/^[0-9a-f]{32}$/) });
const call = streaming<ToExecutor, FromExecutor>();

type Bytes = { body: Buffer };

/** Everything that one service can ask of another. The part of a name before the dot is the service that answers. */
export const operations = {
  // Calls, as the edge passes them on.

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

  // What the admin API fronts.

  'executor.listApprovals': returning<Page<Approval>>()({
    callers: ['registry'],
    input: asViewer.extend({
      ...approvalFilterSchema.shape,
      cursor: z.number().optional(),
      limit: z.int(),
    }),
    deadlineMs: 30 * SECOND,
  }),
  /** `rule` is what "always allow" would save, if that would change the decision. */
  'executor.getApproval': returning<{ approval: ApprovalDetail; rules: Partial<Record<AlwaysFor, Rule>> }>()({
    callers: ['registry'],
    input: asViewer.extend({ id: z.string() }),
    deadlineMs: 30 * SECOND,
  }),
  'executor.decideApproval': returning<Approval>()({
    callers: ['registry'],
    input: asViewer.extend({ id: z.string(), ...verdictSchema.shape }),
    deadlineMs: 30 * SECOND,
    hasEffects: true,
  }),
  'executor.explain': returning<Explanation>()({
    callers: ['registry'],
    input: inWorkspace.extend({
      connectionId: z.string(),
      /** As a rule stores it, or for an account also a method and a path. */
      target: z.string(),
      agentId: z.string().optional(),
      memberId: z.string().optional(),
      keyKind: z.literal('webhook').optional(),
      /** JSON text. */
      arguments: z.string().optional(),
      at: z.string().optional(),
      seen: z.array(z.string()).optional(),
      /** The memberships and assignments that will have ended by then. */
      ended: z.array(z.object({ subjectId: z.string(), itemId: z.string() })).optional(),
    }),
    deadlineMs: 30 * SECOND,
  }),
  'executor.simulate': returning<Omit<Simulation, 'incomplete'> & { charges: SimulatedCharge[] }>()({
    callers: ['registry'],
    input: inWorkspace.extend({ proposal: proposalSchema, calls: z.array(auditItemSchema) }),
    deadlineMs: 30 * SECOND,
  }),
  'executor.listAbilities': returning<Page<Ability>>()({
    callers: ['registry'],
    input: inWorkspace.extend({
      agentId: z.string().optional(),
      memberId: z.string().optional(),
      /** Only this connection, and as if the member had switched it on. */
      connectionId: z.string().optional(),
    }),
    deadlineMs: 30 * SECOND,
  }),
  'executor.quotaUse': returning<QuotaUse>()({
    callers: ['registry'],
    input: inWorkspace.extend({ quotas: z.array(z.object({ id: z.uuid(), window: z.int() })) }),
    deadlineMs: 3 * SECOND,
  }),
  'executor.listMarks': returning<Page<MarkedCaller>>()({
    callers: ['registry'],
    input: markedCallers.extend({ cursor: z.number().optional(), limit: z.int() }),
    deadlineMs: 30 * SECOND,
  }),
  'executor.clearMarks': returning<{ cleared: number }>()({
    callers: ['registry'],
    input: markedCallers,
    deadlineMs: 60 * SECOND,
    hasEffects: true,
  }),
  'executor.listDeliveries': returning<Page<Delivery>>()({
    callers: ['registry'],
    input: inWorkspace.extend({ webhookId: z.string() }),
    deadlineMs: 30 * SECOND,
  }),
  'executor.listLatestAttempts': returning<{ attempts: LatestAttempt[] }>()({
    callers: ['registry'],
    input: inWorkspace.extend({ webhookIds: z.array(z.uuid()) }),
    deadlineMs: 5 * SECOND,
  }),
  'executor.testWebhook': returning<Delivery>()({
    callers: ['registry'],
    input: inWorkspace.extend({ webhookId: z.string() }),
    deadlineMs: 30 * SECOND,
  }),

  'executor.callHealth': returning<Record<string, CallHealth>>()({
    callers: ['registry'],
    input: inWorkspace.extend({ connectionIds: z.array(z.string()) }),
    deadlineMs: 3 * SECOND,
  }),

  // Deciding in Slack.

  /** Tries both tokens, and posts a line in the channel. */
  'executor.checkSlack': returning<SlackInstallation>()({
    callers: ['registry'],
    input: inWorkspace.extend({ secretId: z.uuid(), channel: z.string() }),
    deadlineMs: 40 * SECOND,
  }),
  'executor.slackHealth': returning<SlackHealth>()({
    callers: ['registry'],
    input: inWorkspace.extend({ id: z.uuid() }),
    deadlineMs: 3 * SECOND,
  }),
  /** Whom a Slack user decides as. If nobody, the error says why. */
  'registry.slackViewer': returning<Viewer>()({
    callers: ['executor'],
    input: inWorkspace.extend(slackUserSchema.shape),
    deadlineMs: 10 * SECOND,
  }),
  'registry.redeemSlackCode': returning<{ person: string }>()({
    callers: ['executor'],
    input: inWorkspace.extend({ ...slackUserSchema.shape, code: z.string() }),
    deadlineMs: 10 * SECOND,
    hasEffects: true,
  }),

  // OAuth toward upstreams.

  /** The members who have a grant of the connection, or SHARED. */
  'executor.listGrantOwners': returning<{ owners: string[] }>()({
    callers: ['registry'],
    input: connectionRefSchema,
    deadlineMs: 30 * SECOND,
  }),
  'executor.viewGrant': returning<GrantView>()({
    callers: ['registry'],
    input: catalogueRefSchema,
    deadlineMs: 30 * SECOND,
  }),
  'executor.startConnecting': returning<{ authorizationUrl: string }>()({
    callers: ['registry'],
    input: catalogueRefSchema.extend({
      startedBy: z.string().optional(),
      sessionHost: z.string().optional(),
    }),
    deadlineMs: OAUTH_MS,
  }),
  /**
   * `forwardTo` is the host at which the browser must bring the answer again, since its session is there. `isRepeat`
   * says that this answer has made the present grant before.
   */
  'executor.finishConnecting': returning<(GrantRef & { isRepeat?: boolean }) | { forwardTo: string }>()({
    callers: ['registry'],
    input: z.object({
      callback: callbackSchema,
      memberId: z.string().optional(),
      isForwarded: z.boolean().optional(),
    }),
    deadlineMs: OAUTH_MS,
    hasEffects: true,
  }),
  'executor.disconnect': returning<{ revokedUpstream: boolean; notice?: string }>()({
    callers: ['registry'],
    input: catalogueRefSchema,
    deadlineMs: OAUTH_MS,
    hasEffects: true,
  }),
  'executor.disconnectPerson': returning<void>()({
    callers: ['registry'],
    input: inWorkspace.extend({ memberId: z.string() }),
    deadlineMs: OAUTH_MS,
    hasEffects: true,
  }),
  /** The grants that these members hold for themselves. */
  'executor.grantsOfPeople': returning<{ grants: Omit<GrantRef, 'workspace'>[] }>()({
    callers: ['registry'],
    input: z.object({ memberIds: z.array(z.string()) }),
    deadlineMs: 30 * SECOND,
  }),
  /** `stale` is the fingerprint of the token that will not do. */
  'executor.renewGrant': returning<void>()({
    callers: ['executor', 'discovery'],
    input: catalogueRefSchema.extend({ stale: z.string().optional() }),
    deadlineMs: OAUTH_MS,
  }),
  'executor.wantScope': returning<void>()({
    callers: ['executor', 'discovery'],
    input: catalogueRefSchema.extend({ scope: z.string() }),
    deadlineMs: OAUTH_MS,
  }),

  // The registry.

  /** The body is the whole state, as a `StateChange`. */
  'registry.snapshot': returning<Bytes>()({
    callers: ['executor', 'discovery'],
    input: nothing,
    deadlineMs: 60 * SECOND,
  }),
  'registry.tokenKeys': returning<JSONWebKeySet>()({
    callers: ['mcp-edge'],
    input: nothing,
    deadlineMs: 10 * SECOND,
  }),
  /** The id of the client that single sign-on uses, if it is set up. */
  'registry.ssoClient': returning<{ clientId?: string }>()({
    callers: ['executor'],
    input: nothing,
    deadlineMs: 10 * SECOND,
  }),
  /** When keys were last used, as pairs of an id and a time in milliseconds. */
  'registry.keysUsed': returning<void>()({
    callers: ['executor'],
    input: z.object({ uses: z.array(z.tuple([z.string(), z.number()])) }),
    deadlineMs: 2 * SECOND,
  }),
  /** Does the work of an authoring tool, once policy has let it run. */
  'registry.author': returning<JsonObject>()({
    callers: ['executor'],
    input: authoringSchema,
    deadlineMs: 60 * SECOND,
    hasEffects: true,
  }),

  // Catalogues.

  'discovery.readCatalogue': returning<CatalogueAnswer | TooLarge>()({
    callers: ['executor', 'registry'],
    input: catalogueReadSchema,
    deadlineMs: DISCOVERY_MS,
  }),
  /** The digest of every shared catalogue, by connection id. */
  'discovery.listDigests': returning<Record<string, string>>()({
    callers: ['executor', 'registry'],
    input: nothing,
    deadlineMs: 30 * SECOND,
  }),
  /** The body is a list of `DefinitionChange`, with every digit of their numbers. */
  'discovery.listChanges': returning<Bytes | TooLarge>()({
    callers: ['registry'],
    input: connectionRefSchema.extend({ maxBytes: maxBytesSchema }),
    deadlineMs: 30 * SECOND,
  }),
  'discovery.acceptChanges': returning<void>()({
    callers: ['registry'],
    input: connectionRefSchema.extend({ ids: z.array(z.string()) }),
    deadlineMs: 30 * SECOND,
    hasEffects: true,
  }),
  'discovery.discover': returning<void>()({
    callers: ['registry'],
    input: catalogueRefSchema.extend({ userToken: z.string().optional() }),
    deadlineMs: DISCOVERY_MS,
  }),
  'discovery.health': returning<Record<string, DiscoveredHealth>>()({
    callers: ['registry'],
    input: inWorkspace.extend({ connectionIds: z.array(z.string()) }),
    deadlineMs: 2 * SECOND,
  }),

  // The audit log.

  /** With `personId`, only that person's calls, since an address can pass to somebody else. */
  'audit.search': returning<AuditPage>()({
    callers: ['registry'],
    input: inWorkspace.extend({ filter: auditFilterSchema, personId: z.string().optional() }),
    deadlineMs: AUDIT_MS,
  }),
  /** The item has the arguments, if they are kept. */
  'audit.readPayload': returning<{ item: AuditItem; result?: KeptResult; isErased: boolean }>()({
    callers: ['registry'],
    input: inWorkspace.extend({ id: z.uuid() }),
    deadlineMs: AUDIT_MS,
  }),
  /** Hurries an erasure that is on record, which the audit service would also carry out unasked. */
  'audit.erasePayloads': returning<ErasedCounts>()({
    callers: ['registry'],
    input: erasureSchema,
    deadlineMs: AUDIT_MS,
    hasEffects: true,
  }),
  /** Drops the arguments and outcomes of a person's finished stored calls. */
  'executor.erasePayloads': returning<Omit<ErasedCounts, 'records'>>()({
    callers: ['audit'],
    input: erasureSchema,
    deadlineMs: 20 * SECOND,
    hasEffects: true,
  }),
  'audit.ruleMatches': returning<RuleMatches>()({
    callers: ['registry'],
    input: inWorkspace.extend({ ids: z.array(z.uuid()) }),
    deadlineMs: 2 * SECOND,
  }),
  'audit.activity': returning<Activity>()({
    callers: ['registry'],
    input: inWorkspace.extend({ range: activityRangeSchema }),
    deadlineMs: AUDIT_MS,
  }),
  'audit.verification': returning<Verification>()({
    callers: ['registry'],
    input: inWorkspace.extend({ start: z.boolean() }),
    deadlineMs: AUDIT_MS,
  }),
  'audit.publicKeys': returning<{ pem: string }>()({
    callers: ['registry'],
    input: nothing,
    deadlineMs: 10 * SECOND,
  }),
  'audit.openChain': returning<{ bounds: ChainBounds; through: number; incomplete: boolean }>()({
    callers: ['registry'],
    input: inWorkspace,
    deadlineMs: AUDIT_MS,
  }),
  /** The next lines of an export; none at its end. */
  'audit.readChain': returning<{ lines: string; last: number }>()({
    callers: ['registry'],
    input: inWorkspace.extend({ after: z.number(), through: z.number() }),
    deadlineMs: AUDIT_MS,
  }),

  // Audit sinks. The audit service keeps their cursors and makes the batches, and an executor posts them.

  'executor.listSinks': returning<{ revision: number; sinks: Sink[] }>()({
    callers: ['audit'],
    input: nothing,
    deadlineMs: 2 * SECOND,
  }),
  'executor.postToSink': returning<SinkAnswer>()({
    callers: ['audit'],
    input: inWorkspace.extend({ id: z.uuid(), body }),
    deadlineMs: (SINK_TIMEOUT_SECONDS + 5) * SECOND,
    hasEffects: true,
  }),
  /** By id. A sink that the audit service has yet to hear of is missing. */
  'audit.sinkProgress': returning<Record<string, SinkProgress>>()({
    callers: ['registry'],
    input: inWorkspace.extend({ ids: z.array(z.uuid()) }),
    deadlineMs: 5 * SECOND,
  }),
  'audit.testSink': returning<SinkTest>()({
    callers: ['registry'],
    input: inWorkspace.extend({ id: z.uuid() }),
    deadlineMs: AUDIT_MS,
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

  ...runnerOperations,
} satisfies Record<`${ServiceName}.${string}`, unknown>;

type Operations = typeof operations;
export type OperationName = keyof Operations;
export type UnaryName = {
  [Name in OperationName]: 'output' extends keyof Operations[Name] ? Name : never;
}[OperationName];
export type StreamingName = Exclude<OperationName, UnaryName>;

export type Input<Name extends OperationName> = z.output<Operations[Name]['input']>;
export type Output<Name extends UnaryName> = Operations[Name]['output'];
export type Sent<Name extends StreamingName> = Operations[Name]['sent'];
export type Received<Name extends StreamingName> = Operations[Name]['received'];

/** A sender may give a body as text or in parts. It arrives as bytes. */
export type Outgoing<Message> = Message extends Bytes ? Omit<Message, 'body'> & { body: Body } : Message;

export function serviceOf(name: OperationName): ServiceName {
  return name.slice(0, name.indexOf('.')) as ServiceName;
}
