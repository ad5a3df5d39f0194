import { z } from 'zod';
import { matchesSchema } from '#contracts/audit';
import { quotaPerSchema } from '#contracts/state';
import { text } from '#contracts/text.schema';
import { newRuleSchema } from './rule.schema.js';

const rule = newRuleSchema.shape;
const MAX_WINDOW_SECONDS = 366 * 86_400;

export const newQuotaSchema = z.strictObject({
  name: rule.name,
  connection: rule.connection,
  target: rule.target,
  limit: z.number().positive().max(1e15).describe('The most calls, or the most of the sum, in any window'),
  window: z.int().min(1).max(MAX_WINDOW_SECONDS).describe('In seconds. It slides'),
  sum: text(1000)
    .min(1)
    .nullish()
    .describe('A CEL expression such as args.amount. Without it, calls are counted'),
  agent: rule.agent,
  group: rule.group,
  person: rule.person,
  per: quotaPerSchema
    .nullish()
    .describe('Gives each agent or person a pool of their own. Without it, all whom it covers share one'),
  message: rule.message.describe('Shown to the agent that it refuses'),
  mode: rule.mode,
  force: rule.force,
});
export const quotaPatchSchema = newQuotaSchema
  .pick({ name: true, limit: true, window: true, sum: true, message: true, mode: true })
  .partial();

export const quotaViewSchema = z.object({
  id: z.uuid(),
  ...newQuotaSchema.omit({ force: true }).shape,
  used: z
    .number()
    .optional()
    .describe('In the present window; with per, of the fullest pool. Missing while no executor answers'),
  pools: z
    .array(z.object({ agent: z.string().nullable(), person: z.string().nullable(), used: z.number() }))
    .optional()
    .describe('With per: the 20 fullest pools. One with neither name is of somebody who has been removed'),
  matchesNothing: z.boolean().describe('Its connection does not list the tool, prompt or scope at present'),
  observedCalls: matchesSchema.shape.observedCalls
    .optional()
    .describe('How many calls it would have refused while it only observed'),
  createdAt: z.iso.datetime(),
});

export type NewQuota = z.infer<typeof newQuotaSchema>;
export type QuotaPatch = z.infer<typeof quotaPatchSchema>;
export type QuotaView = z.infer<typeof quotaViewSchema>;
