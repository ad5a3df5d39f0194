import { z } from 'zod';
import { BUILT_IN_LABEL } from '#contracts/names';
import { text } from '#contracts/text.schema';

const fixedArguments = z
  .record(z.string().min(1), z.unknown())
  .describe(
    "They leave the schema, and go with every call. They are no secrets. In an operation's body, objects merge",
  );

export const shapeInputSchema = z.strictObject({
  name: text(64)
    .regex(/^[A-Za-z0-9_-]+$/, { error: 'use letters, digits, hyphens and underscores' })
    .refine((name) => !name.startsWith(`${BUILT_IN_LABEL}__`), {
      error: 'this is reserved for built-in tools',
    })
    .nullish()
    .describe("What models call it, without the label. Rules and the audit log keep the upstream's own name"),
  description: text(8000).min(1).nullish().describe("In place of the upstream's"),
  fixedArguments: fixedArguments.nullish(),
});

export const shapeQuerySchema = z.strictObject({
  force: z
    .enum(['true', 'false'])
    .optional()
    .describe('Also for a tool or an argument that the upstream does not list'),
});

export const shapeViewSchema = z.object({
  tool: z.string().describe("The upstream's own name, or the id of the operation"),
  exposedName: z.string(),
  name: z.string().nullable(),
  description: z.string().nullable(),
  fixedArguments,
  warnings: z.array(z.string()).describe('Why it may not do what it seems to, as when the tool has gone'),
});

export const shapedToolsSchema = z.array(z.string()).describe('The own names of the tools that have a shape');

export type ShapeInput = z.infer<typeof shapeInputSchema>;
export type ShapeQuery = z.infer<typeof shapeQuerySchema>;
export type ShapeView = z.infer<typeof shapeViewSchema>;
