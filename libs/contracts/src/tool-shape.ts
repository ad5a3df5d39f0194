import { z } from 'zod';

/** How one tool is shown to models, and which of its arguments they cannot choose. */
export const toolShapeSchema = z.object({
  name: z.string().optional(),
  description: z.string().optional(),
  fixedArguments: z.record(z.string(), z.unknown()).optional(),
});

export type ToolShape = z.infer<typeof toolShapeSchema>;
