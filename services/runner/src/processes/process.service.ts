import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import type { Launch, ServerRef } from '#contracts/hosted';
import { Drain } from '#infrastructure/drain';
import { counter, gauge } from '#infrastructure/telemetry/metrics';
import { Settings } from '#infrastructure/settings';
import { within } from '#infrastructure/timing';
import { PackageService } from '../packages/package.service.js';
import { ProxyService } from '../proxy/proxy.service.js';
import type { ProgramLog } from '../reports/program-log.js';
import { ReportService } from '../reports/report.service.js';
import type { Sandbox } from '../sandbox/sandbox-plan.js';
import { SandboxService } from '../sandbox/sandbox.service.js';
import { HostedFolders, namesIn } from '../storage/hosted-folders.js';
import { removeTree } from '../storage/untrusted-tree.js';
import { BackOff } from './back-off.js';
import { HostedProcess, type LaunchStream } from './hosted-process.js';
import { Places } from './places.js';

const TICK_MS = 250;
const ASK_AGAIN_MS = 5000;
/** With the time that a program has to end, this is within the 20 s for which a service drains. */
const DRAIN_PATIENCE_MS = 16_000;
const LEAVING_LIMIT_MS = 5000;

const countEnd = counter('toolgate_hosted_process_ends');

/** The life of hosted servers' processes on this runner. */
@Injectable()
export class ProcessService implements OnModuleInit, OnModuleDestroy {
  /** Each with a promise of its end. */
  private readonly processes = new Map<HostedProcess, Promise<unknown>>();
  private readonly backOff = new BackOff();
  private readonly places: Places;
  private ticker?: NodeJS.Timeout;

  constructor(
    private readonly settings: Settings,
    private readonly drain: Drain,
    private readonly folders: HostedFolders,
    private readonly packages: PackageService,
    private readonly proxy: ProxyService,
    private readonly reports: ReportService,
    private readonly sandboxes: SandboxService,
  ) {
    this.places = new Places(settings.TOOLGATE_HOSTED_MAX_SANDBOXES);
  }

  onModuleInit(): void {
    gauge('toolgate_hosted_processes', () => this.processes.size);
    this.ticker = setInterval(() => this.askIdleToLeave(), TICK_MS);
    const stopAll = (): void => this.processes.forEach((_, each) => each.stop('Its runner is stopping.'));
    this.drain.onStart(() => setTimeout(stopAll, DRAIN_PATIENCE_MS).unref());
  }

  onModuleDestroy(): void {
    clearInterval(this.ticker);
  }

  /** Runs the program for as long as the stream is open. Throws why it did not start, or has ended by itself. */
  async run(launch: Launch, stream: LaunchStream): Promise<void> {
    const process = new HostedProcess(launch, stream);
    const ended = Promise.withResolvers<void>();
    const afterwards: (() => void)[] = [];
    this.processes.set(process, ended.promise);
    try {
      await this.backOff.wait(launch);
      await this.relay(process, ...(await this.start(process, afterwards)));
    } finally {
      for (const release of afterwards) release();
      this.places.release(process);
      this.processes.delete(process);
      ended.resolve();
    }
  }

  async forget(server: ServerRef): Promise<void> {
    await this.stop(({ launch }) => launch.server.id === server.id, 'Its server has been removed.');
    await removeTree(this.folders.pathOf(server));
  }

  async deleteHomes(server: ServerRef, keptId: string): Promise<void> {
    const isOld = (home: string | null): boolean => home !== null && !home.startsWith(keptId);
    await this.stop(
      ({ launch }) => launch.server.id === server.id && isOld(launch.home),
      'Its home has been emptied.',
    );
    for (const home of (await namesIn(this.folders.pathOf(server, 'homes'))).filter(isOld))
      await removeTree(this.folders.pathOf(server, 'homes', home));
  }

  private async stop(matches: (process: HostedProcess) => boolean, reason: string): Promise<void> {
    for (const process of this.processes.keys().filter(matches)) process.stop(reason);
    await this.whenGone(matches);
  }

