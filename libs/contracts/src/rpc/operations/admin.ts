import { z } from 'zod';
import {
  type AlwaysFor,
  type Approval,
  type ApprovalDetail,
  approvalFilterSchema,
  verdictSchema,
  type Viewer,
  viewerSchema,
} from '../../approvals.js';
import { auditItemSchema } from '../../audit.js';
import type { CallHealth } from '../../call-health.js';
import { catalogueRefSchema, connectionRefSchema } from '../../catalogue.js';
import {
  type Ability,
  type Delivery,
  type Explanation,
  type LatestAttempt,
  proposalSchema,
  type SimulatedCharge,
  type Simulation,
} from '../../decisions.js';
import { callbackSchema, type GrantRef, type GrantView } from '../../grants.js';
import type { MarkedCaller } from '../../marks.js';
import type { Page } from '../../page.js';
import type { QuotaUse } from '../../quotas.js';
import { type SlackHealth, type SlackInstallation, slackUserSchema } from '../../slack.js';
import type { Rule } from '../../state.js';
import { returning } from '../operation.js';
import { inWorkspace, SECOND } from './common.js';

/** It allows for several requests to an authorization server, and for the wait on another replica's lock. */
const OAUTH_MS = 120 * SECOND;
const asViewer = inWorkspace.extend({ viewer: viewerSchema });
/** An id that is missing stands for any, and null for none. */
const markedCallers = asViewer.extend({ agentId: z.uuid().nullish(), memberId: z.uuid().nullish() });

/** What the admin API asks of executors. */
export const adminOperations = {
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

  /** The public key with which a connection's OAuth client signs, if it has one. */
  'executor.clientKeys': returning<{ keys: object[] }>()({
    callers: ['mcp-edge'],
    input: connectionRefSchema.pick({ connectionId: true }),
    deadlineMs: 5 * SECOND,
  }),
  /** The members who have a grant of the connection, or SHARED. */
  'executor.listGrantOwners': returning<{ owners: string[] }>()({
    callers: ['registry'],
    input: connectionRefSchema,
    deadlineMs: 30 * SECOND,
  }),
  /** A person has entered or removed their own credential, or with `refusal` its first use has been refused. */
  'executor.noteOwnCredential': returning<void>()({
    callers: ['registry'],
    input: catalogueRefSchema.extend({ refusal: z.string().optional() }),
    deadlineMs: 5 * SECOND,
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
  /** Resolves when Vault holds a token for this subject token, other than the `stale` one. */
  'executor.exchangeToken': returning<void>()({
    callers: ['executor', 'discovery'],
    input: catalogueRefSchema.extend({
      version: z.string(),
      userToken: z.string().optional(),
      stale: z.string().optional(),
    }),
    deadlineMs: OAUTH_MS,
  }),
  'executor.wantScope': returning<void>()({
    callers: ['executor', 'discovery'],
    input: catalogueRefSchema.extend({ scope: z.string() }),
    deadlineMs: OAUTH_MS,
  }),
};
