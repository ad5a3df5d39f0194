import { z } from 'zod';
import { clientCertificateSchema } from '#auth/client-certificate';
import { clientIdSchema, oauthScopeSchema, secretText } from '#auth/fields.schema';
import { ownGrantSchema } from '#auth/own-grant';
import { healthSchema } from '#contracts/catalogue';
import { labelSchema } from '#contracts/names';
import { MAX_LISTED_OPERATIONS, operationPickSchema } from '#contracts/providers/operation';
import { grantKindSchema, riskSchema } from '#contracts/state';
import { text } from '#contracts/text.schema';
import { certificateViewSchema } from './client-key.schema.js';
import { pageQuerySchema } from './common.schema.js';
import {
  connectionSettings,
  connectionStatusSchema,
  hidesSharedSchema,
  identityAssertionSchema,
} from './connection.schema.js';
import { labelsViewSchema } from './mark.schema.js';
import { stopReasonSchema } from './personal-connection.schema.js';
import { shapedToolsSchema } from './shape.schema.js';

const secret = secretText.optional().describe('Missing or blank keeps the stored one');
const grant = grantKindSchema.optional().describe('As it was, or shared, unless given');

export const accountOAuthSchema = z.strictObject({
  type: z.literal('oauth'),
  grant,
  clientId: clientIdSchema.describe('Of the app that you have registered with the provider'),
  clientSecret: secret,
  scope: oauthScopeSchema
    .nullish()
    .describe("Asked for in place of the provider file's. Missing keeps the stored one; null removes it"),
});
const apiKeyAuthSchema = z.strictObject({ type: z.literal('api_key'), key: secret, grant: ownGrantSchema });
export const composioAuthSchema = z.strictObject({
  type: z.literal('composio'),
  grant,
  authConfigId: clientIdSchema,
  apiKey: secret,
});
const noAuthSchema = z.strictObject({ type: z.literal('none') });
const authSchema = z.discriminatedUnion('type', [
  accountOAuthSchema,
  apiKeyAuthSchema,
  composioAuthSchema,
  noAuthSchema,
]);

const listedOperations = operationPickSchema
  .nullable()
  .describe(
    `Up to ${MAX_LISTED_OPERATIONS} operations to list as tools. Null lists all of the workspace's own provider if it has no more, and otherwise none`,
  );

export const accountPatchSchema = z
  .strictObject({
    ...connectionSettings,
    auth: authSchema,
    clientCertificate: clientCertificateSchema,
    listedOperations,
  })
  .partial();
export const newAccountSchema = accountPatchSchema.extend({
  provider: text(63).toLowerCase(),
  auth: authSchema,
  label: labelSchema.optional(),
  tenant: text(300)
    .optional()
    .describe(
      "Your own host, for a provider that has one for each customer. At Microsoft, your tenant's id or domain",
    ),
  personal: z.boolean().optional().describe('For you alone'),
});

export const accountViewSchema = z.object({
  id: z.uuid(),
  label: z.string(),
  provider: z.string(),
  tenant: z.string().nullable(),
  personal: z.boolean(),
  hidesShared: hidesSharedSchema,
  stopReason: stopReasonSchema,
  ...connectionSettings,
  listedOperations,
  auth: z.object({
    type: z.enum(['oauth', 'api_key', 'composio', 'none']),
    grant: grantKindSchema.optional(),
    clientId: z.string().optional(),
    scope: z.string().optional(),
    authConfigId: z.string().optional(),
  }),
  identityAssertion: identityAssertionSchema,
  clientCertificate: certificateViewSchema,
  shapedTools: shapedToolsSchema,
  risks: z.record(z.string(), riskSchema).describe("The classes set in place of the provider's"),
  labels: labelsViewSchema.describe("Set in place of the provider's, or on a personal account beside them"),
  proxyUrls: z.array(z.string()).describe("The base URL for each of the provider's hosts"),
  createdAt: z.iso.datetime(),
  status: connectionStatusSchema,
  health: healthSchema.pick({ status: true, error: true, pendingChanges: true }),
});

export const scopeViewSchema = z.object({
  name: z.string(),
  description: z.string().optional(),
  risk: riskSchema,
  providerRisk: riskSchema.describe('What it is unless a manager has set another'),
  labels: z.array(z.string()).describe('All that it has'),
  providerLabels: z.array(z.string()),
  endpointCount: z.int(),
});

export const operationQuerySchema = pageQuerySchema.extend({
  search: text(200).optional().describe('Words that its id, endpoint, summary or tags must all have'),
  tag: text(200).optional(),
  listed: z.enum(['true', 'false']).optional(),
});

const operationViewSchema = z.object({
  id: z.string(),
  tool: z.string().describe('Its name on /mcp'),
  endpoint: z.string(),
  summary: z.string().optional(),
  tags: z.array(z.string()),
  scope: z.string(),
  risk: riskSchema,
  providerRisk: riskSchema.describe('What it is unless a manager has set another'),
  listed: z.boolean().describe('One that is not listed is found by search, and can be called all the same'),
  held: z.boolean().describe('A change to it waits to be accepted'),
});

export const operationPageSchema = z.object({
  items: z.array(operationViewSchema),
  nextCursor: z.string().nullable(),
  matchCount: z.int().describe('On all pages'),
  operationCount: z.int().describe('This and what follows are of the whole account'),
  listedCount: z.int(),
  tags: z.array(z.object({ name: z.string(), operationCount: z.int() })),
});

export type OperationQuery = z.infer<typeof operationQuerySchema>;
export type OperationView = z.infer<typeof operationViewSchema>;
export type OperationPage = z.infer<typeof operationPageSchema>;
export type AccountAuth = z.infer<typeof authSchema>;
export type AccountPatch = z.infer<typeof accountPatchSchema>;
export type NewAccount = z.infer<typeof newAccountSchema>;
export type AccountView = z.infer<typeof accountViewSchema>;
export type ScopeView = z.infer<typeof scopeViewSchema>;
