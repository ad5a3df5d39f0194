import { open, realpath } from 'node:fs/promises';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import type { Program } from '#contracts/hosted';
import { log } from '#infrastructure/log';
import { Settings } from '#infrastructure/settings';
import { O_PATH } from '../storage/untrusted-tree.js';
import { spawnBubblewrap, type Toolkit } from './bubblewrap.js';
import { closeBinds, type OpenBind, openMounts } from './mounts.js';
import { RunningSandbox, SandboxFault } from './running-sandbox.js';
import type { Bind, Network, Sandbox, SandboxPlan } from './sandbox-plan.js';
import { isWithin, SANDBOX_HOME, SANDBOX_PATH, TOOLS, viewSystem } from './system-view.js';
import { explainFault, findToolkit } from './toolkit.js';
import { diskExcess } from './watchdog.js';

const NO_NETWORK: Network = {
  env: {},
  files: {},
  endpoints: [],
  accept: (socket) => socket.destroy(),
  close: () => undefined,
};

const BASE_ENV = { PATH: SANDBOX_PATH, HOME: SANDBOX_HOME, USER: 'sandbox', LANG: 'C.UTF-8', TMPDIR: '/tmp' };

/** Runs programs in bubblewrap, and never without it. */
@Injectable()
export class SandboxService implements OnApplicationBootstrap {
  private toolkit?: Promise<Toolkit>;

  constructor(private readonly settings: Settings) {}

  onApplicationBootstrap(): void {
    if (this.settings.TOOLGATE_HOSTING === 'on')
      void this.problem().then((problem) => problem && log.warn(problem));
  }

  /** Why no program can start, and what to do about it. */
  problem(): Promise<string | null> {
    return this.workingToolkit().then(
      () => null,
      ({ message }: Error) => message,
    );
  }

  /** Whether every sandbox has this program of the runner's on its PATH: `npm`, `uv`, `uvx` or `python3`. */
  async has(program: string): Promise<boolean> {
    const { binds, links } = viewSystem((await this.workingToolkit()).searchPath);
    const path = `${TOOLS}/bin/${program}`;
    return path in links || binds.some(({ target }) => target === path);
  }

  /** Throws if no sandbox works, or one of the folders may not be mounted. */
  async check(workspace: string, folders: Program['mounts']): Promise<void> {
    await closeBinds(await this.openMounts(await this.workingToolkit(), { workspace, folders }));
  }

  /** The plan's network is closed when the sandbox ends, or fails to start. */
  async start(plan: SandboxPlan): Promise<Sandbox> {
    try {
      return await this.run(await this.workingToolkit(), plan);
    } catch (error) {
      plan.network.close();
      if (!(error instanceof SandboxFault)) throw error;
      this.toolkit = undefined;
      throw new ToolgateError(
        'upstream_failed',
        (await this.problem()) ?? `Its sandbox could not be made: ${error.message}`,
      );
    }
  }

  /** A failure is not remembered, so that the operator need not restart the runner after mending it. */
  private workingToolkit(): Promise<Toolkit> {
    return (this.toolkit ??= this.probe().catch((error: Error) => {
      this.toolkit = undefined;
      throw new ToolgateError(
        'upstream_failed',
        error instanceof SandboxFault ? explainFault(error.message) : error.message,
      );
    }));
  }

  private async probe(): Promise<Toolkit> {
    if (this.settings.TOOLGATE_HOSTING === 'off')
      throw new Error('The operator has switched hosting off (TOOLGATE_HOSTING).');
    const toolkit = findToolkit(this.settings);
    return this.tryOut({ ...toolkit, opensLowPorts: true }).catch(() => this.tryOut(toolkit));
  }

  private async tryOut(toolkit: Toolkit): Promise<Toolkit> {
    const sandbox = await this.run(toolkit, {
      argv: ['true'],
      env: {},
      home: null,
      binds: [],
      network: NO_NETWORK,
    });
    const { isSuccess, reason } = await sandbox.ended;
    if (!isSuccess) throw new SandboxFault(reason);
    return toolkit;
  }

  private async run(toolkit: Toolkit, plan: SandboxPlan): Promise<Sandbox> {
    const { home, network } = plan;
    const env = { ...BASE_ENV, ...plan.env, ...network.env };
    const argv = plan.argv.with(0, await commandInside(plan.argv[0]!));
    const own = [...(home ? [{ source: home, target: SANDBOX_HOME, writable: true }] : []), ...plan.binds];
    const folders = own.flatMap(({ source, writable }) => (writable ? source : []));
    const excess = await diskExcess(this.settings, folders);
    if (excess)
      throw new ToolgateError('upstream_failed', `${excess} The operator can delete some, or raise it.`);

    const mounts = await this.openMounts(toolkit, plan.mounts);
    const binds: OpenBind[] = [];
    const add = async (bind: Bind, kind: OpenBind['kind']): Promise<unknown> =>
      binds.push({ ...bind, kind, handle: await open(bind.source, O_PATH) });
    try {
      const taken = [...own.map(({ target }) => target), ...Object.keys(network.files)];
      const clash = mounts.find(({ target }) =>
        taken.some((path) => isWithin(path, target) || isWithin(target, path)),
      );
      if (clash)
        throw new ToolgateError(
          'invalid_request',
          `The folder ${clash.target} cannot be mounted: the sandbox needs that path.`,
        );
      const view = viewSystem(toolkit.searchPath);
      for (const bind of view.binds) await add(bind, 'system');
      for (const bind of own) await add(bind, 'own');
      const sandbox = new RunningSandbox(
        await spawnBubblewrap(this.settings, toolkit, view, [...binds, ...mounts], network.files),
        network,
      );
      const order = {
        argv,
        env,
        endpoints: network.endpoints,
        mounts: mounts.map(({ target, writable }) => ({ target, writable })),
      };
      await sandbox.begin(this.settings, order, folders);
      return sandbox;
    } finally {
      await closeBinds([...binds, ...mounts]);
    }
  }

  private async openMounts({ bwrap }: Toolkit, mounts: SandboxPlan['mounts']): Promise<OpenBind[]> {
    const programs = [bwrap, process.execPath, process.argv[1]!];
    return mounts ? openMounts(this.settings, mounts.workspace, mounts.folders, programs) : [];
  }
}

/** A desktop's configuration often names Node by its full path, and the sandbox has the runner's at another. */
async function commandInside(command: string): Promise<string> {
  const isNode = command.startsWith('/') && (await realpath(command).catch(() => '')) === process.execPath;
  return isNode ? `${TOOLS}/bin/node` : command;
}
