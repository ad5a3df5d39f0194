import { z } from 'zod';
import { text } from '#contracts/text.schema';
import { untilSchema } from './common.schema.js';

const labels = z.array(text(63)).max(10_000);

/** The shared connections that an agent or a group has. */
export const assignmentsSchema = z.object({
  servers: labels.describe('Labels of shared servers'),
  accounts: labels.describe('Labels of shared accounts'),
  until: untilSchema.describe('By label: when each of those is taken away again. The others last'),
});
export type Assignments = z.infer<typeof assignmentsSchema>;
