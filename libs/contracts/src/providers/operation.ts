import { z } from 'zod';
import { httpMethods } from '../endpoint.js';

/** An account lists all of its operations as tools if it has no more than this, and otherwise as many as a manager picks. */
export const MAX_LISTED_OPERATIONS = 50;

const name = z.string().min(1).max(200);
const description = z.string().max(2000).optional();
const jsonSchema = z.record(z.string(), z.unknown()).describe('JSON Schema 2020-12, without references');
const serialization = {
  style: z
    .enum([
      'simple',
      'label',
      'matrix',
      'form',
      'spaceDelimited',
      'pipeDelimited',
      'tabDelimited',
      'deepObject',
      'json',
    ])
    .optional()
    .describe('As in OpenAPI, with its defaults. `json` sends the value as JSON text'),
  explode: z.boolean().optional(),
};

const parameterSchema = z.strictObject({
  name,
  in: z.enum(['path', 'query', 'header']),
  required: z.boolean().optional().describe('A path parameter always is'),
  description,
  schema: jsonSchema,
  ...serialization,
});

const bodySchema = z.strictObject({
  type: name.describe('The media type that is sent'),
  required: z.boolean().optional(),
  description,
  schema: jsonSchema.describe('A string with `contentEncoding: base64` stands for bytes'),
  encoding: z
    .record(name, z.strictObject({ ...serialization, type: name.optional() }))
    .optional()
    .describe('Of the fields of a form, or the parts of a multipart body'),
});

/** All that it takes to offer an endpoint as a tool. Its id is the endpoint's name. */
export const operationSchema = z.strictObject({
  summary: z.string().max(300).optional(),
  description,
  tags: z.array(name).max(20).optional(),
  method: z.enum(httpMethods).optional().describe("If not the endpoint's first"),
  host: name.optional().describe("Another of the provider's hosts. Unless it is one, the first is used"),
  accept: name.optional().describe('The media type to ask for'),
  parameters: z.array(parameterSchema).max(300).optional(),
  body: bodySchema.optional(),
});

/** Which of an account's operations are listed as tools. */
export const operationPickSchema = z.strictObject({
  tags: z.array(name).max(MAX_LISTED_OPERATIONS).default([]),
  names: z.array(name).max(MAX_LISTED_OPERATIONS).default([]),
});

export type Operation = z.infer<typeof operationSchema>;
export type OperationParameter = z.infer<typeof parameterSchema>;
export type OperationBody = z.infer<typeof bodySchema>;
export type OperationPick = z.infer<typeof operationPickSchema>;
/** A provider's operations, by the keys of its endpoints. */
export type Operations = Record<string, Operation>;

export function isPicked({ tags, names }: OperationPick, id: string, operation: Operation): boolean {
  return names.includes(id) || (operation.tags ?? []).some((tag) => tags.includes(tag));
}
