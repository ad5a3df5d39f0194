import { certificateSecretSchema, type ClientCertificate } from '#contracts/client-keys';
import { credentialPath } from '#contracts/credentials';
import { ToolgateError } from '#contracts/errors';
import type { Connection } from '#contracts/state';
import type { Vault } from '#infrastructure/vault/vault';

export async function readClientCertificate(
  vault: Pick<Vault, 'read'>,
  { workspace, clientCertificate }: Connection,
): Promise<ClientCertificate | undefined> {
  if (!clientCertificate) return undefined;
  const id = clientCertificate.secretId;
  return { id, ...certificateSecretSchema.parse(await vault.read(credentialPath(workspace, id))) };
}

/** An upstream would refuse these too, but often by closing the connection without a word. */
export function checkCertificate(
  { clientCertificate }: Connection,
  { origins }: ClientCertificate,
  url: URL,
): void {
  const { expiresAt } = clientCertificate!;
  if (Date.parse(expiresAt) <= Date.now())
    throw new ToolgateError(
      'credential_required',
      `Its client certificate expired at ${expiresAt}. Enter a new one.`,
    );
  if (!origins.includes(url.origin))
    throw new ToolgateError(
      'credential_required',
      'Its client certificate was stored for another origin. Enter it again.',
    );
}
