import { PassThrough, type Writable } from 'node:stream';
import type { FromProgram, Launch, ToProgram } from '#contracts/hosted';
import type { RpcStream } from '#contracts/rpc/stream';
import { Allowance } from '../reports/allowance.js';
import type { ProgramLog } from '../reports/program-log.js';
import type { Sandbox } from '../sandbox/sandbox-plan.js';
import { LineSorter } from './line-sorter.js';
import type { Occupant } from './places.js';

export type LaunchStream = RpcStream<ToProgram, FromProgram>;

/** A line costs the runner and its reader as much time as this many bytes do. */
const LINE_COST = 512;

/** One launch: carries bytes between its stream and its sandbox, until either ends. */
export class HostedProcess implements Occupant {
  readonly workspace: string;
  activeAt = performance.now();
  askedAt = 0;
  isLeaving = false;
  /** Why the runner itself has stopped it. */
  stoppedFor?: string;
  private sandbox?: Sandbox;

  constructor(
    readonly launch: Launch,
    private readonly stream: LaunchStream,
  ) {
    this.workspace = launch.server.workspace;
    stream.onEnd(() => this.stop());
  }

  askToLeave(): void {
    if (!this.sandbox || this.isLeaving) return;
    this.askedAt = performance.now();
    void this.stream.send({ type: 'idle' });
  }

  stop(reason?: string): void {
    if (this.isLeaving) return;
    this.isLeaving = true;
    this.stoppedFor = reason;
    this.sandbox?.stop();
  }

  /** Resolves when the program has ended, and all that it wrote has been passed on. */
  async relay(sandbox: Sandbox, log: ProgramLog, bytesPerSecond: number): Promise<void> {
    this.sandbox = sandbox;
    this.activeAt = performance.now();
    if (this.isLeaving) sandbox.stop();
    void this.stream.send({ type: 'started' });
    void this.passInput(sandbox);
    const noise = new PassThrough();
    await Promise.all([
      this.passOutput(sandbox, noise, new Allowance(bytesPerSecond)),
      log.follow(noise, 'stdout'),
      log.follow(sandbox.stderr),
      sandbox.ended,
    ]);
  }

  private async passInput({ stdin }: Sandbox): Promise<void> {
    for (let message; (message = await this.stream.receive());) {
      // A ping comes just before a call.
      this.activeAt = performance.now();
      if (message.head.type === 'input') await write(stdin, message.body);
      else if (!stdin.destroyed) void this.stream.send({ type: 'pong' });
    }
  }

  private async passOutput({ stdout }: Sandbox, noiseLog: Writable, allowance: Allowance): Promise<void> {
    const sorter = new LineSorter();
    for await (const chunk of stdout as AsyncIterable<Buffer>) {
      const { messages, noise } = sorter.sort(chunk);
      if (messages.length > 0) {
        this.activeAt = performance.now();
        await this.stream.send({ type: 'output' }, messages);
      }
      if (noise.length > 0) await write(noiseLog, Buffer.concat(noise));
      await allowance.spend(Math.max(chunk.length, (messages.length + noise.length) * LINE_COST));
    }
    noiseLog.end(sorter.rest());
  }
}

/** Waits only while the reader is behind. */
function write(to: Writable, bytes: Buffer): Promise<void> {
  return new Promise((resolve) => (!to.writable || to.write(bytes, () => resolve())) && resolve());
}
