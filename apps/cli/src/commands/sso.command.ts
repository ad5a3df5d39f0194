import { type Command, InvalidArgumentError } from 'commander';
import type { Mapping, SsoInput, SsoView } from '#admin/sso.schema';
import { route, withQuery } from '../api/admin-api.js';
import { CliError, unless } from '../terminal/cli-error.js';
import { fieldsOf, tableOf } from '../terminal/output.js';
import { requireConsent, requireSecrets } from '../terminal/prompts.js';
import type { CommandContext } from './command-context.js';
import { withStandingOptions } from './invitations.command.js';
import { hintAtForce, list, requireChange } from './options.js';

type Guards = { force?: boolean; yes?: boolean };
type SetOptions = Partial<Omit<SsoInput, 'clientSecret' | 'mappings' | 'parameters'>> &
  Guards & { askClientSecret?: boolean; parameter?: Record<string, string>; removeParameter?: string[] };

const SSO = '/api/v1/sso';
const GROUP = `a value of the groups claim, or '*' for everybody`;

export function define(sso: Command, context: CommandContext): void {
  const read = (): Promise<SsoView> => context.api.get<SsoView>(SSO).catch(hintAtSetUp);

  /** The API takes the settings whole. */
  async function save(
    stored: SsoView | undefined,
    changes: Partial<SsoInput>,
    force?: boolean,
  ): Promise<SsoView> {
    const { redirectUris, withoutRefreshToken, ...kept } = stored ?? ({ mappings: [] } as Partial<SsoView>);
    const path = withQuery(SSO, { force });
    const saved = await context.api.request<SsoView>('PUT', path, { ...kept, ...changes }).catch(hintAtForce);
    context.output.result(saved, linesOf(saved));
    return saved;
  }

  const isMappingOf = (group: string) => (mapping: Mapping) =>
    mapping.providerGroup === group && mapping.workspace === context.workspace;

  sso
    .command('show', { isDefault: true })
    .description('show the settings and mappings')
    .action(async () => {
      const stored = await read();
      context.output.result(stored, linesOf(stored));
    });

  withGuards(sso.command('set'))
    .description('set it up, or change the settings that you give')
    .option('--issuer <url>', 'of the OpenID Connect provider')
    .option('--client-id <id>', 'with a new one or a new issuer, the secret is asked for, or read from stdin')
    .option('--ask-client-secret', 'replace the secret alone')
    .option('--name <text>', 'shown on the button')
    .option('--scopes <scopes>', 'the whole list, separated by commas', list)
    .option('--parameter <name=value>', 'add it to the authorization request', parameter)
    .option('--remove-parameter <name>', 'stop adding it', list)
    .option('--groups-claim <name>', 'the claim that has the groups')
    .option('--trust-emails', 'take an address as verified if the provider does not say')
    .option('--no-trust-emails', 'only if it says so')
    .option('--password-sign-in', 'passwords work as well')
    .option('--no-password-sign-in', 'passwords and invitations stop working')
    .action(async ({ force, yes, ...options }: SetOptions) => {
      const { api, output, terminal } = context;
      const { askClientSecret, parameter: added, removeParameter = [], ...changes } = requireChange(options);
      const stored = await api.get<SsoView>(SSO).catch(unless('notFound'));
      const { issuer, clientId } = { ...stored, ...changes };
      if (!issuer || !clientId) throw new CliError('invalid', 'To set it up, give --issuer and --client-id.');
      const isNewClient = issuer !== stored?.issuer || clientId !== stored.clientId;
      const warnings = warningsOf(stored, changes, isNewClient);
      if (warnings.length > 0) await requireConsent(terminal, `${warnings.join(' ')} Go on?`, yes);
      const [clientSecret] = await requireSecrets(
        terminal,
        isNewClient || askClientSecret ? ['clientSecret'] : [],
      );
      const parameters = { ...stored?.parameters, ...added };
      for (const name of removeParameter) delete parameters[name];
      const { mappings } = await save(stored, { ...changes, parameters, clientSecret }, force);
      if (mappings.length === 0) output.remark('It lets nobody in yet. Next: toolgate sso map GROUP');
    });

  withStandingOptions(withGuards(sso.command('map')))
    .description("let a group of the provider's into this workspace, or change what it gives")
    .argument('<provider-group>', GROUP)
    .action(async (providerGroup: string, { force, yes, ...standing }: Partial<Mapping> & Guards) => {
      const stored = await read();
      const [earlier, ...further] = stored.mappings.filter(isMappingOf(providerGroup));
      if (further.length > 0)
        throw new CliError(
          'conflict',
          `${providerGroup} has several mappings to this workspace. Unmap it first.`,
        );
      if (earlier?.role === 'admin' && standing.role && standing.role !== 'admin') {
        const question = `Whoever is an admin through ${providerGroup} alone loses their webhooks, platform keys and invitations. Go on?`;
        await requireConsent(context.terminal, question, yes);
      }
      // The API has defaults for the role and the groups.
      const mapping = { ...earlier, providerGroup, workspace: context.workspace, ...standing } as Mapping;
      await save(
        stored,
        { mappings: [...stored.mappings.filter((each) => each !== earlier), mapping] },
        force,
      );
    });

  withGuards(sso.command('unmap'))
    .description("stop letting a group of the provider's into this workspace")
    .argument('<provider-group>', GROUP)
    .action(async (group: string, { force, yes }: Guards) => {
      const stored = await read();
      const mappings = stored.mappings.filter((mapping) => !isMappingOf(group)(mapping));
      if (mappings.length === stored.mappings.length)
        throw new CliError('notFound', `${group} has no mapping to the workspace ${context.workspace}.`);
      const question = `Whoever is in ${context.workspace} through ${group} alone is suspended, and others may get a lower role. Go on?`;
      await requireConsent(context.terminal, question, yes);
      await save(stored, { mappings }, force);
    });

  sso
    .command('unlink <email>')
    .description('free an address that has passed to somebody else at the provider')
    .option('-y, --yes', 'do not ask')
    .action(async (email: string, { yes }: Guards) => {
      const question = `Unlink ${email}? That ends their sessions, keys, webhooks and sign-ins at upstreams in every workspace.`;
      await requireConsent(context.terminal, question, yes);
      await context.api.request('DELETE', SSO + route('identities', email));
      context.output.result({ unlinked: email }, [
        `Unlinked ${email}, who is suspended until somebody signs in with the address.`,
      ]);
    });

  withGuards(sso.command('remove'))
    .description('end single sign-on')
    .action(async ({ force, yes }: Guards) => {
      const { issuer } = await read();
      const question = `End single sign-on at ${issuer}? Its mappings are lost, and everybody who uses it is suspended in every workspace.`;
      await requireConsent(context.terminal, question, yes);
      await context.api.request('DELETE', withQuery(SSO, { force })).catch(hintAtForce);
      context.output.result({ removed: issuer }, ['Single sign-on has ended.']);
    });
}

