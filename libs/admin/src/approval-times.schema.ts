import { z } from 'zod';

const WEEK_SECONDS = 7 * 86_400;

/** Of a rule or an agent. Null leaves each to the agent, and then to the instance's setting. */
export const approvalTimesSchema = z.object({
  holdSeconds: z.int().min(0).max(3600).nullable().describe('How long a caller is held for a decision'),
  approvalExpirySeconds: z.int().min(1).max(WEEK_SECONDS).nullable().describe('How long an approval lasts'),
});
