import { expandHosts, type HostAndPort, isAllowedHost } from '#contracts/allowed-hosts';
import { ToolgateError } from '#contracts/errors';
import type { HostedSecret } from '#contracts/hosted';
import type { Header } from './headers.js';

const BASIC = /^(basic +)([A-Za-z\d+/]+=*)$/i;

/** A secret that the program knows only by its placeholder. */
export interface KeptSecret {
  variable: string;
  placeholder: string;
  /** Where it could go when the sandbox started. The proxy reads all that passes to and from these hosts. */
  hosts: HostAndPort[];
  read(): Promise<HostedSecret>;
}

/** With what Vault holds at the time of one request. */
export type ReadSecret = Pick<KeptSecret, 'variable' | 'placeholder'> & HostedSecret;

export function inject(headers: Header[], secrets: ReadSecret[], destination: HostAndPort): Header[] {
  const permitted = secrets.filter(({ hosts }) => isAllowedHost(expandHosts(hosts), destination));
  return headers.map(([name, text]) => {
    const lowerName = name.toLowerCase();
    const named = permitted.filter((use) =>
      use.headers.length > 0 ? use.headers.includes(lowerName) : lowerName === 'authorization',
    );
    return [name, named.reduce(put, text)];
  });
}

function put(text: string, { variable, placeholder, value: stored }: ReadSecret): string {
  // A value that was read from a file often ends in a line break.
  const value = stored.trim();
  if (text.includes(placeholder)) {
    if (/^[ -~]*$/.test(value)) return text.replace(placeholder, () => value);
    throw new ToolgateError('forbidden', `The value of ${variable} has characters that no header can carry.`);
  }
  const [, scheme, encoded = ''] = BASIC.exec(text) ?? [];
  const login = Buffer.from(encoded, 'base64').toString('latin1');
  if (!login.includes(placeholder)) return text;
  const real = login.replace(placeholder, () => Buffer.from(value).toString('latin1'));
  return scheme + Buffer.from(real, 'latin1').toString('base64');
}
