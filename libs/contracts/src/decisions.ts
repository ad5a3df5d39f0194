import { z } from 'zod';
import { decidedBySchema, incompleteSchema, observationSchema } from './audit.js';
import { findingSchema } from './inspections.js';
import { quotaRoomSchema } from './quotas.js';
import { effectSchema, quotaSchema, riskSchema, ruleSchema } from './state.js';

export const explanationSchema = z.object({
  effect: effectSchema,
  decidedBy: decidedBySchema,
  ruleId: z.uuid().optional(),
  ruleName: z.string().optional(),
  message: z.string().optional().describe("The rule's"),
  needsOtherApprover: z.boolean(),
  approvers: z
    .array(z.object({ group: z.string(), count: z.int() }))
    .optional()
    .describe('So many people of each group must approve'),
  observed: z.array(observationSchema).optional().describe('What the rules that only observe would do'),
  findings: z.array(findingSchema).optional().describe('In the given arguments. No outside service is asked'),
  quotas: z
    .array(quotaRoomSchema)
    .optional()
    .describe('Those that the call falls under. One without room refuses it, whatever the effect'),
  risk: riskSchema,
  labels: z.array(z.string()).optional().describe('Those of the tool or the scopes, if it has any'),
  seen: z.array(z.string()).optional().describe('The marks that it was decided with, if a rule read them'),
  scope: z.string().optional().describe('For an account: the scope that decided'),
  operation: z.string().optional().describe('And its operation, if it has one'),
  isListed: z.boolean(),
  dependsOnArguments: z
    .boolean()
    .describe('No arguments were given and they matter; `effect` is the strictest possible'),
});

export const abilitySchema = z.object({
  connection: z.string(),
  kind: z
    .enum(['tool', 'scope', 'operation'])
    .describe('An operation is listed if a rule, a class or a held change sets it apart from its scope'),
  name: z.string(),
  risk: riskSchema,
  effect: effectSchema.describe('The strictest that a call can get'),
  mildestEffect: effectSchema.describe('Differs if it depends on the arguments'),
  decidedBy: decidedBySchema,
  ruleId: z.uuid().optional(),
});
export type Ability = z.infer<typeof abilitySchema>;

const simulatedCall = z.object({
  id: z.uuid(),
  time: z.iso.datetime(),
  connection: z.string().optional(),
  tool: z.string().optional(),
  agent: z.string().optional(),
  person: z.string().optional(),
  before: effectSchema.optional().describe("Under today's policy. Missing if that cannot be told"),
});

export const simulationSchema = z.object({
  examined: z.int(),
  changed: z.array(
    simulatedCall.extend({
      after: effectSchema,
      quota: z.int().optional().describe('The index of the added quota that would refuse it'),
    }),
  ),
  unjudged: z.array(simulatedCall.extend({ reason: z.string() })),
  incomplete: incompleteSchema,
});

export const deliverySchema = z.object({
  eventId: z.string(),
  event: z.string(),
  status: z.enum(['pending', 'delivered', 'failed']),
  attempts: z.int(),
  lastError: z.string().nullable(),
  lastAttemptAt: z.iso.datetime().nullable().describe('When the latest attempt ended'),
  nextAttemptAt: z.iso.datetime().nullable().describe('Null unless it is pending'),
  createdAt: z.iso.datetime(),
});

export type Explanation = z.infer<typeof explanationSchema>;
export type Simulation = z.infer<typeof simulationSchema>;
/** What a recorded call would have taken of some proposed quotas. An amount that cannot be read is null. */
export interface SimulatedCharge {
  call: z.infer<typeof simulatedCall>;
  demands: { quota: number; pool: string; amount: number | null }[];
}
export type Delivery = z.infer<typeof deliverySchema>;
/** How the latest attempt to reach a webhook ended. */
export type LatestAttempt = Pick<Delivery, 'lastError' | 'lastAttemptAt'> & { webhookId: string };

export const proposalSchema = z.object({
  addRules: z.array(ruleSchema),
  addQuotas: z.array(quotaSchema),
  removeRuleIds: z.array(z.string()),
  defaultEffect: effectSchema.optional(),
  /** By connection id. */
  connections: z.record(
    z.string(),
    z.object({
      defaultEffect: effectSchema.nullable().optional(),
      riskClasses: z.record(z.string(), riskSchema).optional(),
    }),
  ),
});
export type Proposal = z.infer<typeof proposalSchema>;
