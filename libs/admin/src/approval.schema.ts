import { z } from 'zod';
import { alwaysForSchema, approvalFilterSchema, verdictSchema } from '#contracts/approvals';
import { pageQuerySchema } from './common.schema.js';

const MONTH_SECONDS = 30 * 86_400;

export const approvalQuerySchema = pageQuerySchema.extend({
  ...approvalFilterSchema.shape,
  // A query's values are text.
  waitingForMe: z
    .preprocess(
      (given) => (given === 'true' ? true : given === 'false' ? false : given),
      approvalFilterSchema.shape.waitingForMe,
    )
    .optional(),
});
export const approvalDecisionSchema = verdictSchema.extend({
  always: z.boolean().optional().describe('With "approve": also save a rule that allows such calls'),
  alwaysFor: alwaysForSchema.optional(),
  forSeconds: z
    .int()
    .min(1)
    .max(MONTH_SECONDS)
    .optional()
    .describe('With "approve": also allow this tool for this caller for so long'),
});

export const denialsSchema = z.strictObject({
  ids: z.array(z.uuid()).min(1).max(1000),
  reason: verdictSchema.shape.reason,
});
export const deniedSchema = z.object({
  denied: z.array(z.uuid()),
  skipped: z
    .array(z.object({ id: z.uuid(), code: z.string(), detail: z.string() }))
    .describe('Those that are no longer pending, or not yours to deny'),
});

export type ApprovalQuery = z.infer<typeof approvalQuerySchema>;
export type ApprovalDecision = z.infer<typeof approvalDecisionSchema>;
export type Denials = z.infer<typeof denialsSchema>;
export type Denied = z.infer<typeof deniedSchema>;
