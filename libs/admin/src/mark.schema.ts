import { z } from 'zod';
import { BUILT_IN_LABELS, labelListSchema } from '#contracts/marks';
import { text } from '#contracts/text.schema';
import { pageQuerySchema } from './common.schema.js';

export const labelPatchSchema = z
  .record(text(2048).min(1), labelListSchema.nullable())
  .describe(
    `By tool name, "prompt:NAME", "resource:URI" or "*" for all; for an account, by scope. Built in: ${BUILT_IN_LABELS.join(', ')}`,
  );

export const labelsViewSchema = z.record(z.string(), z.array(z.string()));

export const markQuerySchema = pageQuerySchema.extend({
  agent: text(64).optional(),
  person: text(254).optional(),
});

export const clearMarksSchema = z.strictObject({
  agent: text(64).nullish().describe('Missing for any; null for calls that come through no agent'),
  person: text(254).nullish().describe('Missing for any, or for a member themselves; null for no person'),
});
export const clearedMarksSchema = z.object({ cleared: z.int().describe('How many callers had marks') });

export type LabelPatch = z.infer<typeof labelPatchSchema>;
export type MarkQuery = z.infer<typeof markQuerySchema>;
export type ClearMarks = z.infer<typeof clearMarksSchema>;
export type ClearedMarks = z.infer<typeof clearedMarksSchema>;
