import type { z } from 'zod';
import { proofFields } from '#auth/client-key';
import { pemBlocks } from '#auth/pem';
import { flag, given, oneOf, optional, text } from './field.schema.js';

/** False is the same as leaving it out. */
export const mark: z.ZodType<true | undefined> = optional(flag).transform((value) => value || undefined);

/** How an OAuth client proves itself. With `importedKey`, apply asks for the key; otherwise Vault makes one. */
export const proofShape = {
  clientAuth: optional(oneOf(given(proofFields.clientAuth))),
  importedKey: mark,
  signingAlgorithm: optional(given(proofFields.signingAlgorithm)),
  keyId: optional(text(given(proofFields.keyId))),
  certificateThumbprint: optional(text(given(proofFields.certificateThumbprint))),
  assertionAudience: optional(oneOf(given(proofFields.assertionAudience))),
  dpop: optional(flag),
};

/** The secrets that are PEM, by the end of their names, with the label of their block. */
const PEM_LABELS = {
  privateKey: 'PRIVATE KEY',
  clientCertificate: 'CERTIFICATE',
  clientCertificateKey: 'PRIVATE KEY',
};

export function faultOfPem(name: string, value: string): string | undefined {
  const [, label] = Object.entries(PEM_LABELS).find(([field]) => name.endsWith(`.${field}`)) ?? [];
  return label && pemBlocks(value, label).length === 0
    ? `${name} must be a ${label.toLowerCase()} in PEM, with its lines joined into one`
    : undefined;
}
