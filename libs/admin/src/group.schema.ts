import { z } from 'zod';
import { assignmentsSchema } from './assignment.schema.js';
import { nameSchema } from './common.schema.js';

export const groupPatchSchema = z.strictObject(assignmentsSchema.shape).partial();
export const newGroupSchema = groupPatchSchema.extend({ name: nameSchema });
export const groupViewSchema = z.object({
  id: z.uuid(),
  name: z.string(),
  ...assignmentsSchema.shape,
  createdAt: z.iso.datetime(),
});

export const groupUsesSchema = z.object({
  mappings: z
    .array(z.string())
    .describe(
      "The identity provider's groups that single sign-on maps to it. With any, it cannot be removed",
    ),
  people: z.array(z.string()),
  invitations: z.array(z.string()),
  agents: z.array(z.string()).describe('The base agents that are open to it'),
  keys: z.array(z.string()).describe('The platform keys that may act for its people'),
  allowsPersonalConnections: z
    .boolean()
    .describe('Its people may have personal connections, which may stop without it'),
  rules: z.int().describe('How many rules are for it, and would be removed with it'),
  quotas: z.int().describe('How many quotas are for it, and would be removed with it'),
  conditions: z.int().describe('How many other rules have a condition that names it'),
});

export type GroupUses = z.infer<typeof groupUsesSchema>;
export type GroupPatch = z.infer<typeof groupPatchSchema>;
export type NewGroup = z.infer<typeof newGroupSchema>;
export type GroupView = z.infer<typeof groupViewSchema>;
