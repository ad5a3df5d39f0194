import { z } from 'zod';
import { grantViewSchema } from '#contracts/grants';
import { grantKindSchema } from '#contracts/state';

export const connectSchema = z
  .strictObject({
    grant: grantKindSchema.describe('For a server that does not use OAuth yet; shared unless given'),
    for: z.uuid().describe('From a link to connect, which then works for that person alone'),
  })
  .partial()
  .default({});

export const grantQuerySchema = z.strictObject({ for: z.uuid().optional() });

export const connectionViewSchema = grantViewSchema.extend({
  kind: z.enum(['server', 'account']),
  name: z.string(),
  origin: z.string(),
  personal: z.boolean(),
  grant: grantKindSchema.nullable().describe('Null while the server does not use OAuth'),
  takesCredential: z
    .boolean()
    .optional()
    .describe('True if you connect it by entering your own token at its /credential'),
});

export const grantStatusSchema = grantViewSchema
  .pick({ status: true, refusal: true })
  .extend({ label: z.string() });

export const startedSchema = z.object({
  authorizationUrl: z.string().describe('To be opened in a browser within 15 minutes'),
});

export const disconnectedSchema = z.object({
  revokedUpstream: z
    .boolean()
    .describe('Whether the authorization server confirmed it. Toolgate forgets the tokens either way'),
  notice: z.string().optional().describe('Why Toolgate did not ask for that, and what to do'),
});

export type Connect = z.infer<typeof connectSchema>;
export type GrantQuery = z.infer<typeof grantQuerySchema>;
export type ConnectionView = z.infer<typeof connectionViewSchema>;
export type GrantStatus = z.infer<typeof grantStatusSchema>;
export type Started = z.infer<typeof startedSchema>;
export type Disconnected = z.infer<typeof disconnectedSchema>;
