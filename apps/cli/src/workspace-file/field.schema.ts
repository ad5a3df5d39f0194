// Every scalar of the file arrives as text or null, so that YAML's guesses (an id as a float) change nothing.
import { z } from 'zod';
import { timeSchema } from '#admin/common.schema';
import { isObject } from '#contracts/json';
import { text as apiText } from '#contracts/text.schema';
import { bareName, sameName } from '#policy/spelling';

const SECRET_NAME = /^(token|headers|clientsecret|key|apikey|password|secret)$/;

/** The schema of a field that may be left out or be null, without those two cases. */
type Given<Schema> = Schema extends z.ZodOptional<infer Inner> | z.ZodNullable<infer Inner>
  ? Given<Inner>
  : Schema;

/** The file has its own rules for a missing or blank field, so it takes from the API only the check of a value. */
export function given<Schema extends z.ZodType>(schema: Schema): Given<Schema> {
  const isWrapped = schema instanceof z.ZodOptional || schema instanceof z.ZodNullable;
  return (isWrapped ? given(schema.unwrap() as z.ZodType) : schema) as Given<Schema>;
}

/** A text field of the API, with messages for someone who writes YAML. */
export const text = (schema: z.ZodString): z.ZodString =>
  schema.clone({
    ...schema.def,
    error: ({ input }) => {
      // What is wrong with a text, such as its length, is told in the API's words.
      if (typeof input === 'string') return undefined;
      return input === undefined || input === null ? 'a value is required' : 'must be text';
    },
  });

export const word = (value: unknown): unknown =>
  typeof value === 'string' ? value.trim().toLowerCase() : value;

export const oneOf = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> =>
  z.preprocess(word, schema);

export const flag = oneOf(z.stringbool({ error: 'must be true or false' }));

export const wholeNumber = (schema: z.ZodNumber): z.ZodType<number> =>
  text(apiText(100))
    .regex(/^\d+$/, { error: 'must be a whole number, in digits alone' })
    .transform(Number)
    .pipe(schema);

export const decimal = (schema: z.ZodNumber): z.ZodType<number> =>
  text(apiText(100))
    .regex(/^\d+(\.\d+)?(e[+-]?\d+)?$/, { error: 'must be a number in digits, as in 2000 or 99.5' })
    .transform(Number)
    .pipe(schema);

/** In UTC, so that equal times compare equal. */
export const time = text(apiText(100))
  .refine((written) => timeSchema.safeParse(written).success, {
    error: 'must be a time with its zone, as in 2027-01-31T17:00:00+01:00',
  })
  .transform((written) => new Date(written).toISOString());

/** A field that is missing or left blank has its default. */
export const or = <Value, const Default>(
  schema: z.ZodType<Value>,
  byDefault: Default,
): z.ZodType<Value | Default> => schema.nullish().transform((value) => value ?? byDefault);

export const optional = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> =>
  or(schema, undefined);

/** A list of the API, sorted and without repeats so that equal sets compare equal. */
export const setOf = (list: z.ZodArray<z.ZodString>, item = text(list.element)): z.ZodType<string[]> =>
  list
    .clone({
      ...list.def,
      element: item,
      error: ({ input }) => (Array.isArray(input) ? undefined : 'must be a list, as in [a, b]'),
    })
    .transform((items) => [...new Set(items)].sort());

/** An object whose fields may be in any letter case. An unknown one is refused: ignoring it could drop a restriction. */
export function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const names = Object.keys(shape);
  const respell = (value: unknown, context: z.RefinementCtx): unknown => {
    if (!isObject(value)) return value ?? {};
    const known = new Map<string, unknown>();
    for (const [written, field] of Object.entries(value)) {
      const name = names.find((each) => sameName(each, written));
      const refuse = (message: string): void =>
        context.addIssue({ code: 'custom', path: [written], message });
      if (name && !known.has(name)) known.set(name, field);
      else if (name) refuse('it is given twice');
      else if (SECRET_NAME.test(bareName(written)))
        refuse('secrets do not belong in this file; apply asks for them');
      else refuse(`unknown field; there are ${names.join(', ')}`);
    }
    return Object.fromEntries(known);
  };
  return z.preprocess(respell, z.object(shape, { error: 'must have fields, as in "name: value"' }));
}

/** A section whose entries have names. It is undefined if the file does not have the section, and empty if it is left blank. */
export function section<Value>(
  name: z.ZodType<string>,
  entry: z.ZodType<Value>,
): z.ZodType<Map<string, Value> | undefined> {
  const asMap = (value: unknown): unknown =>
    value === null || (Array.isArray(value) && value.length === 0)
      ? new Map()
      : isObject(value)
        ? new Map(Object.entries(value))
        : value;
  return z
    .preprocess(asMap, z.map(name, entry, { error: 'must have its entries by name, and not as a list' }))
    .optional();
}