function withGuards(command: Command): Command {
  return command
    .option('--force', 'although a workspace is left without an admin who can sign in')
    .option('-y, --yes', 'do not ask');
}

function parameter(text: string, before: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^(\w+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Give NAME=value.');
  return { ...before, [name]: value! };
}

function warningsOf(stored: SsoView | undefined, changes: Partial<SsoInput>, isNewClient: boolean): string[] {
  return [
    !stored &&
      "A person's first single sign-on ends their password, keys, webhooks and sign-ins at upstreams, agents' keys that they made included.",
    stored && isNewClient && 'Everybody who uses single sign-on is suspended until they sign in again.',
    changes.passwordSignIn === false &&
      stored?.passwordSignIn !== false &&
      'Passwords and invitations stop working, and whoever has signed in with a password is signed out.',
  ].filter((warning) => typeof warning === 'string');
}

function hintAtSetUp(error: unknown): never {
  if (error instanceof CliError && error.kind === 'notFound')
    error.details.push('To set it up: toolgate sso set --issuer URL --client-id ID');
  throw error;
}

function linesOf({ mappings, ...settings }: SsoView): string[] {
  const table = tableOf(mappings, {
    'PROVIDER GROUP': ({ providerGroup }) => providerGroup,
    WORKSPACE: ({ workspace }) => workspace,
    ROLE: ({ role }) => role,
    GROUPS: ({ groups }) => groups,
  });
  return [...fieldsOf(settings), ...(table.length > 0 ? ['', ...table] : [])];
}
