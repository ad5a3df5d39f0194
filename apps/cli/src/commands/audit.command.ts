import { pipeline } from 'node:stream/promises';
import { setTimeout as delay } from 'node:timers/promises';
import type { Command } from 'commander';
import type { ActivityQuery, ExportQuery, PublicKey } from '#admin/audit.schema';
import type { Payload } from '#admin/payload.schema';
import type { Activity } from '#contracts/activity';
import type { AuditFilter, AuditItem, AuditPage } from '#contracts/audit';
import { INCOMPLETE_HEADER } from '#contracts/page';
import { route, withQuery } from '../api/admin-api.js';
import { AUDIT_COLUMNS, auditLine } from '../audit/audit-columns.js';
import { AuditFollower } from '../audit/audit-follower.js';
import { payloadLines } from '../audit/payload-lines.js';
import { timelineLines } from '../audit/timeline-lines.js';
import { CliError } from '../terminal/cli-error.js';
import { counted, fieldsOf, printableText } from '../terminal/output.js';
import { writeWholeFile } from '../terminal/text-file.js';
import { ACTIVITY_RANGES, AUDIT_KINDS, EFFECTS, EXPORT_FORMATS } from './choices.js';
import type { CommandContext } from './command-context.js';
import { choice, count, idFrom, time } from './options.js';

type Search = AuditFilter & { all?: boolean };

const POLL_MS = 500;
const BEHIND = 'Recent records may be missing: the audit service is behind.';

export function define(audit: Command, context: CommandContext): void {
  withFilters(audit.command('list', { isDefault: true }))
    .description('search the log, newest first')
    .option('-n, --limit <n>', 'how many', count, 100)
    .option('--all', 'every item that matches')
    .option('--instance', 'with the admin key: the counts of attempts that belong to no workspace')
    .action(({ instance, ...search }: Search & { instance?: boolean }) =>
      find(context, instance ? '/api/v1/audit' : '/audit', search, (items) =>
        context.output.list(items, AUDIT_COLUMNS),
      ),
    );

  withFilters(audit.command('timeline'))
    .description('show what one agent or person did, oldest first, with findings and marks')
    .option('-n, --limit <n>', 'how many of the latest', count, 100)
    .option('--all', 'every item that matches')
    .action((search: Search) => {
      if (!search.agent && !search.person) throw new CliError('invalid', 'Give --agent or --person.');
      return find(context, '/audit', search, (newestFirst) => {
        const items = newestFirst.toReversed();
        context.output.result(items, items.flatMap(timelineLines));
        if (items.length === 0) context.output.remark('None.');
      });
    });

  withFilters(audit.command('tail'))
    .description('print items as they come, until Ctrl-C; with --json, one on each line')
    .option('-n, --limit <n>', 'how many earlier ones to begin with', count, 10)
    .action(({ limit, ...filter }: AuditFilter) =>
      tail(context, new AuditFollower(context.api, filter, limit)),
    );

  withFilters(audit.command('export'))
    .description('download the log; unfiltered JSON Lines can be verified')
    .addOption(choice('--format <format>', 'of the file', EXPORT_FORMATS).default('jsonl'))
    .option('-o, --output <file>', 'in place of stdout; written whole or not at all')
    .action(async ({ output, ...query }: ExportQuery & { output?: string }) => {
      const bytes = context.api.download(withQuery('/audit/export', query), (headers) => {
        if (headers[INCOMPLETE_HEADER]) context.output.remark(`${BEHIND} Export again later.`);
      });
      const { stdout } = context.terminal;
      if (output) return writeWholeFile(output, bytes);
      // A file must have the exact bytes, and a terminal must not obey them.
      if (stdout.isTTY) for await (const chunk of bytes) stdout.write(printableText(chunk.toString()));
      else await pipeline(bytes, stdout, { end: false }).catch(ignoreClosedPipe);
    });

  audit
    .command('payload')
    .description("for admins and auditors: print a call's arguments and result; each reading is recorded")
    .argument('<id>', 'of the call', idFrom('audit timeline'))
    .action(async (id: string) => {
      const payload = await context.api.get<Payload>(route('audit', id, 'payload'));
      context.output.result(payload, payloadLines(payload));
    });

  audit
    .command('activity')
    .description('count calls, decisions and errors; with --json, also step by step')
    .addOption(choice('--range <range>', 'how far back', ACTIVITY_RANGES).default('24h'))
    .action(async (query: ActivityQuery) => {
      const activity = await context.api.get<Activity>('/activity', query);
      context.output.result(activity, fieldsOf({ ...query, ...activity.total }));
      if (activity.incomplete) context.output.remark(`${BEHIND} Try again later.`);
    });

  audit
    .command('verify [file]')
    .description('check the hash chain and its signatures: the live log, or an export offline')
    .option('--public-key <file>', 'for an export: what "toolgate audit public-key" printed')
    .action(async (file: string | undefined, { publicKey }: { publicKey?: string }) => {
      if ((file === undefined) !== (publicKey === undefined))
        throw new CliError('invalid', 'Give an export and --public-key together, or neither.');
      const { verifyFile, verifyLive } = await import('../audit/audit-verifier.js');
      const verdict = await (file === undefined ? verifyLive(context.api) : verifyFile(file, publicKey!));
      const { workspace, records, firstSequence, signedAt, fault } = verdict;
      const extent = `${counted(records, 'record')} from number ${firstSequence}, signed at ${signedAt}`;
      context.output.result(verdict, fault ? [] : [`The log of ${workspace} is intact: ${extent}.`]);
      if (fault)
        throw new CliError(
          'brokenChain',
          `The log of ${workspace} is broken at record ${fault.sequence}. ${fault.reason}`,
        );
    });

  audit
    .command('public-key')
    .description('print the key that checkpoints are signed with')
    .action(async () => {
      const key = await context.api.get<PublicKey>('/api/v1/audit/public-key');
      context.output.result(key, key.pem.trim().split('\n'));
    });
}

