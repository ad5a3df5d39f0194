import type { Command } from 'commander';
import type { ServerPatch } from '#admin/server.schema';
import type { ServerAuth } from '../api/auth-types.js';
import { CliError } from '../terminal/cli-error.js';
import { readTextFile } from '../terminal/text-file.js';
import { choice } from './options.js';

type Client = ServerAuth<'oauth'>;

export interface CertificateOptions {
  clientCertificate?: string | false;
  clientCertificateKey?: string;
}

export type ProofOptions = Pick<
  Client,
  'newKey' | 'signingAlgorithm' | 'keyId' | 'certificateThumbprint' | 'assertionAudience' | 'privateKey'
> & { clientAuth?: Client['clientAuth'] | 'secret'; dpop?: keyof typeof DPOP };

const DPOP = { always: true, never: false, auto: null };

export function withCertificateOptions(command: Command): Command {
  return command
    .option('--client-certificate <file>', 'in PEM, for an upstream that wants mutual TLS')
    .option('--client-certificate-key <file>', 'its private key, unless that is in the same file')
    .option('--no-client-certificate', 'remove it');
}

export function withProofOptions(command: Command): Command {
  return command
    .addOption(
      choice('--client-auth <how>', 'OAuth: how the client proves itself', [
        'secret',
        'private_key_jwt',
        'tls_client_auth',
      ]),
    )
    .option('--private-key <file>', 'private_key_jwt: import this key; otherwise Vault makes one')
    .option('--new-key', 'private_key_jwt: have Vault make another')
    .addOption(choice('--signing-algorithm <name>', 'private_key_jwt', ['ES256', 'RS256', 'PS256']))
    .option('--key-id <id>', 'private_key_jwt: as the authorization server knows the key')
    .option('--certificate-thumbprint <hex>', 'private_key_jwt: as Entra shows it')
    .addOption(choice('--assertion-audience <what>', 'private_key_jwt', ['issuer', 'token_endpoint']))
    .addOption(choice('--dpop <when>', 'OAuth: bind tokens to a key', Object.keys(DPOP)));
}

export async function certificateOf({
  clientCertificate: file,
  clientCertificateKey: keyFile,
}: CertificateOptions): Promise<ServerPatch['clientCertificate']> {
  if (keyFile && !file)
    throw new CliError('invalid', '--client-certificate-key goes with --client-certificate.');
  if (!file) return file === false ? null : undefined;
  const certificate = await readTextFile(file);
  return { certificate, privateKey: keyFile ? await readTextFile(keyFile) : certificate };
}

/** The fields of `auth` that these options stand for. */
export async function proofOf(options: ProofOptions): Promise<Partial<Omit<Client, 'type'>>> {
  const {
    clientAuth,
    privateKey,
    newKey,
    signingAlgorithm,
    keyId,
    certificateThumbprint,
    assertionAudience,
    dpop,
  } = options;
  return {
    clientAuth: clientAuth === 'secret' ? null : clientAuth,
    privateKey: privateKey && (await readTextFile(privateKey)),
    newKey,
    signingAlgorithm,
    keyId,
    certificateThumbprint,
    assertionAudience,
    dpop: dpop && DPOP[dpop],
  };
}
