import { z } from 'zod';
import { newIdentitySchema } from '#admin/workload.schema';
import { text as apiText } from '#contracts/text.schema';
import { fields, given, optional, text } from './field.schema.js';

const { issuer, subject, audience, ca, jwks } = newIdentitySchema.shape;

/** As the registry stores it, so that equal sets compare equal. */
const keySet = text(apiText(65_536)).transform((written, context) => {
  try {
    return JSON.stringify(given(jwks).parse(JSON.parse(written)));
  } catch {
    context.addIssue('must be the JSON text of a key set, as in {"keys": [...]}');
    return z.NEVER;
  }
});

const identitySchema = fields({
  issuer: text(issuer),
  subject: text(subject),
  audience: text(audience),
  ca: optional(text(given(ca))),
  jwks: optional(keySet),
});
export type IdentityEntry = z.output<typeof identitySchema>;

/** Left out, an agent's identities stay as they are. */
export const identitiesSchema = optional(z.array(identitySchema, { error: 'must be a list' }));
