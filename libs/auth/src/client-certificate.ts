import { X509Certificate } from 'node:crypto';
import { createSecureContext } from 'node:tls';
import { z } from 'zod';
import type { CertificateFacts } from '#contracts/client-keys';
import { ToolgateError } from '#contracts/errors';
import { pemBlocks, pemText, pkcs8Of, readPrivateKey } from './pem.js';

export const clientCertificateSchema = z
  .strictObject({
    certificate: pemText.min(1).describe('In PEM, with any intermediate certificates'),
    privateKey: pemText.min(1).describe('In PEM, without a passphrase'),
  })
  .nullable()
  .describe('For an upstream that wants mutual TLS. Missing keeps the stored one; null removes it');
export type CertificateInput = NonNullable<z.infer<typeof clientCertificateSchema>>;

/** Checks a pasted pair, and gives it as TLS takes it: the key's own certificate first. */
export function readCertificate(pasted: CertificateInput): {
  pair: CertificateInput;
  facts: CertificateFacts;
} {
  const chain = chainOf(pasted.certificate);
  const key = readPrivateKey(pasted.privateKey, 'clientCertificate.privateKey');
  const own = chain.find((each) => each.checkPrivateKey(key));
  if (!own) throw refusal('privateKey', 'it is not the key of this certificate');
  const expiresAt = own.validToDate.toISOString();
  if (own.validToDate <= new Date()) throw refusal('certificate', `it expired at ${expiresAt}`);
  const certificate = [own, ...chain.filter((each) => each !== own)].join('');
  const privateKey = pkcs8Of(key);
  try {
    createSecureContext({ cert: certificate, key: privateKey });
  } catch (error) {
    throw refusal('certificate', `TLS cannot use it (${(error as NodeJS.ErrnoException).code})`);
  }
  const subject = oneLine(own.subject || own.subjectAltName);
  return {
    pair: { certificate, privateKey },
    facts: { subject, issuer: oneLine(own.issuer), expiresAt, fingerprint: own.fingerprint256 },
  };
}

function chainOf(pasted: string): X509Certificate[] {
  const blocks = pemBlocks(pasted, 'CERTIFICATE');
  if (blocks.length === 0)
    throw refusal('certificate', 'must be a certificate in PEM, with its BEGIN and END lines');
  try {
    return blocks.map((block) => new X509Certificate(block));
  } catch {
    throw refusal('certificate', 'it cannot be read as a certificate');
  }
}

function oneLine(name = ''): string {
  return name.split('\n').join(', ').slice(0, 1000);
}

function refusal(field: string, reason: string): ToolgateError {
  return new ToolgateError('invalid_request', `clientCertificate.${field}: ${reason}.`);
}
