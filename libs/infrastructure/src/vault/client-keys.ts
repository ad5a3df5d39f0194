import { createCipheriv, createPrivateKey, publicEncrypt, randomBytes } from 'node:crypto';
import type { KeyOrder, SigningAlgorithm } from '#contracts/client-keys';
import { ToolgateError } from '#contracts/errors';
import type { Vault } from './vault.js';

/** The initial value of RFC 5649. */
const KEY_WRAP_IV = Buffer.from('a65959a6', 'hex');

const SCHEMES: Record<SigningAlgorithm, object> = {
  ES256: { marshaling_algorithm: 'jws' },
  RS256: { signature_algorithm: 'pkcs1v15' },
  PS256: { signature_algorithm: 'pss', salt_length: 'hash' },
};

const statusOf = (error: unknown): number | undefined => (error as { status?: number }).status;

/** Vault's policies are from a release that had no client keys. */
export class KeysNotProvisioned extends ToolgateError {
  constructor() {
    super(
      'unavailable',
      'Vault does not let Toolgate keep client keys yet. The operator must run "toolgate provision vault" again.',
    );
  }
}

function explain(error: unknown): never {
  throw statusOf(error) === 403 ? new KeysNotProvisioned() : error;
}

/** Makes or imports a key that cannot be exported. Resolves to its public half, in PEM. */
export async function createClientKey(vault: Vault, name: string, order: KeyOrder): Promise<string> {
  const { keyType: type, privateKey } = order;
  if (privateKey) {
    const ciphertext = wrapped(privateKey, await wrappingKeyOf(vault).catch(explain));
    await vault.transit('write', `keys/${name}/import`, { type, ciphertext }).catch(explain);
  } else await vault.transit('write', `keys/${name}`, { type }).catch(explain);
  return (await vault.publicKeys(name))[0]!;
}

/** Resolves to the signature as a JWS has it. */
export async function signWithClientKey(
  vault: Vault,
  name: string,
  algorithm: SigningAlgorithm,
  text: string,
): Promise<string> {
  const request = { input: Buffer.from(text).toString('base64'), ...SCHEMES[algorithm] };
  const { signature } = await vault
    .transit<{ signature: string }>('write', `sign/${name}/sha2-256`, request)
    .catch(explain);
  return Buffer.from(signature.split(':').at(-1)!, 'base64').toString('base64url');
}

export async function destroyClientKey(vault: Vault, name: string): Promise<void> {
  const exists = await vault.publicKeys(name).catch((error: unknown) => {
    if (statusOf(error) !== 404) throw error;
  });
  if (!exists) return;
  await vault.transit('write', `keys/${name}/config`, { deletion_allowed: true });
  await vault.transit('delete', `keys/${name}`);
}

/** Vault makes this RSA key when it is first asked for it, which can take longer than one request may. */
async function wrappingKeyOf(vault: Vault): Promise<string> {
  for (let tries = 1; ; tries++) {
    try {
      return (await vault.transit<{ public_key: string }>('read', 'wrapping_key')).public_key;
    } catch (error) {
      if (statusOf(error) !== undefined || tries === 4) throw error;
    }
  }
}

/** As Vault imports a key: wrapped with a new AES key, which is itself encrypted with RSA-OAEP. */
function wrapped(privateKey: string, wrappingKey: string): string {
  const aesKey = randomBytes(32);
  const cipher = createCipheriv('id-aes256-wrap-pad', aesKey, KEY_WRAP_IV);
  return Buffer.concat([
    publicEncrypt({ key: wrappingKey, oaepHash: 'sha256' }, aesKey),
    cipher.update(createPrivateKey(privateKey).export({ type: 'pkcs8', format: 'der' })),
    cipher.final(),
  ]).toString('base64');
}
