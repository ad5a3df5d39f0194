import type { Command } from 'commander';
import { URL_MASK } from '#contracts/credentials';
import { requirePassed, summaryOf } from '../file-tests/test-report.js';
import { runTests } from '../file-tests/test-runner.js';
import { counted, shellWord } from '../terminal/output.js';
import { askIfAttended, askSecrets } from '../terminal/prompts.js';
import { readTextFile } from '../terminal/text-file.js';
import { changesBetween, linesOf } from '../workspace-file/change-list.js';
import { faultOfSecret, secretsNeeded, shownUrl } from '../workspace-file/connection-credentials.js';
import { FileResolver } from '../workspace-file/file-resolver.js';
import { serviceUrlOf, shownServiceUrlOf } from '../workspace-file/inspection-pairing.js';
import { serviceUrlsNeeded } from '../workspace-file/inspection-steps.js';
import { readKnownNames } from '../workspace-file/known-names.js';
import { readImports } from '../workspace-file/provider-imports.js';
import { notesOnWiderAllows } from '../workspace-file/replaced-rules.js';
import { faultsOfSinks, secretsOfSink } from '../workspace-file/sink-steps.js';
import { SourceFile } from '../workspace-file/source-file.js';
import { planSteps } from '../workspace-file/step-planner.js';
import { runSteps } from '../workspace-file/step-runner.js';
import { hasExpired, type Workspace } from '../workspace-file/workspace-model.js';
import { readWorkspace } from '../workspace-file/workspace-reader.js';
import type { CommandContext } from './command-context.js';
import { secondFactorNotes } from './second-factor-notes.js';

interface ApplyOptions {
  dryRun?: boolean;
  prune?: boolean;
  force?: boolean;
  secretsStdin?: boolean;
  yes?: boolean;
}

export function define(command: Command, context: CommandContext): void {
  command
    .argument('<file>', 'as "toolgate export" writes it')
    .option('--dry-run', 'check the file, run its tests and show the changes, and stop')
    .option('--prune', 'also delete what the sections of the file do not have')
    .option('--force', 'replace a provider although its accounts would then permit more')
    .option('--secrets-stdin', 'read the secrets that are needed from stdin, as NAME=value lines')
    .option('-y, --yes', 'do not ask before deleting')
    .action((file: string, options: ApplyOptions) => apply(context, file, options));
}

