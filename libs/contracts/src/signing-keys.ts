import { z } from 'zod';

export const signingPurposeSchema = z.enum(['access_tokens', 'identity_assertions', 'audit']);
export type SigningPurpose = z.infer<typeof signingPurposeSchema>;

export const rotatedKeySchema = z.object({
  keyId: z.string(),
  signsFrom: z.iso.datetime().describe('Up to a minute ahead, if verifiers may not know the key yet'),
});
export type RotatedKey = z.infer<typeof rotatedKeySchema>;
