import type { Command } from 'commander';
import type { Mapping, SsoPreview, SsoTest, SsoView } from '#admin/sso.schema';
import { route, withQuery } from '../api/admin-api.js';
import { CliError, unless } from '../terminal/cli-error.js';
import { fieldsOf, tableOf } from '../terminal/output.js';
import { requireConsent } from '../terminal/prompts.js';
import type { CommandContext } from './command-context.js';
import { withStandingOptions } from './invitations.command.js';
import { hintAtForce, requireChange } from './options.js';
import {
  lossesIn,
  type SettingOptions,
  type Settings,
  settingsOf,
  withSettingOptions,
} from './sso-settings.js';

type Guards = { force?: boolean; yes?: boolean };

const SSO = '/api/v1/sso';
const GROUP = `a value of the groups claim, or '*' for everybody`;

export function define(sso: Command, context: CommandContext): void {
  const read = (): Promise<SsoView> => context.api.get<SsoView>(SSO).catch(hintAtSetUp);
  const find = (): Promise<SsoView | undefined> => read().catch(unless('notFound'));
  const preview = (settings: Settings | null): Promise<SsoPreview> =>
    context.api.request('POST', `${SSO}/preview`, { settings });
  const isMappingOf = (group: string) => (mapping: Mapping) =>
    mapping.providerGroup === group && mapping.workspace === context.workspace;

  async function save(
    stored: SsoView | undefined,
    settings: Settings,
    { force, yes }: Guards,
  ): Promise<void> {
    const { api, output, terminal } = context;
    if (!yes) {
      // Only what this change adds is worth a question.
      const known = new Set(stored && lossesIn(await preview(await settingsOf(terminal, stored))));
      const losses = lossesIn(await preview(settings)).filter((loss) => !known.has(loss));
      if (losses.length > 0) await requireConsent(terminal, [...losses, 'Save it?']);
    }
    const saved = await api.request<SsoView>('PUT', withQuery(SSO, { force }), settings).catch(hintAtForce);
    output.result(saved, linesOf(saved));
    if (saved.mappings.length === 0) output.remark('It lets nobody in. Next: toolgate sso map GROUP');
  }

  async function remap(stored: SsoView, mappings: Mapping[], guards: Guards): Promise<void> {
    await save(stored, { ...(await settingsOf(context.terminal, stored)), mappings }, guards);
  }

  sso
    .command('show', { isDefault: true })
    .description('show the settings and mappings')
    .action(async () => {
      const stored = await read();
      context.output.result(stored, linesOf(stored));
    });

  withSettingOptions(sso.command('test'))
    .description('print a link at which to try a sign-in, with these options; it changes nothing')
    .action(async (options: SettingOptions) => {
      const settings = await settingsOf(context.terminal, await find(), options);
      const test = await context.api.request<SsoTest>('POST', `${SSO}/test`, settings);
      context.output.remark(`Open this in a browser before ${test.expiresAt}:`);
      context.output.result(test, [test.url]);
    });

  withGuards(withSettingOptions(sso.command('set')))
    .description('set it up, or change the settings that you give')
    .action(async ({ force, yes, ...options }: SettingOptions & Guards) => {
      const stored = await find();
      if (stored) requireChange(options);
      await save(stored, await settingsOf(context.terminal, stored, options), { force, yes });
    });

  withGuards(withStandingOptions(sso.command('map')))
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
      // The API has defaults for the role and the groups.
      const mapping = { ...earlier, providerGroup, workspace: context.workspace, ...standing } as Mapping;
      await remap(stored, [...stored.mappings.filter((each) => each !== earlier), mapping], { force, yes });
    });

  withGuards(sso.command('unmap'))
    .description("stop letting a group of the provider's into this workspace")
    .argument('<provider-group>', GROUP)
    .action(async (group: string, guards: Guards) => {
      const stored = await read();
      const mappings = stored.mappings.filter((mapping) => !isMappingOf(group)(mapping));
      if (mappings.length === stored.mappings.length)
        throw new CliError('notFound', `${group} has no mapping to the workspace ${context.workspace}.`);
      await remap(stored, mappings, guards);
    });

  sso
    .command('unlink <email>')
    .description('free an address that has passed to somebody else at the provider')
    .option('-y, --yes', 'do not ask')
    .action(async (email: string, { yes }: Guards) => {
      const loss = `This ends the sessions, keys, webhooks and upstream sign-ins of ${email}, in every workspace.`;
      await requireConsent(context.terminal, [loss, 'Unlink them?'], yes);
      await context.api.request('DELETE', SSO + route('identities', email));
      context.output.result({ unlinked: email }, [
        `Unlinked ${email}, who is suspended until somebody signs in with the address.`,
      ]);
    });

  withGuards(sso.command('remove'))
    .description('end single sign-on')
    .action(async ({ force, yes }: Guards) => {
      const { issuer } = await read();
      const question = `End single sign-on at ${issuer}, and delete its settings and mappings?`;
      await requireConsent(context.terminal, [...lossesIn(await preview(null)), question], yes);
      await context.api.request('DELETE', withQuery(SSO, { force })).catch(hintAtForce);
      context.output.result({ removed: issuer }, ['Single sign-on has ended.']);
    });
}

function withGuards(command: Command): Command {
  return command
    .option('--force', 'although a workspace is left without an admin who can sign in')
    .option('-y, --yes', 'do not ask');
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
