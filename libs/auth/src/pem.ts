import { createPrivateKey, type KeyObject } from 'node:crypto';
import { z } from 'zod';
import { ToolgateError } from '#contracts/errors';

export const pemText = z.string().trim().max(65_536).meta({ writeOnly: true });

const BLOCK = /-----BEGIN ([A-Z\d ]{1,40})-----([^-]*)-----END \1-----/g;

/** The blocks whose label ends so. Pasting indents them, joins their lines, or leaves "\n" in place of each break. */
export function pemBlocks(pasted: string, label: string): string[] {
  return [...pasted.matchAll(BLOCK)]
    .filter(([, name]) => name!.endsWith(label))
    .map(([, name, body]) => {
      const lines = body!.replace(/\\[rn]|\s/g, '').replace(/.{1,64}/g, '$&\n');
      return `-----BEGIN ${name}-----\n${lines}-----END ${name}-----\n`;
    });
}

/** `field` is named in errors, which never quote the text. */
export function readPrivateKey(pasted: string, field: string): KeyObject {
  const refusal = (reason: string): ToolgateError =>
    new ToolgateError('invalid_request', `${field}: ${reason}.`);
  if (/BEGIN ENCRYPTED|Proc-Type: *4,ENCRYPTED/.test(pasted))
    throw refusal('it has a passphrase. Remove that, as with "openssl pkey"');
  const [block, ...others] = pemBlocks(pasted, 'PRIVATE KEY');
  if (!block || others.length > 0)
    throw refusal('must be one private key in PEM, with its BEGIN and END lines');
  try {
    return createPrivateKey(block);
  } catch {
    throw refusal('it cannot be read as a private key');
  }
}

export function pkcs8Of(key: KeyObject): string {
  return key.export({ type: 'pkcs8', format: 'pem' }) as string;
}
