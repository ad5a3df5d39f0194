import { z } from 'zod';
import { certificateFactsSchema } from '#contracts/client-keys';

export const clientKeyViewSchema = z
  .object({
    publicKey: z.string().describe('In PEM'),
    jwk: z.record(z.string(), z.string()),
    jwksUrl: z.string().describe('On the edge. It follows a replacement of the key'),
  })
  .nullable()
  .describe('With private_key_jwt: what to register at the authorization server');

export const certificateViewSchema = certificateFactsSchema.nullable().describe('For mutual TLS');
