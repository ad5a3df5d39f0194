import { Injectable } from '@nestjs/common';
import type { HostedServer } from '#contracts/hosted';
import { type HostedPackage, liesIn } from '#contracts/hosted-package';
import { Drain } from '#infrastructure/drain';
import { FairLimiter } from '#infrastructure/fair-limiter';
import { Settings } from '#infrastructure/settings';
import { unlessAborted } from '#infrastructure/timing';
import { ProxyService } from '../proxy/proxy.service.js';
import type { ProgramLog } from '../reports/program-log.js';
import { SandboxService } from '../sandbox/sandbox.service.js';
import { SANDBOX_HOME } from '../sandbox/system-view.js';
import { diskExcess } from '../sandbox/watchdog.js';
import { InstalledFiles } from './installed-files.js';
import { type Installed, installFailure, PACKAGE_ROOT, type Recipe } from './installer.js';
import { npmRecipe } from './npm-recipe.js';
import { installedSchema, type Workbench } from './shelf.js';
import { uvRecipe } from './uv-recipe.js';

const KEPT_OUTPUT_LENGTH = 64 * 1024;

/** Runs npm or uv in a sandbox that has none of the server's variables, and no caller's home. */
@Injectable()
export class InstallService {
  private readonly turns: FairLimiter;

  constructor(
    private readonly settings: Settings,
    private readonly drain: Drain,
    private readonly sandboxes: SandboxService,
    private readonly proxy: ProxyService,
  ) {
    this.turns = new FairLimiter([settings.TOOLGATE_HOSTED_MAX_INSTALLS]);
  }

  async install(
    server: HostedServer,
    wanted: HostedPackage,
    workbench: Workbench,
    log: ProgramLog,
  ): Promise<Installed> {
    const { pinnedVersion } = server.program;
    const recipe = await this.recipeFor(wanted, pinnedVersion);
    await this.inTurn(server, (signal) => this.run(server, wanted, recipe, workbench, log, signal));
    const excess = await diskExcess(this.settings, [workbench.files]);
    if (excess) throw installFailure(excess);
    const installed = installedSchema.safeParse(
      await recipe.inspect(new InstalledFiles(workbench.files)),
    ).data;
    if (!installed) throw installFailure('Its name or version is malformed.');
    if (pinnedVersion !== null && installed.version !== pinnedVersion)
      throw installFailure(
        `It is pinned at ${pinnedVersion}, and has become ${installed.version}. Upgrade the server to accept that.`,
      );
    return installed;
  }

  private async recipeFor(wanted: HostedPackage, version: string | null): Promise<Recipe> {
    const { installer } = wanted;
    if (!(await this.sandboxes.has(installer)))
      throw installFailure(
        `${installer} is not installed on the runner. The operator can put it on the runner's PATH.`,
      );
    return (installer === 'npm' ? npmRecipe : uvRecipe)(this.settings, wanted, version);
  }

  /** The wait for a turn counts toward the deadline, since discovery waits only so long. */
  private async inTurn(
    { workspace }: HostedServer,
    work: (signal: AbortSignal) => Promise<void>,
  ): Promise<void> {
    const seconds = this.settings.TOOLGATE_HOSTED_INSTALL_SECONDS;
    const deadline = AbortSignal.timeout(seconds * 1000);
    const signal = AbortSignal.any([deadline, this.drain.signal]);
    await this.turns
      .run([workspace], () => work(signal), signal)
      .catch((error: unknown) => {
        if (deadline.aborted)
          throw installFailure(`It took longer than ${seconds} s (TOOLGATE_HOSTED_INSTALL_SECONDS).`);
        throw signal.aborted ? installFailure('The runner is stopping.') : error;
      });
  }

  private async run(
    server: HostedServer,
    wanted: HostedPackage,
    recipe: Recipe,
    { files, scratch }: Workbench,
    log: ProgramLog,
    signal: AbortSignal,
  ): Promise<void> {
    const needed = server.program.mounts.filter((mount) =>
      wanted.paths.some((path) => liesIn(path, mount.path)),
    );
    const sandbox = await this.sandboxes.start({
      argv: ['/bin/sh', '-c', recipe.steps.map((step) => step.map(quoted).join(' ')).join(' && ')],
      // The sandbox's /tmp is small, and counts as memory.
      env: { ...recipe.env, TMPDIR: SANDBOX_HOME },
      home: scratch,
      binds: [{ source: files, target: PACKAGE_ROOT, writable: true }, ...recipe.binds],
      mounts: { workspace: server.workspace, folders: needed.map(({ path }) => ({ path, writable: false })) },
      network: this.proxy.networkForInstall(
        recipe.registries,
        wanted.registries.map((url) => new URL(url)),
      ),
    });
    sandbox.stdin.end();
    let said = '';
    async function* noting(output: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
      for await (const chunk of output) {
        said = (said + chunk.toString()).slice(-KEPT_OUTPUT_LENGTH);
        yield chunk;
      }
    }
    const logged = Promise.all([
      log.follow(sandbox.stdout, 'stdout'),
      log.follow(noting(sandbox.stderr), 'installer'),
    ]);
    await unlessAborted(signal, sandbox.ended).catch(() => sandbox.stop());
    const [{ isSuccess, reason }] = await Promise.all([sandbox.ended, logged]);
    signal.throwIfAborted();
    if (isSuccess) return;
    const cause = recipe.causes.find(([pattern]) => pattern.test(said))?.[1];
    throw installFailure(`${cause ?? reason} The server's log has what ${wanted.installer} said.`);
  }
}

function quoted(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}
