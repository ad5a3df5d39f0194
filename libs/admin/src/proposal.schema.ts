import { z } from 'zod';
import { simulationSchema } from '#contracts/decisions';
import { effectSchema, riskSchema } from '#contracts/state';
import { text } from '#contracts/text.schema';
import { newQuotaSchema } from './quota.schema.js';
import { newRuleSchema, warningSchema } from './rule.schema.js';

export const simulateSchema = z.strictObject({
  addRules: z.array(newRuleSchema).max(200).default([]),
  addQuotas: z.array(newQuotaSchema).max(20).default([]),
  removeRules: z.array(z.uuid()).max(1000).default([]),
  defaultEffect: effectSchema.optional().describe("The workspace's"),
  servers: z
    .record(
      text(63),
      z.strictObject({
        defaultEffect: effectSchema.nullish(),
        risks: z.record(text(2048), riskSchema).optional(),
      }),
    )
    .default({}),
  limit: z.int().min(1).max(10_000).default(1000).describe('How many of the latest calls to replay'),
});

const version = z.string().max(100).describe('Changes with any rule, default or risk class that you manage');

export const simulationViewSchema = simulationSchema.extend({
  version,
  warnings: z.array(warningSchema.extend({ index: z.int().describe('Of the rule in addRules') })),
});

export const applyPolicySchema = simulateSchema.extend({
  version: version
    .optional()
    .describe("The simulation's. If the policy has changed since, nothing is applied"),
  limit: z.int().optional().describe("Ignored, so that a simulation's body can be sent as it is"),
});
export const appliedPolicySchema = z.object({ version });

export type Simulate = z.infer<typeof simulateSchema>;
export type WrittenProposal = Omit<Simulate, 'limit'>;
export type SimulationView = z.infer<typeof simulationViewSchema>;
export type ApplyPolicy = z.infer<typeof applyPolicySchema>;
export type AppliedPolicy = z.infer<typeof appliedPolicySchema>;
