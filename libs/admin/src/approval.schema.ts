import { z } from 'zod';
import { alwaysForSchema, approvalStatusSchema, verdictSchema } from '#contracts/approvals';
import { pageQuerySchema } from './common.schema.js';

export const approvalQuerySchema = pageQuerySchema.extend({
  status: approvalStatusSchema.optional(),
  id: z.uuid().optional().describe('To follow one approval without fetching its arguments again'),
});
export const approvalDecisionSchema = verdictSchema.extend({
  always: z.boolean().optional().describe('With "approve": also save a rule that allows such calls'),
  alwaysFor: alwaysForSchema.optional(),
});

export type ApprovalQuery = z.infer<typeof approvalQuerySchema>;
export type ApprovalDecision = z.infer<typeof approvalDecisionSchema>;
