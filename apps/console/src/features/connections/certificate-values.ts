import type { Body } from '../../api/route-types.js';

export interface CertificateValues {
  certificate: string;
  certificateKey: string;
  removesCertificate: boolean;
}

/** Blanks keep the stored certificate. */
export const KEPT_CERTIFICATE: CertificateValues = {
  certificate: '',
  certificateKey: '',
  removesCertificate: false,
};

export function certificateOf({
  certificate,
  certificateKey,
  removesCertificate,
}: CertificateValues): Body<'PATCH /servers/{label}'>['clientCertificate'] {
  if (removesCertificate) return null;
  if (!certificate.trim() && !certificateKey.trim()) return undefined;
  // One file often holds both.
  return { certificate, privateKey: certificateKey.trim() || certificate };
}
