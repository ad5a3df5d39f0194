import { z } from 'zod';
import { shapeInputSchema } from '#admin/shape.schema';
import { fields, flag, given, optional, or, section, text } from './field.schema.js';
import { callArguments } from './test.schema.js';

const { name, description } = shapeInputSchema.shape;

const entrySchema = fields({
  name: optional(text(given(name))),
  description: optional(text(given(description))),
  // A blank is refused, because arguments whose last one was commented out would all be free.
  fixedArguments: callArguments.optional(),
  force: or(flag, false),
});

/** By the upstream's own name of the tool, or the id of the operation. */
export const shapesSchema = section(z.string().min(1), entrySchema);

export type Shape = Partial<Omit<z.output<typeof entrySchema>, 'force'>>;
