import { z } from 'zod';

export const clientAuthSchema = z.enum(['private_key_jwt', 'tls_client_auth']);
export const signingAlgorithmSchema = z.enum(['ES256', 'RS256', 'PS256']);
export const assertionAudienceSchema = z.enum(['issuer', 'token_endpoint']);
export type SigningAlgorithm = z.infer<typeof signingAlgorithmSchema>;

/** How an OAuth client proves itself, other than by a secret. With a key, the connection's `authSecretId` names that. */
export const proofSettings = {
  clientAuth: clientAuthSchema.optional(),
  signingAlgorithm: signingAlgorithmSchema.optional(),
  keyId: z.string().optional(),
  certificateThumbprint: z.string().optional(),
  assertionAudience: assertionAudienceSchema.optional(),
  importedKey: z.boolean().optional(),
  /** In PEM. */
  publicKey: z.string().optional(),
  dpop: z.boolean().optional(),
};

/** A key that Vault is to make, or to import from `privateKey`. */
export interface KeyOrder {
  keyType: string;
  privateKey?: string;
}

/** The workspace is part of the name, so no id leads to another workspace's key. */
export function clientKeyName(workspace: string, id: string): string {
  return `client-${workspace}-${id}`;
}

export function clientJwksPath(connectionId: string): string {
  return `/oauth/clients/${connectionId}/jwks.json`;
}

/** What anybody who sees the connection may know of its client certificate. */
export const certificateFactsSchema = z.object({
  subject: z.string(),
  issuer: z.string(),
  expiresAt: z.iso.datetime(),
  fingerprint: z.string().describe('SHA-256'),
});

export type CertificateFacts = z.infer<typeof certificateFactsSchema>;

export const storedCertificateSchema = certificateFactsSchema.extend({ secretId: z.uuid() });

export const certificateSecretSchema = z.object({
  /** The only origins to which it is presented. */
  origins: z.array(z.string()),
  certificate: z.string(),
  privateKey: z.string(),
});
export type CertificateSecret = z.infer<typeof certificateSecretSchema>;

/** `id` stands for the certificate and its key, which are never edited. */
export type ClientCertificate = CertificateSecret & { id: string };
