import { type Command, InvalidArgumentError } from 'commander';
import type { SsoInput, SsoPreview, SsoView } from '#admin/sso.schema';
import { CliError } from '../terminal/cli-error.js';
import { naming } from '../terminal/output.js';
import { requireSecrets } from '../terminal/prompts.js';
import type { Terminal } from '../terminal/terminal.js';
import { list } from './options.js';

export type Settings = Partial<SsoInput>;
export type SettingOptions = Omit<Settings, 'clientSecret' | 'mappings' | 'parameters'> & {
  askClientSecret?: boolean;
  parameter?: Record<string, string>;
  removeParameter?: string[];
};

export function withSettingOptions(command: Command): Command {
  return command
    .option('--issuer <url>', 'of the OpenID Connect provider')
    .option('--client-id <id>', 'with a new one or a new issuer, the secret is asked for, or read from stdin')
    .option('--ask-client-secret', 'a new secret for the same client')
    .option('--name <text>', 'shown on the button')
    .option('--scopes <scopes>', 'the whole list, separated by commas', list)
    .option('--parameter <name=value>', 'add it to the authorization request', parameter)
    .option('--remove-parameter <name>', 'stop adding it', list)
    .option('--groups-claim <name>', 'the claim that has the groups')
    .option('--trust-emails', 'take an address as verified if the provider does not say')
    .option('--no-trust-emails', 'only if it says so')
    .option('--password-sign-in', 'passwords work as well')
    .option('--no-password-sign-in', 'passwords and invitations stop working');
}

/** The API takes the settings whole, so these are the stored ones with the options laid over them. */
export async function settingsOf(
  terminal: Terminal,
  stored: SsoView | undefined,
  { askClientSecret, parameter: added, removeParameter = [], ...changes }: SettingOptions = {},
): Promise<Settings> {
  const { redirectUris, withoutRefreshToken, ...settings } = { mappings: [], ...stored, ...changes };
  if (!settings.issuer || !settings.clientId)
    throw new CliError('invalid', 'Single sign-on is not set up: give --issuer and --client-id.');
  const isNewClient = settings.issuer !== stored?.issuer || settings.clientId !== stored.clientId;
  const [clientSecret] = await requireSecrets(
    terminal,
    isNewClient || askClientSecret ? ['clientSecret'] : [],
  );
  const parameters = { ...stored?.parameters, ...added };
  for (const name of removeParameter) delete parameters[name];
  return { ...settings, parameters, clientSecret };
}

/** Sentences that say who loses what. */
export function lossesIn({ suspended, demoted, signedOut, firstSignIns }: SsoPreview): string[] {
  const where = ({ email, workspaces }: SsoPreview['suspended'][number]): string =>
    `${email} (${workspaces.join(', ')})`;
  return [
    ...naming('Suspended', suspended.map(where)),
    ...naming(
      'No longer admins, which ends their invitations, webhooks and platform keys',
      demoted.map(where),
    ),
    ...naming('Their password stops working', signedOut),
    ...firstSignIns.flatMap(({ email, hasPassword, losses }) =>
      naming(`At a first single sign-on, ${email} loses`, [
        ...(hasPassword ? ['the password'] : []),
        ...losses,
      ]),
    ),
  ];
}

function parameter(text: string, before: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^(\w+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Give NAME=value.');
  return { ...before, [name]: value! };
}