async function find(
  { api, output }: CommandContext,
  path: string,
  { limit, all, ...filter }: Search,
  print: (items: AuditItem[]) => void,
): Promise<void> {
  const items: AuditItem[] = [];
  let isIncomplete = false;
  for await (const page of api.pages<AuditPage>(path, filter, all ? undefined : limit + 1)) {
    isIncomplete ||= page.incomplete;
    if (items.push(...page.items) > limit && !all) break;
  }
  print(all ? items : items.slice(0, limit));
  if (!all && items.length > limit) output.remark('There are older ones: add --limit N or --all.');
  if (isIncomplete) output.remark(`${BEHIND} Try again later.`);
}

function withFilters(command: Command): Command {
  return command
    .addOption(choice('--kind <kind>', 'calls, administrative changes, or counts of refusals', AUDIT_KINDS))
    .option('--connection <label>', 'calls to this server or account')
    .option('--tool <name>', "by the upstream's own name")
    .option('--agent <name>', 'calls of this agent')
    .option('--person <email>', 'calls for this person')
    .option('--subject <sub>', 'calls of the workload whose token has this subject')
    .addOption(choice('--decision <effect>', 'what policy said', EFFECTS))
    .option('--outcome <outcome>', 'such as success, error or refused')
    .option('--observed <id>', 'the calls that this observing rule or quota would have decided')
    .option('--findings', 'the calls in which an inspection has found something')
    .option('--since <when>', 'as in 2h or 2027-01-31', time(-1))
    .option('--until <when>', 'likewise', time(-1));
}

async function tail({ output, terminal }: CommandContext, follower: AuditFollower): Promise<void> {
  let wasBehind = false;
  const show = (items: AuditItem[]): void => {
    for (const item of items) output.result(item, [auditLine(item)], 0);
    if (follower.isBehind && !wasBehind) output.remark(`${BEHIND} They will follow.`);
    wasBehind = follower.isBehind;
  };
  show(await follower.next());
  for (let isAway = false; terminal.stdout.writable; await delay(POLL_MS)) {
    try {
      show(await follower.next());
      isAway = false;
    } catch (error) {
      if (!(error instanceof CliError) || error.kind !== 'unreachable') throw error;
      if (!isAway) output.remark(`${error.message} Trying again.`);
      isAway = true;
    }
  }
}

function ignoreClosedPipe(error: NodeJS.ErrnoException): void {
  if (error.code !== 'EPIPE') throw error;
}