async function apply(
  context: CommandContext,
  file: string,
  { dryRun, prune = false, force, secretsStdin, yes }: ApplyOptions,
): Promise<void> {
  const source = new SourceFile(file, await readTextFile(file));
  const { api, output, terminal, isJson } = context;
  const live = await readWorkspace(api);
  const known = await readKnownNames(api, source.content, live, await readImports(source, api, live));
  const resolver = new FileResolver(source.content, live, known, prune);
  const { wanted, faults } = resolver;
  source.refuse([...faults, ...faultsOfSinks(source.content, live)]);
  const tests = await runTests(source, resolver);
  requirePassed(tests, 'Nothing was changed.');

  const changes = changesBetween(live, wanted);
  // A blank section must not prune anything, because a file that was cut short or indented wrongly has one too.
  if (prune && changes.some(({ action }) => action === 'delete'))
    source.refuse(
      source.blankSections.map((name) => ({
        path: [name],
        message: 'is blank. To prune all of it, write []',
      })),
    );
  const pruned = prune ? wanted : new FileResolver(source.content, live, known, true).wanted;
  const kept = changesBetween(wanted, pruned).filter(({ action }) => action === 'delete');
  const needed = [
    ...[...wanted.connections].flatMap(([label, entry]) =>
      secretsNeeded(label, entry, live.connections.get(label)).map((name) => ({
        name,
        entry,
        path: [`${entry.kind}s`, label],
      })),
    ),
    ...[...(wanted.sinks ?? [])].flatMap(([sink, entry]) =>
      secretsOfSink(sink, entry, live.sinks?.get(sink)).map((name) => ({
        name,
        entry,
        path: ['sinks', sink],
      })),
    ),
    ...serviceUrlsNeeded(live, wanted).map(({ name, url, index }) => ({
      name,
      entry: { url },
      path: ['inspections', index],
    })),
  ];
  const report = {
    changes,
    kept,
    ...(tests.length > 0 && { tests }),
    secretsNeeded: needed.map(({ name }) => name),
    notes: [
      ...notesOnExpiredRules(source),
      ...known.importedProviders.values().flatMap(({ note }) => (note ? [note] : [])),
      ...notesOnUrls(live, wanted),
      ...notesOnServiceUrls(live, wanted),
      ...notesOnWiderAllows(wanted),
      ...(wanted.settings.requireSecondFactor && !live.settings.requireSecondFactor
        ? await secondFactorNotes(api)
        : []),
    ],
  };
  if (!isJson) {
    output.result(report, [
      ...changes.flatMap(linesOf),
      ...(kept.length > 0 ? ['Not in the file, and still in force without --prune:'] : []),
      ...kept.map((change) => ` ${linesOf(change)[0]!.slice(1)}`),
      ...report.notes,
      ...summaryOf(tests),
      ...(needed.length > 0 ? [`Secrets needed: ${report.secretsNeeded.join(', ')}`] : []),
    ]);
  }
  const extent = counted(changes.length, 'change');
  if (dryRun || changes.length === 0)
    return output.result({ ...report, applied: false }, [
      changes.length > 0 ? `${extent} to make. This was a dry run.` : 'Nothing to change.',
    ]);

  const deletions = changes.filter(({ action }) => action === 'delete').length;
  await askIfAttended(
    terminal,
    yes,
    () => prune && deletions > 0 && `Make ${extent}, with ${counted(deletions, 'deletion')}?`,
  );
  const questions = needed.map(({ name, entry }) => ({ name, hint: shownUrl(entry) }));
  const secrets = await askSecrets(terminal, questions, secretsStdin);
  source.refuse(
    needed.flatMap(({ name, entry, path }) => {
      const message = secrets.has(name)
        ? faultOfSecret(name, secrets.get(name)!, entry)
        : `${name} is needed; type it at the prompt, or give --secrets-stdin a line ${name}=...`;
      return message ? [{ path, message }] : [];
    }),
  );
  const steps = planSteps(live, wanted, secrets, force);
  const issued = (): { of: string; secret: string }[] => steps.flatMap((step) => step.issued?.() ?? []);
  const issuedLines = (): string[] =>
    issued().map(({ of, secret }) => `The signing secret of the ${of}, shown this once: ${secret}`);
  await runSteps(api, steps, source, terminal.watchForInterruption()).catch((error: unknown) => {
    // The next apply finds these steps done, and would not be told their secrets.
    for (const line of issuedLines()) output.remark(line);
    throw error;
  });
  output.result({ ...report, applied: true, ...(issued().length > 0 && { signingSecrets: issued() }) }, [
    ...issuedLines(),
    `Made ${extent} in the workspace ${api.workspace}.`,
  ]);
}

function notesOnExpiredRules(source: SourceFile): string[] {
  return (source.content.rules ?? []).flatMap((rule, index) =>
    hasExpired(rule) ? [`${source.placeOf(['rules', index])}: this rule has expired, and is left out.`] : [],
  );
}

/** An edit of the part of a URL that the API hides cannot be noticed, and must not pass for applied. */
function notesOnUrls(live: Workspace, wanted: Workspace): string[] {
  const notes = (command: string, before?: Map<string, { url?: string }>, after?: typeof before): string[] =>
    [...(after ?? [])]
      .filter(
        ([label, each]) =>
          each.url &&
          !each.url.includes(URL_MASK) &&
          shownUrl(each)!.includes(URL_MASK) &&
          shownUrl(each) === before?.get(label)?.url,
      )
      .map(
        ([label]) =>
          `The hidden part of the URL of ${label} is not compared. To change it: toolgate ${command} update ${shellWord(label)} --url -`,
      );
  return [
    ...notes('servers', live.connections, wanted.connections),
    ...notes('sinks', live.sinks, wanted.sinks),
  ];
}

function notesOnServiceUrls(live: Workspace, wanted: Workspace): string[] {
  return wanted.inspections.flatMap((each) => {
    const [old, shown] = [live.inspections.find(({ id }) => id === each.id), shownServiceUrlOf(each)];
    const isUncompared = shown?.includes(URL_MASK) && !serviceUrlOf(each)!.includes(URL_MASK);
    return isUncompared && old && !old.hasEnded && serviceUrlOf(old) === shown
      ? `The hidden part of ${shown} is not compared. To change it: toolgate inspections update ${old.id} --service -`
      : [];
  });
}
