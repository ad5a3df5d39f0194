import { z } from 'zod';

/** How one tool is shown to models, and which of its arguments they cannot choose. */
export const toolShapeSchema = z.object({
  name: z.string().optional(),
  description: z.string().optional(),
  /** The JSON of an object. It stays text, since PostgreSQL's driver and the state's readers round numbers. */
  fixedArguments: z.string().optional(),
});

export type ToolShape = z.infer<typeof toolShapeSchema>;

/** What has shapes, by the upstream's own names. */
export interface Shaped {
  toolShapes: Record<string, ToolShape> | null;
}

export function toolShapeOf({ toolShapes }: Shaped, tool: string): ToolShape | undefined {
  return toolShapes && Object.hasOwn(toolShapes, tool) ? toolShapes[tool] : undefined;
}

/** The upstream's own name of the tool that a shape shows under this other name. */
export function toolShownAs({ toolShapes }: Shaped, name: string): string | undefined {
  return Object.keys(toolShapes ?? {}).find((tool) => tool !== name && toolShapes![tool]!.name === name);
}
