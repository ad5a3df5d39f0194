import type { Command } from 'commander';
import type { InspectionPatch, InspectionView, SavedInspection } from '#admin/inspection.schema';
import { route } from '../api/admin-api.js';
import { isService, nameOfDetector, titleOfInspection } from '../api/inspection-title.js';
import { CliError } from '../terminal/cli-error.js';
import { type Columns, tableOf } from '../terminal/output.js';
import { askIfAttended, requireSecrets } from '../terminal/prompts.js';
import { BINARY_HANDLINGS, DETECTORS, INSPECTED_SIDES, INSPECTION_ACTIONS } from './choices.js';
import type { CommandContext } from './command-context.js';
import { choice, choices, count, idFrom, requireChange } from './options.js';

/** `false` comes from an option such as --no-pattern. */
type Options = Omit<InspectionPatch, 'detect' | 'name'> & {
  name?: string | false;
  detect?: string[] | false;
  pattern?: string[] | false;
  patternName?: string[];
  service?: string | false;
  serviceName?: string;
  serviceTimeoutMs?: number;
};

const COLUMNS: Columns<InspectionView> = {
  ID: ({ id }) => id,
  NAME: ({ name }) => name,
  CONNECTION: ({ connection }) => connection,
  TARGET: ({ target }) => target,
  ON: ({ on }) => on,
  DETECT: ({ detect }) => detect.map(nameOfDetector),
  ACTION: ({ action }) => action,
  NOTE: ({ action, binary, service, matchesNothing }) =>
    [
      service?.ended && 'its outside service has ended, so calls fail',
      action !== 'flag' && binary === 'pass' && 'binary content passes',
      matchesNothing && 'matches nothing',
    ]
      .filter(Boolean)
      .join(', ') || null,
};

const repeated = (text: string, before?: string[] | false): string[] => [...(before || []), text];

function withSettings(command: Command, isNew: boolean): Command {
  return command
    .addOption(choice('--on <side>', 'what is inspected', INSPECTED_SIDES).makeOptionMandatory(isNew))
    .addOption(
      choice(
        '--action <action>',
        'on a finding; only arguments can be reviewed',
        INSPECTION_ACTIONS,
      ).makeOptionMandatory(isNew),
    )
    .addOption(choices('--detect <names>', 'built-in detectors', DETECTORS))
    .option('--pattern <regex>', 'in the syntax of RE2; may be repeated', repeated)
    .option('--pattern-name <name>', 'what each pattern is called, in their order', repeated)
    .option('--service <url>', 'an outside service, for admins; "-" asks for a URL that holds a secret')
    .option('--service-name <name>', 'what its findings are called')
    .option('--service-timeout-ms <n>', 'after which the call fails; at first 2000', count)
    .addOption(
      choice('--binary <handling>', 'of images and the like, unless it only flags', BINARY_HANDLINGS),
    )
    .option('--name <text>', 'for lists and the audit log');
}

export function define(inspections: Command, context: CommandContext): void {
  const { output } = context;
  const show = (inspection: SavedInspection): void => {
    const { detect, secret } = inspection;
    const details = detect.flatMap((each) => {
      if (typeof each === 'string') return [];
      return isService(each)
        ? `Outside service ${each.name}: ${each.url}, within ${each.timeoutMs} ms`
        : `Pattern ${each.name}: ${each.pattern}`;
    });
    if (secret) details.push(`Signing secret: ${secret}`);
    output.result(inspection, [
      ...tableOf([inspection], COLUMNS),
      ...(details.length > 0 ? ['', ...details] : []),
    ]);
    if (secret) output.remark('The signing secret is not shown again.');
  };
  const subcommand = (name: string, description: string): Command =>
    inspections
      .command(name)
      .description(description)
      .argument('<id>', 'as the list shows it', idFrom('inspections'));

  inspections
    .command('list', { isDefault: true })
    .description('list the inspections that you manage')
    .option('--connection <label>', 'only those of this server or account')
    .action(async (query: { connection?: string }) =>
      output.list(await context.api.list<InspectionView>('/inspections', query), COLUMNS),
    );

  subcommand('show', 'show an inspection with its patterns and its outside service').action(
    async (id: string) => show(await context.api.get(route('inspections', id))),
  );

  withSettings(inspections.command('add'), true)
    .description('add an inspection')
    .argument('<connection>', `a server, an account, or '*' for all`)
    .argument('[target]', `a tool, a scope, prompt:NAME, resource:URI, a risk class or '*'`, '*')
    .option('--force', 'although the server does not list the tool or prompt')
    .action(async (connection: string, target: string, options: Options) => {
      const settings = await settingsOf(context, options);
      if (!settings.detect) throw new CliError('invalid', 'Give --detect, --pattern or --service.');
      show(await context.api.request('POST', '/inspections', { connection, target, ...settings }));
    });

  withSettings(
    subcommand(
      'update',
      'change an inspection; --detect, --pattern and --service each replace their own kind',
    ),
    false,
  )
    .option('--no-detect', 'take the built-in detectors away')
    .option('--no-pattern', 'take the patterns away')
    .option('--no-service', 'take the outside service away')
    .option('--no-name', 'take the name away')
    .action(async (id: string, options: Options) => {
      const path = route('inspections', id);
      const patch = await settingsOf(context, requireChange(options), await context.api.get(path));
      show(await context.api.request('PATCH', path, patch));
    });

  subcommand('remove', 'remove an inspection')
    .option('-y, --yes', 'do not ask')
    .action(async (id: string, { yes }: { yes?: boolean }) => {
      const path = route('inspections', id);
      await askIfAttended(
        context.terminal,
        yes,
        async () => `Remove the inspection "${titleOfInspection(await context.api.get(path))}"?`,
      );
      await context.api.request('DELETE', path);
      output.result({ removed: id }, [`Removed the inspection ${id}.`]);
    });
}

/** The fields of a request. Detectors of a kind that the options do not speak of stay as they are `before`. */
async function settingsOf(
  { terminal }: CommandContext,
  { name, detect, pattern, patternName = [], service, serviceName, serviceTimeoutMs, ...plain }: Options,
  before?: InspectionView,
): Promise<Record<string, unknown>> {
  const settings = { ...plain, name: name === false ? null : name };
  if (patternName.length > (pattern || []).length)
    throw new CliError('invalid', 'Give a --pattern for each --pattern-name.');
  if ([detect, pattern, service, serviceName, serviceTimeoutMs].every((each) => each === undefined))
    return settings;
  if (before?.service?.ended && service === undefined)
    throw new CliError('invalid', 'Its outside service has ended. Give --service or --no-service too.');

  const old = before?.detect ?? [];
  const oldService = old.find(isService);
  const [url] = service === '-' ? await requireSecrets(terminal, ['url']) : [service ?? oldService?.url];
  if (!url && (serviceName ?? serviceTimeoutMs)) throw new CliError('invalid', 'Give --service too.');
  const patterns = pattern && pattern.map((each, at) => ({ pattern: each, name: patternName[at] }));
  const timeoutMs = serviceTimeoutMs ?? oldService?.timeoutMs;
  return {
    ...settings,
    detect: [
      ...((detect ?? old.filter((each) => typeof each === 'string')) || []),
      ...((patterns ?? old.filter((each) => typeof each === 'object' && !isService(each))) || []),
      ...(url ? [{ url, name: serviceName ?? oldService?.name, timeoutMs }] : []),
    ],
  };
}
