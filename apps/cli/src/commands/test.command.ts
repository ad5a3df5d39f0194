import type { Command } from 'commander';
import { resolveAlone } from '../file-tests/lone-file.js';
import { requirePassed, summaryOf } from '../file-tests/test-report.js';
import { runTests } from '../file-tests/test-runner.js';
import { readTextFile } from '../terminal/text-file.js';
import { readImportsAlone } from '../workspace-file/provider-imports.js';
import { SourceFile } from '../workspace-file/source-file.js';
import type { CommandContext } from './command-context.js';

export function define(command: Command, context: CommandContext): void {
  command.argument('<file>', 'a workspace file that has "tests:"').action(async (file: string) => {
    const source = new SourceFile(file, await readTextFile(file));
    const resolver = resolveAlone(source.content, await readImportsAlone(source, () => context.api));
    // A file whose tests were lost must not pass in CI.
    const none = source.content.tests?.length ? [] : [{ path: ['tests'], message: 'there are none to run' }];
    source.refuse([...resolver.faults, ...none]);
    const tests = await runTests(source, resolver);
    context.output.result({ passed: tests.every(({ passed }) => passed), tests }, summaryOf(tests));
    requirePassed(tests);
  });
}
