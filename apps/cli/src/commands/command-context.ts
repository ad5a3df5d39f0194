import type { Command } from 'commander';
import { AdminApi } from '../api/admin-api.js';
import { locateAdmin } from '../api/endpoints.js';
import { Output } from '../terminal/output.js';
import type { Terminal } from '../terminal/terminal.js';

/** One run of a command. The global options are read on use, since they are parsed after it is made. */
export class CommandContext {
  constructor(
    readonly terminal: Terminal,
    readonly program: Command,
    /** Loads one of the program's commands, which then has its subcommands and options. */
    readonly declare: (command: Command) => Promise<void>,
  ) {}

  get isJson(): boolean {
    return this.program.opts().json === true;
  }

  get workspace(): string {
    return (
      this.program.opts<{ workspace?: string }>().workspace ??
      (this.terminal.env.TOOLGATE_WORKSPACE?.trim() || 'default')
    );
  }

  get output(): Output {
    return new Output(this.terminal, this.isJson);
  }

  get api(): AdminApi {
    return new AdminApi(locateAdmin(this.terminal.env), this.workspace);
  }
}
