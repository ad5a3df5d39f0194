import { z } from 'zod';
import { availabilitySchema, effectSchema, riskSchema } from '#contracts/state';
import { text } from '#contracts/text.schema';
import { rateSchema } from './common.schema.js';

/** What servers and accounts have in common. */
export const connectionSettings = {
  name: text(100).min(1),
  description: text(2000).describe('Shown to the model in the instructions of the endpoint'),
  enabled: z.boolean(),
  availability: availabilitySchema,
  defaultEffect: effectSchema.nullable().describe("For calls that no rule matches; null for the workspace's"),
  rateLimitPerSecond: rateSchema.describe('For all callers together; null for no limit'),
  callTimeoutSeconds: z.int().min(1).max(3600).nullable(),
  maxConcurrentCalls: z.int().min(1).max(100_000).nullable().describe('On each executor'),
  auditArguments: z
    .boolean()
    .nullable()
    .describe("Keep the arguments of every call; null for the workspace's setting. Only admins change it"),
  auditResults: z
    .boolean()
    .nullable()
    .describe("Keep the result of every call; null for the workspace's setting. Only admins change it"),
  assertIdentity: z
    .boolean()
    .describe('Send a signed statement of who calls, as the header Toolgate-Identity. Only admins change it'),
};

export const identityAssertionSchema = z
  .object({ issuer: z.string(), audience: z.string(), jwksUrl: z.string() })
  .nullable()
  .describe('What the upstream must check the statement against. Null without assertIdentity');
export type IdentityAssertion = z.infer<typeof identityAssertionSchema>;

export const hidesSharedSchema = z
  .boolean()
  .describe('A shared connection has since taken its label. For its owner, the label still means this one');

export const connectionStatusSchema = z
  .enum([
    'unchecked',
    'healthy',
    'disabled',
    'not_connected',
    'needs_reconnect',
    'needs_scope',
    'needs_credential',
    'credential_refused',
    'unreachable',
    'failing',
  ])
  .describe('What real calls, sign-ins and discovery show. The reason is in health.error');
export type ConnectionStatus = z.infer<typeof connectionStatusSchema>;

export const signInSchema = z.object({
  person: z.string().nullable().describe('Their address; null for the sign-in that serves everybody'),
});
export type SignIn = z.infer<typeof signInSchema>;

export const editPreviewSchema = z.object({
  endedSignIns: z.array(signInSchema).describe('Calls with these fail until they are connected again'),
  dropsCredential: z.boolean().describe('A stored secret is deleted, and no new one takes its place'),
  lapsedRisks: z.int().describe('How many risk classes stop permitting, since the origin changes'),
  leavesHomes: z
    .boolean()
    .optional()
    .describe('A hosted server becomes another program, which gets homes of its own'),
});
export type EditPreview = z.infer<typeof editPreviewSchema>;

export const riskPatchSchema = z
  .record(text(2048).min(1), riskSchema.nullable())
  .describe('By tool name, "prompt:NAME" or "resource:URI"; for an account, by scope');
export type RiskPatch = z.infer<typeof riskPatchSchema>;
