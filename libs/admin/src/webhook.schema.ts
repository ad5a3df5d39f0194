import { z } from 'zod';
import { eventNames } from '#contracts/events';
import { webhookFormatSchema } from '#contracts/state';
import { text, webUrlSchema } from '#contracts/text.schema';

const name = text(100)
  .min(1)
  .regex(/^\P{Cc}*$/u, { error: 'must be text on one line' });
const events = z.array(z.enum(eventNames)).min(1).max(100);

export const newWebhookSchema = z.strictObject({
  name: name.optional().describe("Unique in the workspace. The URL's host unless given"),
  url: webUrlSchema,
  events: events.default(['approval-requested', 'approval-decided', 'tool-catalog-changed']),
  format: webhookFormatSchema.default('standard'),
});
export const webhookPatchSchema = z.strictObject({ name, events, format: webhookFormatSchema }).partial();

const webhookHealthSchema = z.object({
  status: z
    .enum(['untried', 'healthy', 'failing', 'unknown'])
    .describe('Follows the latest attempt, of an event or a test. It is unknown while no executor answers'),
  lastError: z.string().nullable().describe('Why it is failing'),
  lastAttemptAt: z.iso.datetime().nullable(),
});
export const webhookViewSchema = z.object({
  id: z.uuid(),
  name: z.string(),
  url: z.string(),
  events: z.array(z.string()),
  format: webhookFormatSchema,
  ...webhookHealthSchema.shape,
  madeBy: z.string().nullable().describe('Who made it. Null if the maker is unknown'),
  madeWith: z.uuid().nullable().describe('The management key that made it, and with which it ends'),
  owner: z.string().nullable().describe('The admin with whom it ends: who made it, or who was handed it'),
  createdAt: z.iso.datetime(),
});
export const createdWebhookSchema = webhookViewSchema.extend({
  secret: z.string().describe('The signing secret, shown this once'),
});

export type NewWebhook = z.infer<typeof newWebhookSchema>;
export type WebhookPatch = z.infer<typeof webhookPatchSchema>;
export type WebhookHealth = z.infer<typeof webhookHealthSchema>;
export type WebhookView = z.infer<typeof webhookViewSchema>;
export type CreatedWebhook = z.infer<typeof createdWebhookSchema>;
