import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { serveOnLoopback } from '#testing/loopback-server';

/** A CI service's issuer, and the token that it has given to a job. */
export async function prepare({ folder }) {
  const { publicKey, privateKey } = await generateKeyPair('ES256');
  const keys = [await exportJWK(publicKey)];
  const { origin } = await serveOnLoopback((request, response) => {
    const body = request.url === '/jwks' ? { keys } : { issuer: origin, jwks_uri: `${origin}/jwks` };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  const token = await new SignJWT({ iss: origin, sub: 'repo:acme/shop:ref:refs/heads/main', aud: 'toolgate' })
    .setProtectedHeader({ alg: 'ES256' })
    .setExpirationTime('10m')
    .sign(privateKey);
  writeFileSync(path.join(folder, 'token.jwt'), token);
  return { 'https://ci.example.com': origin };
}
