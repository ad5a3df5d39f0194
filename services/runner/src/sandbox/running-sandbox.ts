import { writeFile } from 'node:fs/promises';
import type { Server } from 'node:net';
import { constants } from 'node:os';
import { PassThrough, type Readable, type Writable } from 'node:stream';
import { json, text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { ToolgateError } from '#contracts/errors';
import type { Settings } from '#infrastructure/settings';
import { within } from '#infrastructure/timing';
import type { Bubblewrap } from './bubblewrap.js';
import { Inside } from './inside.js';
import type { Network, Sandbox } from './sandbox-plan.js';
import { type FromShim, NICENESS, type ToShim } from './shim.js';
import { watch } from './watchdog.js';

const START_LIMIT_MS = 30_000;
const TERM_AFTER_MS = 1000;
const KILL_AFTER_MS = 3000;
const EMPTYING_LIMIT_MS = 2000;

/** bubblewrap could not make the sandbox. The message is what it said. */
export class SandboxFault extends Error {}

export class RunningSandbox implements Sandbox {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  readonly ended: Sandbox['ended'];
  private readonly exit = new AbortController();
  private readonly listeners: Server[] = [];
  private firstPid?: number;
  private inside?: Inside;
  private watching?: Promise<void>;
  private killedFor?: string;

  constructor(
    private readonly bubblewrap: Bubblewrap,
    private readonly network: Network,
  ) {
    const { child } = bubblewrap;
    this.stdin = child.stdin!;
    // Node throws away the output of a process that ends before anybody reads.
    this.stdout = child.stdout!.pipe(new PassThrough());
    this.stderr = child.stderr!.pipe(new PassThrough());
    for (const name of ['stdout', 'stderr'] as const)
      child[name]!.on('error', () => (this[name] as PassThrough).end());
    this.ended = new Promise((resolve) =>
      child.once('exit', (code, signal) => resolve(this.cleanUp(code, signal))),
    );
  }

  /** Resolves when the shim becomes the program. `folders` are those whose size is limited. */
  async begin(settings: Settings, order: ToShim, folders: string[]): Promise<void> {
    const { child, info, lifeline, memoryFolders } = this.bubblewrap;
    const waiting = Promise.withResolvers<void>();
    const answer = Promise.withResolvers<FromShim>();
    child.on('message', (message: FromShim, listener) => {
      if (message.type === 'waiting') waiting.resolve();
      else if (message.type === 'listening') this.listen(listener as Server, message.index);
      else answer.resolve(message);
    });
    const handshake = async (): Promise<FromShim> => {
      const [started] = await Promise.all([json(info), waiting.promise]);
      this.firstPid = (started as { 'child-pid': number })['child-pid'];
      this.inside = await Inside.open(this.firstPid, memoryFolders);
      if (this.exit.signal.aborted) await this.inside.close();
      // Where the kernel shares the CPU out by session, a session has a niceness of its own.
      await writeFile(`/proc/${this.firstPid}/autogroup`, String(NICENESS)).catch(() => undefined);
      lifeline.end('\n');
      child.send(order);
      return answer.promise;
    };
    const closed = new Promise<void>((resolve) => child.once('disconnect', resolve));
    const outcome = await within(START_LIMIT_MS, Promise.race([handshake(), closed])).catch(
      (error: Error) => error,
    );
    if (outcome && 'type' in outcome && outcome.type === 'starting') {
      this.watching = watch(settings, this.inside!, folders, this.exit.signal, (reason) => this.kill(reason));
      return;
    }
    this.kill();
    const [said] = await Promise.all([text(this.stderr), this.ended, text(this.stdout)]);
    if (outcome && 'reason' in outcome) throw new ToolgateError('upstream_failed', outcome.reason);
    throw new SandboxFault(
      said.trim().split('\n')[0] || (outcome as Error | undefined)?.message || 'It did not start.',
    );
  }

  stop(): void {
    const { signal } = this.exit;
    this.stdin.end();
    // The first process ignores SIGTERM, and leads the group that the program is in.
    sleep(TERM_AFTER_MS, undefined, { signal }).then(
      () => send(-this.firstPid!, 'SIGTERM'),
      () => undefined,
    );
    sleep(KILL_AFTER_MS, undefined, { signal }).then(
      () => this.kill(),
      () => undefined,
    );
  }

  kill(reason?: string): void {
    if (this.exit.signal.aborted) return;
    this.killedFor ??= reason;
    send(this.firstPid ?? -this.bubblewrap.child.pid!, 'SIGKILL');
  }

  private listen(listener: Server, index: number): void {
    this.listeners.push(listener);
    listener.on('error', () => undefined);
    listener.on('connection', (socket) => this.network.accept(socket, this.network.endpoints[index]!));
    if (this.exit.signal.aborted) listener.close();
  }

  private async cleanUp(code: number | null, signal: string | null): Sandbox['ended'] {
    this.exit.abort();
    this.bubblewrap.lifeline.destroy();
    for (const listener of this.listeners) listener.close();
    this.network.close();
    await this.watching;
    // The kernel kills the other processes once bubblewrap has gone, which takes a moment.
    const deadline = performance.now() + EMPTYING_LIMIT_MS;
    while ((await this.inside?.isEmpty().catch(() => true)) === false && performance.now() < deadline)
      await sleep(5);
    await this.inside?.close();
    return { isSuccess: code === 0 && !this.killedFor, reason: this.killedFor ?? describeExit(code, signal) };
  }
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has just ended.
  }
}

/** bubblewrap reports a signal as a shell does. */
function describeExit(code: number | null, signal: string | null): string {
  const name = signal ?? Object.entries(constants.signals).find(([, number]) => number + 128 === code)?.[0];
  if (name === 'SIGXFSZ')
    return 'It wrote a file larger than the limit for a home (TOOLGATE_HOSTED_HOME_BYTES).';
  return name ? `It was ended by the signal ${name}.` : `It exited with code ${code}.`;
}
