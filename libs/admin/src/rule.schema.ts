import { z } from 'zod';
import { matchesSchema } from '#contracts/audit';
import { abilitySchema } from '#contracts/decisions';
import { labelListSchema } from '#contracts/marks';
import { approverSchema, effectSchema } from '#contracts/state';
import { text } from '#contracts/text.schema';
import { approvalTimesSchema } from './approval-times.schema.js';
import { modeSchema, pageQuerySchema, timeSchema } from './common.schema.js';

const connection = text(63).describe('The label of a server or an account');

export const newRuleSchema = z.strictObject({
  name: text(100).min(1).nullish(),
  connection: text(63).describe('The label of a server or an account, or "*" for all, personal ones too'),
  target: text(2048)
    .min(1)
    .describe(
      'The upstream\'s own name of a tool, "prompt:NAME", "resource:URI"; an account\'s scope or "unmapped"; a risk class or "*"',
    ),
  effect: effectSchema,
  agent: text(64).nullish(),
  group: text(64).nullish(),
  person: text(254).nullish(),
  own: z.boolean().optional().describe('For yourself on a shared server. Such a rule can only tighten'),
  when: text(1000).min(1).nullish().describe('A CEL condition on args, caller, call and now'),
  approver: approverSchema
    .optional()
    .describe('With "other", the person whom a call is for cannot approve it'),
  approvers: z
    .strictObject({ group: text(64), count: z.int().min(1).max(10).optional().describe('By default 1') })
    .nullish()
    .describe('Of a review: so many people of this group must approve, none of them the requester'),
  ...approvalTimesSchema.partial().shape,
  message: text(500).min(1).nullish().describe('Shown to the agent that it refuses, and to the approver'),
  expiresAt: timeSchema.nullish().describe('The rule is removed then'),
  mode: modeSchema.optional(),
  fromApproval: z
    .boolean()
    .optional()
    .describe('Of an allow that "always allow" saved: it spares a review, and never lifts a block'),
  force: z
    .boolean()
    .optional()
    .describe('Save it although the server lacks the tool or prompt, as "tool:NAME" does'),
});
export const rulePatchSchema = newRuleSchema
  .omit({
    connection: true,
    target: true,
    agent: true,
    group: true,
    person: true,
    own: true,
    fromApproval: true,
    force: true,
  })
  .partial();
export const ruleQuerySchema = pageQuerySchema.extend({ connection: connection.optional() });

export const warningSchema = z.object({
  warning: z.string().describe('Why the rule does not do what it seems to'),
  suggestedRule: z
    .object(newRuleSchema.shape)
    .nullable()
    .describe('The rule to add beside it, if one would help'),
});

export const ruleViewSchema = z.object({
  id: z.uuid(),
  ...newRuleSchema.omit({ force: true }).shape,
  matchesNothing: z.boolean().describe('Its connection does not list the tool, prompt or scope at present'),
  ...matchesSchema.partial().shape,
  warning: warningSchema.shape.warning.nullable(),
  suggestedRule: warningSchema.shape.suggestedRule,
  createdAt: z.iso.datetime(),
});

export const explainSchema = z.strictObject({
  connection,
  target: text(2048)
    .min(1)
    .describe(
      'The upstream\'s own name of a tool, "prompt:NAME" or "resource:URI"; for an account a scope, or as in "GET /path"',
    ),
  agent: text(64).optional(),
  person: text(254).optional(),
  keyKind: z.literal('webhook').optional().describe('To see the effect of the webhook gate'),
  arguments: z.record(z.string(), z.unknown()).optional(),
  at: timeSchema.optional().describe('When the call is made; by default now'),
  seen: labelListSchema
    .optional()
    .describe("The marks to decide it with; by default the caller's present ones"),
});

export const callableQuerySchema = z.object({
  effects: z
    .enum(['true', 'false'])
    .optional()
    .describe('Of a personal connection: list the blocked ones too, and how each is decided'),
});

export const callableSchema = abilitySchema
  .pick({ kind: true, name: true })
  .extend(
    abilitySchema.pick({ effect: true, mildestEffect: true, decidedBy: true, ruleId: true }).partial().shape,
  );

export type NewRule = z.infer<typeof newRuleSchema>;
export type RulePatch = z.infer<typeof rulePatchSchema>;
export type RuleQuery = z.infer<typeof ruleQuerySchema>;
export type RuleView = z.infer<typeof ruleViewSchema>;
export type RuleWarning = z.infer<typeof warningSchema>;
export type Explain = z.infer<typeof explainSchema>;
export type CallableQuery = z.infer<typeof callableQuerySchema>;
export type Callable = z.infer<typeof callableSchema>;
