import { createPublicKey, hash, type KeyObject } from 'node:crypto';
import { z } from 'zod';
import {
  assertionAudienceSchema,
  clientAuthSchema,
  type KeyOrder,
  type SigningAlgorithm,
  signingAlgorithmSchema,
} from '#contracts/client-keys';
import { ToolgateError } from '#contracts/errors';
import type { OAuthSettings } from '#contracts/state';
import type { AuthPlan, Place } from './auth-mode.js';
import { clientIdSchema, IGNORED } from './fields.schema.js';
import { pemText, pkcs8Of, readPrivateKey } from './pem.js';

export const proofFields = {
  clientAuth: clientAuthSchema.nullish().describe('In place of a client secret'),
  privateKey: pemText.nullish().describe('A key in PEM to import. Without one, Vault makes the key'),
  newKey: z.boolean().optional().describe('Has Vault make a key in place of the present one'),
  signingAlgorithm: signingAlgorithmSchema.nullish().describe('ES256, or RS256 for an RSA key, unless given'),
  keyId: clientIdSchema.nullish().describe("The assertion's kid, if the authorization server has chosen it"),
  certificateThumbprint: z
    .string()
    .trim()
    .max(200)
    .overwrite((thumbprint) => thumbprint.replace(/[: ]/g, '').toUpperCase())
    .regex(/^([\dA-F]{40}|[\dA-F]{64})$/, { error: 'must be a SHA-1 or SHA-256 thumbprint in hexadecimal' })
    .nullish()
    .describe("Of the key's certificate, as Entra shows it"),
  assertionAudience: assertionAudienceSchema.nullish().describe('The issuer, except at Entra, unless given'),
  importedKey: z.boolean().optional().describe(IGNORED),
  dpop: z.boolean().nullish().describe('Whether new grants use DPoP. Null leaves it to the server'),
};

export interface KeyInput {
  privateKey?: string | null;
  newKey?: boolean;
  keyId?: string | null;
  certificateThumbprint?: string | null;
}

const KEY_SETTINGS = ['signingAlgorithm', 'keyId', 'certificateThumbprint', 'assertionAudience'] as const;

export function hasClientKey({ oauth, authSecretId }: Pick<AuthPlan, 'oauth' | 'authSecretId'>): boolean {
  return oauth?.clientAuth === 'private_key_jwt' && Boolean(authSecretId);
}

/** What to store for a client that signs. It keeps its key unless it is given another, or asks for a new one. */
export function storeKey(
  oauth: OAuthSettings,
  input: KeyInput,
  { before }: Place,
): AuthPlan & { oauth: OAuthSettings } {
  if (input.privateKey && input.newKey) throw invalid('auth.newKey: give either this or auth.privateKey.');
  const stored = before && hasClientKey(before) ? before : undefined;
  if (stored && !input.privateKey && !input.newKey) {
    const { publicKey, importedKey } = stored.oauth!;
    checkAlgorithm(createPublicKey(publicKey!), oauth.signingAlgorithm);
    return { oauth: { ...oauth, publicKey, importedKey }, authSecretId: stored.authSecretId };
  }
  const secret = orderOf(input.privateKey, oauth.signingAlgorithm);
  // These two named the key that goes.
  const names = {
    keyId: input.keyId ?? undefined,
    certificateThumbprint: input.certificateThumbprint ?? undefined,
  };
  return { oauth: { ...oauth, ...names, importedKey: secret.privateKey ? true : undefined }, secret };
}

/** The settings of a client that has no key. Those of an earlier key go with it. */
export function withoutKey(oauth: OAuthSettings, input: object): OAuthSettings {
  const stray = ['privateKey', 'newKey', ...KEY_SETTINGS].find((field) => Reflect.get(input, field));
  if (stray) throw invalid(`auth.${stray}: this goes with auth.clientAuth "private_key_jwt".`);
  const { publicKey, importedKey, ...others } = oauth;
  for (const field of KEY_SETTINGS) delete others[field];
  return others;
}

/** The public half, as an authorization server registers it. */
export function publicJwkOf({ publicKey, signingAlgorithm, keyId }: OAuthSettings): Record<string, string> & {
  alg: SigningAlgorithm;
  kid: string;
} {
  const jwk = createPublicKey(publicKey!).export({ format: 'jwk' }) as Record<string, string>;
  // The thumbprint of RFC 7638. Node exports just the members that it covers, and jose has it only as a promise.
  const kid = keyId ?? hash('sha256', JSON.stringify(jwk, Object.keys(jwk).sort()), 'base64url');
  return { ...jwk, use: 'sig', alg: signingAlgorithm ?? (jwk.kty === 'EC' ? 'ES256' : 'RS256'), kid };
}

function orderOf(pasted: string | null | undefined, algorithm?: SigningAlgorithm): KeyOrder {
  if (!pasted) return { keyType: (algorithm ?? 'ES256') === 'ES256' ? 'ecdsa-p256' : 'rsa-2048' };
  const key = readPrivateKey(pasted, 'auth.privateKey');
  const { namedCurve, modulusLength = 0 } = key.asymmetricKeyDetails!;
  const isRsa = key.asymmetricKeyType === 'rsa' && [2048, 3072, 4096].includes(modulusLength);
  if (!isRsa && namedCurve !== 'prime256v1')
    throw invalid('auth.privateKey: must be an EC key on P-256, or an RSA key of 2048, 3072 or 4096 bits.');
  checkAlgorithm(key, algorithm);
  return { keyType: isRsa ? `rsa-${modulusLength}` : 'ecdsa-p256', privateKey: pkcs8Of(key) };
}

function checkAlgorithm({ asymmetricKeyType: type }: KeyObject, algorithm?: SigningAlgorithm): void {
  if (algorithm && (algorithm === 'ES256') !== (type === 'ec'))
    throw invalid(
      `auth.signingAlgorithm: an ${type!.toUpperCase()} key cannot sign ${algorithm}. Choose another algorithm, or replace the key.`,
    );
}

function invalid(message: string): ToolgateError {
  return new ToolgateError('invalid_request', message);
}
