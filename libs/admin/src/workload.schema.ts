import { z } from 'zod';
import { text } from '#contracts/text.schema';
import { keyViewSchema } from './key.schema.js';

const jwksSchema = z.object({ keys: z.array(z.record(z.string(), z.unknown())).min(1).max(20) });

export const newIdentitySchema = z.strictObject({
  issuer: text(512).min(1).describe("The token's iss, exactly"),
  subject: text(256).min(1).describe("The token's sub, exactly. There are no wildcards"),
  audience: text(512).min(1).describe("The token's aud, or one of them"),
  ca: text(16_384)
    .min(1)
    .nullish()
    .describe("Certificates in PEM, trusted in place of the usual ones when the issuer's keys are fetched"),
  jwks: jwksSchema.nullish().describe("The issuer's public keys, if Toolgate cannot fetch them"),
});

export const identityViewSchema = z.object({
  id: z.uuid(),
  agent: z.string(),
  issuer: z.string(),
  subject: z.string(),
  audience: z.string(),
  ca: z.string().nullable(),
  jwks: jwksSchema.nullable(),
  needsWorkspace: z
    .boolean()
    .describe(
      'Another workspace had the same three values first, so requests must name this one in X-Toolgate-Workspace',
    ),
  ...keyViewSchema.pick({ madeBy: true, madeWith: true, owner: true, lastUsedAt: true, stale: true }).shape,
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime().nullable().describe('That of the management key with which it was made'),
});

export type NewIdentity = z.infer<typeof newIdentitySchema>;
export type IdentityView = z.infer<typeof identityViewSchema>;
