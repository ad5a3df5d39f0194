import { z } from 'zod';
import { MAX_APPROVAL_EXPIRY_SECONDS } from '#contracts/approval-limits';

/** Of a rule or an agent. Null leaves each to the agent, and then to the instance's setting. */
export const approvalTimesSchema = z.object({
  holdSeconds: z.int().min(0).max(3600).nullable().describe('How long a caller is held for a decision'),
  approvalExpirySeconds: z
    .int()
    .min(1)
    .max(MAX_APPROVAL_EXPIRY_SECONDS)
    .nullable()
    .describe('How long an approval lasts'),
});
