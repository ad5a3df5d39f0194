import type { Command } from 'commander';
import { candidatesFor } from '../completion/candidates.js';
import { SHELLS } from '../completion/shell-scripts.js';
import type { CommandContext } from './command-context.js';

export function define(completion: Command, { program, declare, terminal }: CommandContext): void {
  for (const [shell, { setUp, script }] of Object.entries(SHELLS))
    completion
      .command(shell)
      .description(setUp)
      .action(() => void terminal.stdout.write(script));

  completion.command('candidates <line>', { hidden: true }).action(async (line: string) => {
    // This command has been declared already.
    const found = await candidatesFor(line, program, async (chosen) => {
      if (chosen !== completion) await declare(chosen);
    });
    terminal.stdout.write(found.map(({ word, description }) => `${word}\t${description}\n`).join(''));
  });
}
