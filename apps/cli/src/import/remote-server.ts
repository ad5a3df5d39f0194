import type { ServerAuth } from '../api/auth-types.js';

/** A server that an entry leads to. Any of its texts may still hold placeholders. */
export interface RemoteServer {
  url: string;
  headers: [name: string, value: string][];
  oauth?: Pick<
    ServerAuth<'oauth' | 'client_credentials'>,
    'type' | 'clientId' | 'clientSecret' | 'scope' | 'issuer' | 'tokenEndpoint' | 'sendResource'
  >;
  /** Of an entry that runs a program. Its `url` is then empty. */
  program?: { command: string; args: string[]; env: [name: string, value: string][] };
  /** Tools that mcp-remote is told to hide. */
  ignoredTools?: string[];
  /** What the entry says and Toolgate does not take over. */
  leftOut: string[];
}

/** Says why an entry is not imported. It quotes no value of the entry, since any may be a secret. */
export class Unimportable extends Error {}

/** A text, a number, or the words of a list. */
export function textOf(value: unknown): string | undefined {
  if (Array.isArray(value)) return textOf(value.map(textOf).join(' '));
  return ['string', 'number', 'bigint', 'boolean'].includes(typeof value)
    ? String(value).trim() || undefined
    : undefined;
}
