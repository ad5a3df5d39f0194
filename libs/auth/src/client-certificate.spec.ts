import { generateKeyPairSync } from 'node:crypto';
import { calculateJwkThumbprint } from 'jose';
import { TestAuthority } from '#testing/certificates';
import { readCertificate } from './client-certificate.js';
import { publicJwkOf } from './client-key.js';
import { clientCredentials } from './client-credentials.js';

const authority = new TestAuthority();
const [ann, bob] = [authority.issue('ann'), authority.issue('bob')];
afterAll(() => authority.remove());

test.each([
  ['with CRLF', (pem) => pem.replaceAll('\n', '\r\n')],
  ['on one line', (pem) => pem.replaceAll('\n', '')],
  ['from JSON', (pem) => JSON.stringify(pem)],
  ['indented, after a note', (pem) => `Bag Attributes\n${pem.replace(/^/gm, '  ')}`],
])('a pair is read %s', (_how, pasted) =>
  expect(
    readCertificate({ certificate: pasted(ann.certificate), privateKey: pasted(ann.privateKey) }).pair,
  ).toEqual(ann),
);

test("the key's own certificate comes first, and no key stays among the certificates", () => {
  const all = authority.certificate + ann.privateKey + ann.certificate;
  expect(readCertificate({ certificate: all, privateKey: all }).pair.certificate).toBe(
    ann.certificate + authority.certificate,
  );
});

test.each([
  [{ privateKey: bob.privateKey }, 'not the key of this certificate'],
  [{ privateKey: ann.certificate }, 'one private key'],
  [{ privateKey: ann.privateKey.replaceAll('PRIVATE', 'ENCRYPTED PRIVATE') }, 'passphrase'],
  [{ certificate: ann.privateKey }, 'must be a certificate'],
  [{ certificate: ann.certificate.replace('\nMI', '\nAA') }, 'cannot be read'],
])('a faulty pair is refused with its cause, case %#', (fault, cause) =>
  expect(() => readCertificate({ ...ann, ...fault })).toThrow(cause),
);

test.each([
  [{ clientSecret: 'beside-it' }, 'has none'],
  [{ privateKey: ann.privateKey, signingAlgorithm: 'RS256' }, 'cannot sign RS256'],
  [{ privateKey: ann.privateKey, newKey: true }, 'either'],
  [{ privateKey: ann.privateKey, clientAuth: null }, 'goes with auth.clientAuth'],
  [
    { privateKey: generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }) },
    'P-256',
  ],
])('a faulty client key is refused with its cause, case %#', (fault, cause) => {
  const auth = { type: 'client_credentials', clientId: 'gate', clientAuth: 'private_key_jwt', ...fault };
  expect(() => clientCredentials.store(auth, { url: 'https://crm.example', hasNewUrlSecret: false })).toThrow(
    cause,
  );
});

test("a key's id is its thumbprint", async () => {
  const jwk = publicJwkOf({ publicKey: ann.certificate });
  expect(jwk.kid).toBe(await calculateJwkThumbprint(jwk));
});
