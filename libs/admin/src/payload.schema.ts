import { z } from 'zod';
import { erasedCountsSchema, keptResultSchema } from '#contracts/payloads';
import { emailSchema, idSchema } from './common.schema.js';

const kept = keptResultSchema.shape;

export const payloadSchema = z.object({
  id: z.uuid(),
  arguments: z.string().nullable().describe('JSON text'),
  result: kept.result.nullable(),
  ...keptResultSchema.omit({ result: true }).partial().shape,
  resultDigest: z
    .string()
    .optional()
    .describe('From the chain: the SHA-256 of resultSalt, resultBytes and result, joined by line feeds'),
  status: z.int().optional().describe("Of an account's answer"),
  withheld: z
    .enum(['personal', 'erased', 'expired'])
    .nullable()
    .describe("Why there is nothing: it is another person's, has been erased, or is no longer kept"),
});

export const erasedPersonSchema = z
  .string()
  .toLowerCase()
  .refine((person) => person === 'me' || z.union([emailSchema, idSchema]).safeParse(person).success, {
    error: 'must be an email address, an id or "me"',
  });

export const erasedPayloadsSchema = z.object({
  person: z.string(),
  until: z.iso.datetime().describe('Calls after this time are kept as usual'),
  ...erasedCountsSchema.shape,
});

export type Payload = z.infer<typeof payloadSchema>;
export type ErasedPayloads = z.infer<typeof erasedPayloadsSchema>;
