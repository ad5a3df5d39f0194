import { z } from 'zod';
import { secretText } from '#auth/fields.schema';
import { checkHeaderNames } from '#auth/headers';
import { grantViewSchema } from '#contracts/grants';
import { exactText, secretViewSchema, variableNameSchema } from './hosted.schema.js';

const value = secretText.min(1, { error: 'must not be blank' });

export const ownCredentialInputSchema = z
  .strictObject({
    token: value.describe("A bearer token, an account's key, or the value of the one header or secret"),
    key: value.describe('Another name for token'),
    headers: z.record(z.string(), value).superRefine(checkHeaderNames).meta({ writeOnly: true }),
    secrets: z
      .record(variableNameSchema, exactText.min(1, { error: 'must not be blank' }))
      .meta({ writeOnly: true })
      .describe("Of a hosted server, by their variables' names"),
    version: z.string().max(100).describe('As you have read it. If it has changed since, nothing is stored'),
  })
  .partial()
  .refine(({ version, ...given }) => Object.values(given).filter(Boolean).length === 1, {
    error: 'give exactly one of token, key, headers and secrets',
  });

export const ownCredentialViewSchema = z.object({
  hasCredential: z.boolean(),
  status: grantViewSchema.shape.status.describe('It is needs_reconnect if the upstream last refused it'),
  enteredAt: z.iso.datetime().nullable(),
  takes: z.enum(['token', 'headers', 'secrets']),
  headerNames: z.array(z.string()).describe('The headers to enter. If there are none, any are taken'),
  secrets: z
    .array(secretViewSchema.omit({ grant: true }).extend({ name: z.string() }))
    .describe('The secrets to enter for a hosted server'),
  version: z.string().describe('Changes when what you enter would go somewhere else'),
});

export type OwnCredentialInput = z.infer<typeof ownCredentialInputSchema>;
export type OwnCredentialView = z.infer<typeof ownCredentialViewSchema>;
