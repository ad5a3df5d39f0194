import { z } from 'zod';
import { rotatedKeySchema, signingPurposeSchema } from '#contracts/signing-keys';

export const signingRotationSchema = z
  .strictObject({
    only: z.array(signingPurposeSchema).min(1).max(10).optional().describe('All of them, unless given'),
    dropOld: z
      .boolean()
      .optional()
      .describe('After a leak: the access tokens and statements that were signed before are refused at once'),
  })
  .default({});

export const rotatedKeysSchema = z.object({
  keys: z.array(rotatedKeySchema.extend({ purpose: signingPurposeSchema })),
});

export type SigningRotation = z.infer<typeof signingRotationSchema>;
export type RotatedKeys = z.infer<typeof rotatedKeysSchema>;