  private async start(process: HostedProcess, afterwards: (() => void)[]): Promise<[Sandbox, ProgramLog]> {
    const { server, home } = process.launch;
    const { workspace, program } = server;
    try {
      await this.sandboxes.check(workspace, program.mounts);
      const { release, ...command } = await this.packages.commandOf(server);
      afterwards.push(release);
      // The process before it may still be saving its state in the same home.
      if (home)
        await this.whenGone(
          ({ isLeaving, launch }) =>
            isLeaving && launch !== process.launch && launch.server.id === server.id && launch.home === home,
        );
      if (!process.isLeaving) await this.places.take(process);
      if (process.isLeaving)
        throw new ToolgateError('upstream_failed', process.stoppedFor ?? 'Nobody waits for it any longer.');
      const homeFolder = home && (await this.folders.make(server, 'homes', home));
      const network = await this.proxy.networkFor(server);
      const log = await this.reports.openLog(server, network.secrets);
      const sandbox = await this.sandboxes
        .start({
          ...{ ...command, home: homeFolder, network },
          mounts: { workspace, folders: program.mounts },
        })
        .catch((error: unknown) => {
          if (error instanceof ToolgateError) this.backOff.noteCrash(process.launch, 0, error.message);
          throw error;
        });
      return [sandbox, log];
    } catch (error) {
      if (!(error instanceof ToolgateError) || process.isLeaving) throw error;
      countEnd({ reason: 'not_started' });
      (await this.reports.openLog(server)).note(`Could not start. ${error.message}`);
      // The caller's request is not at fault when a mount is refused.
      throw error.code === 'invalid_request' ? new ToolgateError('upstream_failed', error.message) : error;
    }
  }

  private async relay(process: HostedProcess, sandbox: Sandbox, log: ProgramLog): Promise<void> {
    const { launch } = process;
    const isDiscovery = launch.home === null;
    const began = performance.now();
    log.note(isDiscovery ? 'Started, to list what it offers.' : 'Started.');
    // Its caller can hang up as soon as it sees the end, which must not pass for a stop.
    const wasStopped = sandbox.ended.then(() => process.isLeaving);
    await process.relay(sandbox, log, this.settings.TOOLGATE_HOSTED_OUTPUT_BYTES_PER_SECOND);
    const { reason } = await sandbox.ended;
    if (await wasStopped) {
      log.note(`Stopped. ${process.stoppedFor ?? 'It was no longer in use.'}`);
      countEnd({ reason: 'stopped' });
      this.backOff.noteStop(launch);
      if (!process.stoppedFor) return;
    } else {
      log.note(`Ended. ${reason}`);
      countEnd({ reason: 'crashed' });
      this.backOff.noteCrash(launch, performance.now() - began, reason);
    }
    // In a caller's process, stderr can hold what is not for that caller.
    const quote =
      isDiscovery && log.lastLine ? ` Its last line on stderr: ${log.lastLine.slice(0, 300)}` : '';
    throw new ToolgateError(
      'upstream_failed',
      `The program has ended. ${process.stoppedFor ?? reason}${quote}`,
      { ran: 'unknown' },
    );
  }

  private async whenGone(matches: (process: HostedProcess) => boolean): Promise<void> {
    const ends = [...this.processes].flatMap(([process, ended]) => (matches(process) ? [ended] : []));
    await within(LEAVING_LIMIT_MS, Promise.all(ends));
  }

  private askIdleToLeave(): void {
    const now = performance.now();
    const idleMs = this.drain.signal.aborted ? 0 : this.settings.TOOLGATE_HOSTED_IDLE_SECONDS * 1000;
    for (const process of this.processes.keys()) {
      if (now - process.activeAt >= idleMs && now - process.askedAt >= Math.min(idleMs, ASK_AGAIN_MS))
        process.askToLeave();
    }
  }
}
