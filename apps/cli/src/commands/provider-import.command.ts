import { type Command, InvalidArgumentError } from 'commander';
import type { ImportResult, ProviderImport } from '#admin/provider.schema';
import type { Provider } from '#contracts/provider';
import { documentAt, requestImport } from '../api/provider-import.js';
import { CliError } from '../terminal/cli-error.js';
import { counted, fieldsOf, tableOf } from '../terminal/output.js';
import { RISKS, SCHEMES } from './choices.js';
import type { CommandContext } from './command-context.js';
import { choice, list } from './options.js';
import { askAbout, changeLines } from './provider-changes.js';

type Pairs = Record<string, string>;
type ImportOptions = Pick<
  ProviderImport,
  'id' | 'name' | 'hosts' | 'scheme' | 'baseUrl' | 'fresh' | 'dryRun'
> &
  Partial<Record<'keyHeader' | 'keyFormat' | 'authorizationUrl' | 'tokenUrl', string>> & {
    variable?: Pairs;
    risk?: Pairs;
    yes?: boolean;
  };

export function defineImportCommand(providers: Command, context: CommandContext): void {
  providers
    .command('import')
    .description('add a provider from an OpenAPI document, or import one again')
    .usage('[options] [file-or-url]')
    .argument(
      '[file-or-url...]',
      'OpenAPI 3 or Swagger 2, in JSON or YAML. Left out, the URL that --id was imported from',
    )
    .option('--id <id>', "in place of one made from the document's title")
    .option('--name <text>', "in place of the document's title")
    .option('--base-url <url>', "in place of the document's server")
    .option('--variable <name=value>', "of the document's server URL; may be repeated", pairs())
    .option('--hosts <hosts>', "in place of the document's, separated by commas", list)
    .addOption(choice('--scheme <scheme>', "in place of the document's", SCHEMES))
    .option('--key-header <name>', 'it takes an API key in this header')
    .option('--key-format <text>', 'how the key is sent, as in "Bearer {key}"')
    .option('--authorization-url <url>', 'with --token-url: it takes OAuth')
    .option('--token-url <url>', 'where its tokens come from')
    .option('--risk <operation=class>', 'give an operation another risk class; may be repeated', pairs(RISKS))
    .option('--fresh', 'keep no option, class or edit from earlier imports')
    .option('--dry-run', 'show the operations and what would change, and save nothing')
    .option('-y, --yes', 'do not ask')
    .action(async (words: string[], { yes, ...options }: ImportOptions) => {
      // "import ID FILE" is short for "import FILE --id ID".
      if (words.length === 2) options.id ??= words.shift();
      if (words.length > 1 || !(words[0] ?? options.id))
        throw new CliError(
          'invalid',
          'Give one file or URL, or --id to import a provider again from its URL.',
        );
      const body = { ...bodyOf(options), ...(words[0] && (await documentAt(words[0]))) };
      const result = await runImport(context, body, yes).catch(hintAtOptions);
      context.output.result(result, linesOf(result, options.dryRun));
      if (options.dryRun)
        context.output.remark(result.exists ? 'Nothing was changed.' : 'Nothing was added.');
    });
}

async function runImport(
  context: CommandContext,
  body: { id?: string; dryRun?: boolean },
  yes?: boolean,
): Promise<ImportResult> {
  const send = (more: object = {}): Promise<ImportResult> =>
    requestImport(context.api, { ...body, ...more }, context.isJson);
  return send().catch(async (error: CliError) => {
    if (error.code !== 'conflict' || body.id || body.dryRun) throw error;
    // Two documents can have the same title, so a person is asked before one takes the place of the other.
    const { provider, changes } = await send({ dryRun: true });
    await askAbout(context, changes, `The provider ${provider.id} exists. Import this document for it?`, yes);
    return send({ id: provider.id });
  });
}

function bodyOf({
  keyHeader,
  keyFormat,
  authorizationUrl,
  tokenUrl,
  variable,
  risk,
  ...options
}: ImportOptions): object {
  const oauth = authorizationUrl || tokenUrl ? { authorizationUrl, tokenUrl } : undefined;
  const isOwnHeader = keyHeader && keyHeader.toLowerCase() !== 'authorization';
  const format = keyFormat ?? (isOwnHeader ? '{key}' : undefined);
  const apiKey = keyHeader || keyFormat ? { header: keyHeader, format } : undefined;
  return { apiKey, oauth, variables: variable, risks: risk, ...options };
}

const pairs =
  (values?: readonly string[]) =>
  (text: string, before: Pairs = {}): Pairs => {
    const [, name, value = ''] = (values ? /^(.+)=(.*)$/ : /^(.+?)=(.*)$/).exec(text) ?? [];
    if (name && (!values || values.includes(value))) return { ...before, [name]: value };
    throw new InvalidArgumentError(`Give NAME=${values?.join(', =') ?? 'VALUE'}.`);
  };

/** The API asks for fields, which here are options. */
function withOptions(advice: string): string {
  return advice
    .replace(
      /\b(give|or) (hosts|baseUrl|variables|id)\b/g,
      (_all, word: string, field: string) =>
        `${word} --${{ baseUrl: 'base-url', variables: 'variable' }[field] ?? field}`,
    )
    .replace(/(?<=give )oauth or apiKey/i, '--key-header, or oauth')
    .replace(/(?<=give |--key-header, or )oauth\b/i, '--authorization-url and --token-url');
}

/** For a `catch`. */
function hintAtOptions(error: unknown): never {
  if (error instanceof CliError) error.message = withOptions(error.message);
  throw error;
}

function linesOf(result: ImportResult, dryRun?: boolean): string[] {
  const { provider, operations, skipped, notes, exists, changes } = result;
  const { id, name, scheme, hosts } = provider;
  const table = tableOf(operations, {
    OPERATION: (each) => each.id,
    RISK: ({ risk }) => risk,
    SCOPE: ({ scope }) => scope,
    ENDPOINT: ({ endpoint }) => endpoint,
    ...(operations.some(({ why }) => why) && { 'WHY THIS CLASS': ({ why }) => why }),
  });
  return [
    ...(dryRun || !exists
      ? [...fieldsOf({ id, name, scheme, hosts, auth: authTypesOf(provider) }), '', ...table, '']
      : []),
    ...skipped.map(({ endpoint, reason }) => `Left out: ${endpoint}: ${reason}`),
    ...notes.map(withOptions),
    ...changeLines(changes),
    ...(dryRun && !exists ? [] : [outcomeOf(result, dryRun)]),
  ];
}

function outcomeOf({ provider, operations, exists, changes, held }: ImportResult, dryRun?: boolean): string {
  const { id } = provider;
  if (!exists)
    return `Added the provider ${id} with ${counted(operations.length, 'operation')}. ${nextStep(provider)}`;
  if (changes.length === 0) return `The document does not differ from the provider ${id}.`;
  const extent = counted(changes.length, 'change');
  if (dryRun) return `${extent} would ${held ? 'be held, since it has accounts' : 'apply at once'}.`;
  return held
    ? `${extent} held, since it has accounts. Next: toolgate providers accept ${id} --all`
    : `Made ${extent} to the provider ${id}.`;
}

export function authTypesOf({ oauth, apiKey }: Provider): string[] {
  return oauth || apiKey ? [...(oauth ? ['oauth'] : []), ...(apiKey ? ['api_key'] : [])] : ['none'];
}

export function nextStep({ id, apiKey, oauth }: Provider): string {
  return `Next: toolgate accounts add LABEL ${id} --auth ${apiKey ? 'api_key' : oauth ? 'oauth --client-id ID' : 'none'}`;
}
