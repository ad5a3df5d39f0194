import { type Command, Option } from 'commander';
import type { NewSink, SinkPatch, SinkView } from '#admin/sink.schema';
import type { SinkTest } from '#contracts/sinks';
import { route } from '../api/admin-api.js';
import { CliError } from '../terminal/cli-error.js';
import { shellWord } from '../terminal/output.js';
import { requireConsent, requireSecrets } from '../terminal/prompts.js';
import type { CommandContext } from './command-context.js';
import { choice, list, requireChange } from './options.js';

const TYPES: NewSink['type'][] = ['http', 'otlp'];
const STARTS: NewSink['from'][] = ['beginning', 'now'];

interface DestinationOptions {
  url?: string;
  header?: string[];
}

export function define(sinks: Command, context: CommandContext): void {
  async function pathOf(name: string, ...more: string[]): Promise<string> {
    const all = await context.api.list<SinkView>('/audit/sinks');
    const found = all.find((each) => each.name === name) ?? all.find(({ id }) => id === name);
    if (!found) throw new CliError('notFound', `There is no sink "${name}".`);
    return route('audit', 'sinks', found.id, ...more);
  }

  async function destinationOf({ url, header = [] }: DestinationOptions): Promise<SinkPatch> {
    if (header.some((name) => /[\s:=]/.test(name)))
      throw new CliError(
        'invalid',
        '--header takes only a name. The value is asked for, or read from stdin.',
      );
    const names = [...(url === '-' ? ['url'] : []), ...header];
    const secrets = names.length > 0 ? await requireSecrets(context.terminal, names) : [];
    return {
      url: url === '-' ? secrets.shift() : url,
      headers:
        header.length > 0 ? Object.fromEntries(header.map((name, at) => [name, secrets[at]!])) : undefined,
    };
  }

  sinks
    .command('list', { isDefault: true })
    .description('list the sinks with their status and lag')
    .action(async () =>
      context.output.list(await context.api.list<SinkView>('/audit/sinks'), {
        NAME: ({ name }) => name,
        TYPE: ({ type }) => type,
        URL: ({ url }) => url,
        STATUS: ({ status, orphaned }) => (orphaned ? `${status}, orphaned` : status),
        LAG: ({ lagRecords, lagSeconds }) =>
          lagRecords ? `${lagRecords} (${Math.round(lagSeconds!)} s)` : lagRecords,
        LOST: ({ lostRecords }) => lostRecords,
        ERROR: ({ lastError }) => lastError,
      }),
    );

  sinks
    .command('show <name>')
    .description('show every setting')
    .action(async (name: string) => context.output.record(await context.api.get(await pathOf(name))));

  sinks
    .command('add')
    .description('stream the audit log to a URL')
    .argument('<name>')
    .argument('[url]', '"-" or none asks for a URL that holds a secret', '-')
    .addOption(choice('--type <type>', 'JSON lines, or OTLP/HTTP logs', TYPES).default('http'))
    .option('--header <name>', 'send this header, whose value is asked for', list)
    .addOption(choice('--from <start>', 'where in the log it starts', STARTS).default('beginning'))
    .action(
      async (name: string, url: string, { header, ...options }: DestinationOptions & Partial<NewSink>) => {
        const body = { name, ...options, ...(await destinationOf({ url, header })) };
        const added = await context.api.request<SinkView>('POST', '/audit/sinks', body);
        context.output.result(added, [`Added the sink ${added.name}.`]);
        context.output.remark(`Next: toolgate sinks test ${shellWord(added.name)}`);
      },
    );

  sinks
    .command('update <name>')
    .description('change its name, URL or headers; it keeps its place in the log')
    .option('--name <text>', 'the new name')
    .option('--url <url>', '"-" asks for a URL that holds a secret')
    .option('--header <name>', 'send this header, whose value is asked for; those not named go', list)
    .addOption(new Option('--remove-headers', 'send no headers').conflicts('header'))
    .action(
      async (name: string, options: DestinationOptions & { name?: string; removeHeaders?: boolean }) => {
        const path = await pathOf(name);
        const patch = {
          name: options.name,
          ...(await destinationOf(options)),
          ...(options.removeHeaders && { headers: {} }),
        };
        const changed = await context.api.request<SinkView>('PATCH', path, requireChange(patch));
        context.output.result(changed, [`Changed the sink ${changed.name}.`]);
      },
    );

  sinks
    .command('test <name>')
    .description('send it its latest record again')
    .action(async (name: string) => {
      const test = await context.api.request<SinkTest>('POST', await pathOf(name, 'test'));
      context.output.result(test, test.error ? [] : [`Record ${test.sequence} was delivered to ${name}.`]);
      if (test.error) throw new CliError('upstream', `The test of ${name} failed. ${test.error}`);
    });

  sinks
    .command('adopt <name>')
    .description('become its owner, and so vouch for where it sends')
    .action(async (name: string) => {
      const adopted = await context.api.request<SinkView>('POST', await pathOf(name, 'adopt'));
      context.output.result(adopted, [`Adopted the sink ${adopted.name}, which sends to ${adopted.url}.`]);
    });

  sinks
    .command('remove <name>')
    .description('stop sending, and delete its URL, headers and place in the log')
    .option('-y, --yes', 'do not ask')
    .action(async (name: string, { yes }: { yes?: boolean }) => {
      const path = await pathOf(name);
      await requireConsent(
        context.terminal,
        `Remove the sink ${name}? It gets no more of the audit log.`,
        yes,
      );
      await context.api.request('DELETE', path);
      context.output.result({ removed: name }, [`Removed the sink ${name}.`]);
    });
}
