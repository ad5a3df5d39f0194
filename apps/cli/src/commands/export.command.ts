import type { Command } from 'commander';
import { revealedJson } from '../terminal/output.js';
import { readTextFile, writeWholeFile } from '../terminal/text-file.js';
import { contentOf, yamlOf } from '../workspace-file/file-writer.js';
import { testsTextOf } from '../workspace-file/kept-tests.js';
import { forceUnlistedNames } from '../workspace-file/server-targets.js';
import { readWorkspace } from '../workspace-file/workspace-reader.js';
import type { CommandContext } from './command-context.js';

export function define(command: Command, context: CommandContext): void {
  command
    .option(
      '-o, --output <file>',
      'in place of stdout; written whole or not at all. A YAML file keeps its tests',
    )
    .action(async ({ output }: { output?: string }) => {
      const workspace = await readWorkspace(context.api);
      await forceUnlistedNames(context.api, workspace);
      const content = contentOf(workspace);
      const text = context.isJson ? `${revealedJson(content, 2)}\n` : yamlOf(content);
      const replaced = output && !context.isJson ? await readTextFile(output).catch(() => '') : '';
      if (output) await writeWholeFile(output, text + testsTextOf(replaced));
      else context.terminal.stdout.write(text);
    });
}
