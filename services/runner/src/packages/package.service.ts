import { existsSync } from 'node:fs';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { ToolgateError } from '#contracts/errors';
import type { HostedServer } from '#contracts/hosted';
import { type HostedPackage, packageOf } from '#contracts/hosted-package';
import { asToolgateError, inBackground, log } from '#infrastructure/log';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { SingleFlight } from '#infrastructure/timing';
import { ReportService } from '../reports/report.service.js';
import type { Bind } from '../sandbox/sandbox-plan.js';
import { SANDBOX_PATH } from '../sandbox/system-view.js';
import { HostedFolders } from '../storage/hosted-folders.js';
import { homeVariables } from './home-variables.js';
import { InstallService } from './install.service.js';
import { type Installed, installFailure, PACKAGE_ROOT } from './installer.js';
import { bindsOf } from './pythons.js';
import { type Held, Shelf } from './shelf.js';

const FIRST_PAUSE_MS = 2000;
const MAX_PAUSE_MS = 120_000;
const PROGRAMS = { npm: `${PACKAGE_ROOT}/node_modules/.bin`, uv: `${PACKAGE_ROOT}/bin` };

/** How a server's program is started. */
export interface Command {
  argv: string[];
  /** With the server's own variables that are no secret. */
  env: Record<string, string>;
  binds: Bind[];
  /** To be called when its process has ended, or did not start. Until then its installation is kept. */
  release(): void;
}

/** Installs a server's package once, has its version pinned, and says how to start it without npx or uvx. */
@Injectable()
export class PackageService {
  private readonly installs = new SingleFlight<void>();
  /** By the whole server, so that an edit is tried at once. */
  private readonly failures = new LRUCache<string, { error: ToolgateError; count: number; retryAt: number }>({
    maxSize: 4_000_000,
    sizeCalculation: (_, key) => key.length,
  });

  constructor(
    private readonly folders: HostedFolders,
    private readonly reports: ReportService,
    private readonly installer: InstallService,
    private readonly rpc: RpcClient,
  ) {}

  /** Installs the server's package, if it has one that is not installed. */
  async prepare(server: HostedServer): Promise<void> {
    if (packageOf(server.program)) (await this.commandOf(server)).release();
    else inBackground('delete old packages', this.shelfOf(server).sweep(null));
  }

  /** Deletes nothing, since the server stays on its present installation unless the change is saved. */
  async installBeside(server: HostedServer): Promise<{ version: string }> {
    const wanted = packageOf(server.program)!;
    const held = await this.installAndTake(server, wanted);
    await held.release();
    if (!executableOf(wanted, held.installed)) throw noExecutable(wanted);
    return { version: held.installed.version };
  }

  /** A runner that lacks the package installs it first. */
  async commandOf(server: HostedServer): Promise<Command> {
    const { program } = server;
    const wanted = packageOf(program);
    if (!wanted)
      return {
        argv: [program.command, ...program.args],
        env: program.env,
        binds: [],
        release: () => undefined,
      };

    let held = await this.take(server);
    if (!held) {
      inBackground('delete old packages', this.shelfOf(server).sweep(program.installId));
      held = await this.installAndTake(server, wanted);
    }
    const release = (): void =>
      inBackground(
        'delete old packages',
        held.release().then(() => this.shelfOf(server).sweep(program.installId)),
      );
    const { name, version, python } = held.installed;
    if (program.pinnedVersion === null) await this.pin(server, version);
    const start = executableOf(wanted, held.installed);
    if (!start) {
      release();
      throw noExecutable(wanted);
    }
    const PATH = [PROGRAMS[wanted.installer], SANDBOX_PATH, program.env.PATH].filter(Boolean).join(':');
    return {
      argv: [start, ...wanted.args],
      env: { ...program.env, ...homeVariables(name, program.env), PATH },
      binds: [
        { source: held.files, target: PACKAGE_ROOT, writable: false },
        ...(python ? bindsOf(python) : []),
      ],
      release,
    };
  }

  private async take(server: HostedServer): Promise<Held | undefined> {
    const { installId, pinnedVersion } = server.program;
    const held = await this.shelfOf(server).take(installId);
    if (!held || isUsable(held.installed, pinnedVersion)) return held;
    await held.release();
    await this.shelfOf(server).withdraw(installId);
    return undefined;
  }

  private async installAndTake(server: HostedServer, wanted: HostedPackage): Promise<Held> {
    await this.installs.run(`${server.id}/${server.program.installId}`, () => this.install(server, wanted));
    const held = await this.take(server);
    if (!held) throw installFailure('Another installation took its place.');
    return held;
  }

  private async install(server: HostedServer, wanted: HostedPackage): Promise<void> {
    const key = JSON.stringify(server);
    const before = this.failures.get(key);
    if (before && performance.now() < before.retryAt) throw before.error;
    const { installId, pinnedVersion } = server.program;

    const output = await this.reports.openLog(server);
    output.note(
      `Installing ${wanted.name}${pinnedVersion ? `, at its pinned version ${pinnedVersion}` : ''}.`,
    );
    try {
      await this.shelfOf(server).add(installId, async (workbench) => {
        const installed = await this.installer.install(server, wanted, workbench, output);
        output.note(`Installed ${installed.name} ${installed.version}.`);
        return installed;
      });
      this.failures.delete(key);
    } catch (thrown) {
      const { code, message } = asToolgateError(thrown);
      // Whoever makes a call is not at fault when a mount is refused.
      const error = new ToolgateError(code === 'invalid_request' ? 'upstream_failed' : code, message);
      const count = before?.count ?? 0;
      const pauseMs = Math.min(FIRST_PAUSE_MS * 2 ** count, MAX_PAUSE_MS);
      this.failures.set(key, { error, count: count + 1, retryAt: performance.now() + pauseMs });
      output.note(`${message} It is not tried again for ${pauseMs / 1000} s.`);
      throw error;
    }
  }

  /** The program can run while the registry is away. Each start reports the version until it is pinned. */
  private async pin({ workspace, id, program }: HostedServer, version: string): Promise<void> {
    await this.rpc
      .call('registry.pinPackage', { workspace, id, installId: program.installId, version })
      .catch((err: unknown) => log.warn({ err, workspace, server: id }, "Could not pin a package's version"));
  }

  private shelfOf(server: HostedServer): Shelf {
    return new Shelf(this.folders.pathOf(server, 'packages'));
  }
}

function executableOf(wanted: HostedPackage, { executable }: Installed): string | null {
  return wanted.executable ?? (executable && `${PROGRAMS[wanted.installer]}/${executable}`);
}

function noExecutable({ installer }: HostedPackage): ToolgateError {
  const how = installer === 'npm' ? 'npx --package' : 'uvx --from';
  return new ToolgateError(
    'upstream_failed',
    `Its package does not say which program to run. Name one: ${how} PACKAGE PROGRAM.`,
  );
}

/** A restore can bring back another pin, and a new image can have another Python. */
function isUsable({ version, python }: Installed, pinnedVersion: string | null): boolean {
  return version === (pinnedVersion ?? version) && (!python || existsSync(python.path));
}
