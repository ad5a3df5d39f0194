import { z } from 'zod';
import { authSchema } from '#auth/auth-modes';
import { clientCertificateSchema } from '#auth/client-certificate';
import { checkHeaderNames } from '#auth/headers';
import { healthSchema } from '#contracts/catalogue';
import { HEADER_NAME, labelSchema } from '#contracts/names';
import {
  acceptChangesSchema,
  authTypeSchema,
  oauthSettingsSchema,
  riskSchema,
  sessionModeSchema,
} from '#contracts/state';
import { text, webUrlSchema } from '#contracts/text.schema';
import { certificateViewSchema, clientKeyViewSchema } from './client-key.schema.js';
import {
  connectionSettings,
  connectionStatusSchema,
  hidesSharedSchema,
  identityAssertionSchema,
} from './connection.schema.js';
import { programFields, programViewSchema } from './hosted.schema.js';
import { labelsViewSchema } from './mark.schema.js';
import { stopReasonSchema } from './personal-connection.schema.js';
import { shapedToolsSchema } from './shape.schema.js';

const CREDENTIAL_HEADER = /(^|[-_])(authorization|cookie|api[-_]?key|token|secret|password)$/i;

export const plainHeadersSchema = z
  .record(
    z.string(),
    z
      .string()
      .trim()
      .max(4096)
      .regex(/^[\x20-\x7e]*$/, { error: 'must be printable ASCII on one line' }),
  )
  .superRefine((headers, context) => {
    checkHeaderNames(headers, context);
    const name = Object.keys(headers).find((each) => HEADER_NAME.test(each) && CREDENTIAL_HEADER.test(each));
    if (name) context.addIssue(`"${name}" is a credential, and these headers are readable; give it in auth`);
  })
  .describe('Settings that go with every request. They are readable, so a secret belongs in auth');

const settings = {
  ...connectionSettings,
  allowedTools: z
    .array(text(512).min(1))
    .max(10_000)
    .nullable()
    .describe("The upstream's own names; null for all"),
  acceptChanges: acceptChangesSchema.describe('Whether new and changed tools wait for a manager'),
  sessionMode: sessionModeSchema,
};

export const serverPatchSchema = z
  .strictObject({
    ...settings,
    url: webUrlSchema,
    auth: authSchema,
    clientCertificate: clientCertificateSchema,
    headers: plainHeadersSchema.nullable(),
    ...programFields,
  })
  .partial();
/** It has either a `url` or a `command`. */
export const newServerSchema = serverPatchSchema.extend({
  label: labelSchema.optional(),
  personal: z.boolean().optional().describe('For you alone'),
});

const authViewSchema = z.object({
  type: authTypeSchema,
  headerNames: z.array(z.string()).optional(),
  ...oauthSettingsSchema.omit({ publicKey: true, broker: true }).partial().shape,
  hasClientSecret: z.boolean().optional(),
});

export const serverViewSchema = z.object({
  id: z.uuid(),
  label: z.string(),
  personal: z.boolean(),
  hidesShared: hidesSharedSchema,
  stopReason: stopReasonSchema,
  ...settings,
  url: z
    .string()
    .nullable()
    .describe('With the query and anything like a token masked. Null if it is hosted'),
  ...programViewSchema.shape,
  headers: z.record(z.string(), z.string()),
  auth: authViewSchema,
  clientKey: clientKeyViewSchema,
  clientCertificate: certificateViewSchema,
  droppedAuth: authViewSchema
    .nullable()
    .describe('What it had before a single sign-on dropped its credential, until it is given one again'),
  risks: z.record(z.string(), riskSchema).describe('The classes that a manager has set'),
  formerRisks: z
    .record(z.string(), riskSchema)
    .describe('Set before the server moved to another origin. They restrict calls, and permit none'),
  labels: labelsViewSchema.describe('A tool has its own, and those of "*"'),
  unconfirmedLabels: z
    .array(z.string())
    .describe('The keys of labels from before the server moved to another origin. They permit no call'),
  identityAssertion: identityAssertionSchema,
  shapedTools: shapedToolsSchema,
  createdAt: z.iso.datetime(),
  status: connectionStatusSchema,
  health: healthSchema,
});

export const acceptChangesRequestSchema = z.strictObject({
  ids: z.array(z.string().max(64)).min(1).max(10_000),
});

const definition = z.record(z.string(), z.unknown());
const definitions = z.array(definition);
const notes = z.array(z.object({ kind: z.string(), name: z.string().nullable(), reason: z.string() }));
const named = z.looseObject({ name: z.string(), exposedName: z.string() });

export const changeViewSchema = z.object({
  id: z.string(),
  name: z.string(),
  change: z.enum(['added', 'changed']),
  reason: z
    .string()
    .nullable()
    .describe('Set if it has hidden text, which is held even where other changes are not'),
  accepted: definition.nullable(),
  proposed: definition,
  diff: z.array(
    z.object({ path: z.string(), before: z.unknown().optional(), after: z.unknown().optional() }),
  ),
});

export const catalogueViewSchema = z.object({
  protocolVersion: z.string(),
  transport: z.enum(['streamable-http', 'sse', 'stdio']),
  serverInfo: z.record(z.string(), z.unknown()),
  tools: z.array(
    named.extend({
      risk: riskSchema.nullable().describe('Until set, it counts as destructive'),
      suggestedRisk: riskSchema,
      shaped: definition
        .optional()
        .describe('The definition that clients are shown, if the tool has a shape'),
    }),
  ),
  othersTools: z
    .array(z.string())
    .describe('The tools that only other people have been shown. Their definitions are left out'),
  changes: z.array(changeViewSchema),
  prompts: z.array(named),
  resources: definitions,
  resourceTemplates: definitions,
  withheld: notes,
  adjusted: notes.describe('Served, but changed so that every common client takes them'),
});

export type AcceptChanges = z.infer<typeof acceptChangesRequestSchema>;
export type ChangeView = z.infer<typeof changeViewSchema>;
export type ServerPatch = z.infer<typeof serverPatchSchema>;
export type NewServer = z.infer<typeof newServerSchema>;
export type ServerView = z.infer<typeof serverViewSchema>;
export type CatalogueView = z.infer<typeof catalogueViewSchema>;
