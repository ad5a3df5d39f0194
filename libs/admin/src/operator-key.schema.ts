import { z } from 'zod';
import { text } from '#contracts/text.schema';
import { newAgentKeySchema } from './key.schema.js';

export const newOperatorKeySchema = z.strictObject({
  name: text(60).trim().min(1).describe('Who or what has it. The audit log names it'),
  expiresAt: newAgentKeySchema.shape.expiresAt,
});
export const operatorKeyViewSchema = z.object({
  id: z.uuid(),
  name: z.string(),
  prefix: z.string(),
  dependents: z
    .object({ keys: z.int(), invitations: z.int(), webhooks: z.int(), outsideServices: z.int() })
    .describe('How much was made with it, at any depth, and so ends when it is revoked or expires'),
  lastUsedAt: z.iso.datetime().nullable().describe('Up to a few seconds behind. Null if no use is recorded'),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime().nullable(),
  revokedAt: z.iso.datetime().nullable(),
});
export const issuedOperatorKeySchema = operatorKeyViewSchema.extend({
  key: z.string().describe('Shown this once'),
});

export type NewOperatorKey = z.infer<typeof newOperatorKeySchema>;
export type OperatorKeyView = z.infer<typeof operatorKeyViewSchema>;
export type IssuedOperatorKey = z.infer<typeof issuedOperatorKeySchema>;
