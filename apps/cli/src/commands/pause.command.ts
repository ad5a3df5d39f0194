import type { Command } from 'commander';
import type { PauseFields } from '#admin/pause.schema';
import { shellWord } from '../terminal/output.js';
import type { CommandContext } from './command-context.js';

interface Pausable {
  /** The command's argument, such as "<name>". */
  argument: string;
  noun: string;
  pathOf(name: string): string;
}

/** Adds `pause` and `resume` for agents, people or workspaces. Neither asks, since each undoes the other. */
export function definePauseCommands(
  parent: Command,
  context: CommandContext,
  { argument, noun, pathOf }: Pausable,
): void {
  async function change(name: string, patch: Partial<PauseFields>, done: string): Promise<void> {
    context.output.result(await context.api.request('PATCH', pathOf(name), patch), [done]);
  }

  parent
    .command(`pause ${argument}`)
    .description(`refuse the ${noun}'s calls and cancel those that run; nothing is deleted`)
    .option('--reason <text>', 'its callers are told')
    .action((name: string = context.workspace, { reason }: { reason?: string }) =>
      change(
        name,
        { paused: true, pauseReason: reason },
        `Paused ${name}. To undo it: toolgate ${parent.name()} resume ${shellWord(name)}`,
      ),
    );

  parent
    .command(`resume ${argument}`)
    .description('lift its pause')
    .action((name: string = context.workspace) =>
      change(name, { paused: false }, `${name} is not paused now.`),
    );
}
