import 'reflect-metadata';
import { KeyObject, type webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import * as x509 from '@peculiar/x509';
import { bareHostname } from '#upstream/egress/address-list';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const DAY_MS = 86_400_000;

/** In PEM. */
export interface Certificates {
  authority: string;
  cert: string;
  key: string;
}

/**
 * A new authority, and the one certificate that it ever signs. Its key is forgotten on return, so no program can
 * have more made. Python's strict verification needs each of the extensions.
 */
export async function certify(hosts: string[]): Promise<Certificates> {
  const [authorityKeys, keys] = await Promise.all([newKeys(false), newKeys(true)]);
  const shared = {
    notBefore: new Date(Date.now() - DAY_MS),
    notAfter: new Date(Date.now() + 800 * DAY_MS),
    signingAlgorithm: ALGORITHM,
  };
  const authority = await x509.X509CertificateGenerator.createSelfSigned({
    ...shared,
    name: 'CN=Toolgate sandbox authority',
    keys: authorityKeys,
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.cRLSign, true),
      await x509.SubjectKeyIdentifierExtension.create(authorityKeys.publicKey),
    ],
  });
  const names = [...new Set(hosts.map(bareHostname))];
  const cert = await x509.X509CertificateGenerator.create({
    ...shared,
    subject: 'CN=Toolgate sandbox proxy',
    issuer: authority.subject,
    publicKey: keys.publicKey,
    signingKey: authorityKeys.privateKey,
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      new x509.SubjectAlternativeNameExtension(
        names.map((value) => ({ type: isIP(value) ? 'ip' : 'dns', value })),
      ),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
      await x509.AuthorityKeyIdentifierExtension.create(authorityKeys.publicKey),
    ],
  });
  return {
    authority: authority.toString('pem'),
    cert: cert.toString('pem'),
    key: KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' }).toString(),
  };
}

function newKeys(isExtractable: boolean): Promise<webcrypto.CryptoKeyPair> {
  return crypto.subtle.generateKey(ALGORITHM, isExtractable, ['sign', 'verify']);
}
