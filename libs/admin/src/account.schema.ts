import { z } from 'zod';
import { clientIdSchema, oauthScopeSchema, secretText } from '#auth/fields.schema';
import { healthSchema } from '#contracts/catalogue';
import { labelSchema } from '#contracts/names';
import { grantKindSchema, riskSchema } from '#contracts/state';
import { text } from '#contracts/text.schema';
import { connectionSettings, connectionStatusSchema, hidesSharedSchema } from './connection.schema.js';
import { labelsViewSchema } from './mark.schema.js';
import { stopReasonSchema } from './personal-connection.schema.js';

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
const apiKeyAuthSchema = z.strictObject({ type: z.literal('api_key'), key: secret });
export const composioAuthSchema = z.strictObject({
  type: z.literal('composio'),
  grant,
  authConfigId: clientIdSchema,
  apiKey: secret,
});
const authSchema = z.discriminatedUnion('type', [accountOAuthSchema, apiKeyAuthSchema, composioAuthSchema]);

export const accountPatchSchema = z.strictObject({ ...connectionSettings, auth: authSchema }).partial();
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
  auth: z.object({
    type: z.enum(['oauth', 'api_key', 'composio']),
    grant: grantKindSchema.optional(),
    clientId: z.string().optional(),
    scope: z.string().optional(),
    authConfigId: z.string().optional(),
  }),
  risks: z.record(z.string(), riskSchema).describe("The classes set in place of the provider's"),
  labels: labelsViewSchema.describe("Set in place of the provider's, or on a personal account beside them"),
  proxyUrls: z.array(z.string()).describe("The base URL for each of the provider's hosts"),
  createdAt: z.iso.datetime(),
  status: connectionStatusSchema,
  health: healthSchema.pick({ status: true, error: true }),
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

export type AccountAuth = z.infer<typeof authSchema>;
export type AccountPatch = z.infer<typeof accountPatchSchema>;
export type NewAccount = z.infer<typeof newAccountSchema>;
export type AccountView = z.infer<typeof accountViewSchema>;
export type ScopeView = z.infer<typeof scopeViewSchema>;
