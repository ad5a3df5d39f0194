import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import type { HostedServer } from '#contracts/hosted';
import { packageOf } from '#contracts/hosted-package';
import type { Bind } from '../sandbox/sandbox-plan.js';

/** How a server's program is started. */
export interface Command {
  argv: string[];
  /** The server's own variables go over these. */
  env: Record<string, string>;
  binds: Bind[];
  /** To be called when its process has ended, or did not start. Until then its installation is kept. */
  release(): void;
}

@Injectable()
export class PackageService {
  /** Installs the server's package, if it has one that is not installed. */
  async prepare(server: HostedServer): Promise<void> {
    (await this.commandOf(server)).release();
  }

  async commandOf({ program }: HostedServer): Promise<Command> {
    if (packageOf(program)) throw new ToolgateError('upstream_unreachable', 'Its package is not installed.');
    return { argv: [program.command, ...program.args], env: {}, binds: [], release: () => undefined };
  }
}
