import { z } from 'zod';
import { text } from '#contracts/text.schema';

/** Of an agent, a person or a workspace. */
export const pauseFieldsSchema = z.object({
  paused: z.boolean().describe('Its calls are refused, and those that run are cancelled. Nothing is deleted'),
  pauseReason: text(500).nullable().describe('Told to its callers. It ends with the pause'),
});
export type PauseFields = z.infer<typeof pauseFieldsSchema>;
