import type { Command } from 'commander';
import type { ServerAuth } from '../api/auth-types.js';
import { CliError } from '../terminal/cli-error.js';
import { choice } from './options.js';

type Auth = ServerAuth<'token_exchange'>;

const FIELDS = [
  'flow',
  'audience',
  'resource',
  'subjectTokenType',
  'idpTokenEndpoint',
  'idpClientId',
] as const;
const FLOWS: NonNullable<Auth['flow']>[] = ['rfc8693', 'on_behalf_of', 'id_jag'];
const TOKEN_TYPES: NonNullable<Auth['subjectTokenType']>[] = ['access_token', 'id_token', 'jwt'];

export type ExchangeOptions = Pick<Auth, (typeof FIELDS)[number]> & { askIdpClientSecret?: boolean };

export function withExchangeOptions(command: Command): Command {
  return command
    .addOption(choice('--flow <form>', 'token exchange: rfc8693 unless given', FLOWS))
    .option('--audience <name>', 'token exchange: what the token is for; "" removes it')
    .option('--resource <uri>', 'token exchange: likewise, as a URI')
    .addOption(choice('--subject-token-type <type>', 'token exchange: the token that is given', TOKEN_TYPES))
    .option('--idp-token-endpoint <url>', 'id_jag: of an identity provider, in place of single sign-on')
    .option('--idp-client-id <id>', 'id_jag: the client there')
    .option('--ask-idp-client-secret', 'id_jag: that client has a secret');
}

/** The fields of `auth` that these options give. An empty value removes one. */
export function exchangeFieldsOf(options: ExchangeOptions & { auth?: string }): Partial<Auth> {
  const given = FIELDS.filter((field) => options[field] !== undefined);
  if (options.auth !== 'token_exchange' && (given.length > 0 || options.askIdpClientSecret))
    throw new CliError('invalid', 'The options of token exchange go with --auth token_exchange.');
  return Object.fromEntries(given.map((field) => [field, options[field] || null]));
}
