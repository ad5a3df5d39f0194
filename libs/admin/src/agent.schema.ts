import { z } from 'zod';
import { agentKindSchema, toolModeSchema } from '#contracts/state';
import { text } from '#contracts/text.schema';
import { approvalTimesSchema } from './approval-times.schema.js';
import { assignmentsSchema } from './assignment.schema.js';
import { emailSchema, nameSchema, rateSchema } from './common.schema.js';
import { pauseFieldsSchema } from './pause.schema.js';

const settings = {
  ...pauseFieldsSchema.shape,
  ...assignmentsSchema.shape,
  everyone: z.boolean().describe('Of a base agent: every member may act through it with a personal key'),
  groups: z.array(text(64)).max(1000).describe('Of a base agent: the groups whose members may'),
  people: z
    .array(emailSchema)
    .max(10_000)
    .describe('Of a base agent: the people who may. Managers always may'),
  toolMode: toolModeSchema.describe('With "search", /mcp lists only a search tool and a call tool'),
  rateLimitPerSecond: rateSchema.describe('For each key; null for the default'),
  ...approvalTimesSchema.shape,
};

export const agentPatchSchema = z
  .strictObject({ ...settings, kind: agentKindSchema.exclude(['portable']) })
  .partial();
export const newAgentSchema = agentPatchSchema.extend({
  name: nameSchema,
  kind: agentKindSchema.default('bound'),
});
export const agentViewSchema = z.object({
  id: z.uuid(),
  name: z.string(),
  kind: agentKindSchema,
  ...settings,
  owner: z.string().nullable().describe('Of a portable agent: the person who alone can change it'),
  createdAt: z.iso.datetime(),
});

export const abilityQuerySchema = z.strictObject({
  person: text(254).optional().describe('Whom a base agent acts for; you, unless given'),
});

export type AgentPatch = z.infer<typeof agentPatchSchema>;
export type NewAgent = z.infer<typeof newAgentSchema>;
export type AgentView = z.infer<typeof agentViewSchema>;
