import { type ChildProcess, fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import {
  chmodSync,
  chownSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { packageRoot } from '#bootstrap/paths';
import type { Failure } from '#contracts/errors';
import type { FromProgram, HostedServer, Program, ToProgram } from '#contracts/hosted';
import type { RpcStream } from '#contracts/rpc/stream';
import { Bus } from '#infrastructure/nats/bus';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { StreamTransport } from '#infrastructure/rpc/stream-transport';
import { readSettings } from '#infrastructure/settings';
import { type Infrastructure, startInfrastructure } from '#launcher/stack/stack';
import type { Loose } from '#testing/loose';
import { until } from '#testing/until';

export const NOSY = readFileSync(path.join(packageRoot, 'e2e/hosted/nosy-server.mjs'), 'utf8');
const OWN_ID = process.getuid!();
/** Whom a runner can be started as. */
export const USERS =
  OWN_ID === 0
    ? [
        { user: 'root', uid: 0 },
        { user: 'an ordinary user', uid: 54_321 },
      ]
    : [{ user: 'an ordinary user', uid: OWN_ID }];

export function serverOf(
  [command, ...args]: string[],
  program: Partial<Program> = {},
  workspace = 'one',
): HostedServer {
  const defaults = {
    env: {},
    secrets: {},
    allowedHosts: [],
    mounts: [],
    installId: randomUUID(),
    pinnedVersion: null,
  };
  return { workspace, id: randomUUID(), program: { command: command!, args, ...defaults, ...program } };
}

export const nosyServer = (program?: Partial<Program>): HostedServer =>
  serverOf(['node', '--input-type=module', '-e', NOSY], program);

/** The executor's end of one `runner.launch`. */
export class Launched {
  output = '';
  idles = 0;
  /** Whether it gives way when it is asked to. */
  isIdle = false;
  /** False if it has not started. */
  readonly started: Promise<boolean>;
  /** Undefined if the stream has ended without one. */
  readonly failure: Promise<Failure | undefined>;
  private calls = 0;

  constructor(readonly stream: RpcStream<FromProgram, ToProgram>) {
    const started = Promise.withResolvers<boolean>();
    this.started = started.promise;
    this.failure = this.read(started.resolve).finally(() => started.resolve(false));
  }

  /** Of the nosy server. */
  async call(name: string, args: object = {}): Promise<Loose> {
    if (!(await this.started)) throw new Error((await this.failure)?.message);
    const id = ++this.calls;
    const request = { jsonrpc: '2.0', id, method: 'tools/call', params: { name, arguments: args } };
    await this.stream.send({ type: 'input' }, `${JSON.stringify(request)}\n`);
    const answer = await until(() =>
      this.output
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line))
        .find((each) => each.id === id),
    );
    return JSON.parse(answer.result.content[0].text);
  }

  async shell(script: string): Promise<string> {
    return (await this.call('run', { argv: ['sh', '-c', script] })).got;
  }

  private async read(onStart: (started: boolean) => void): Promise<Failure | undefined> {
    for (let message; (message = await this.stream.receive());) {
      const { head, body } = message;
      if (head.type === 'failure') return head.failure;
      if (head.type === 'started') onStart(true);
      if (head.type === 'output') this.output += body.toString();
      if (head.type === 'idle' && ++this.idles && this.isIdle) this.stream.close();
    }
    return undefined;
  }
}

/** NATS and Vault, and one runner at a time, which a test starts as it likes and speaks to as the other services do. */
export class RunnerBench {
  runner?: ChildProcess;
  /** The present runner's own folder, which stands for Toolgate's home. */
  home = '';
  /** What it may mount. */
  shared = '';
  private uid = OWN_ID;
  private readonly launches: Launched[] = [];

  private constructor(
    readonly stack: Infrastructure,
    private readonly folder: string,
    private readonly executor: RpcClient,
    readonly registry: RpcClient,
    private readonly closers: (() => unknown)[],
  ) {}

  static async start(): Promise<RunnerBench> {
    const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'toolgate-runner-')));
    chmodSync(folder, 0o755);
    const stack = await startInfrastructure({
      home: path.join(folder, 'stack'),
      preferContainers: true,
      env: { TOOLGATE_HOSTING: 'on' },
    });
    const closers: (() => unknown)[] = [];
    const clientOf = async (service: 'executor' | 'registry'): Promise<RpcClient> => {
      const bus = await Bus.connect(service, readSettings(stack.internals.serviceEnv[service]));
      const transport = new StreamTransport(bus);
      closers.push(
        () => transport.onApplicationShutdown(),
        () => bus.nats.close(),
      );
      return new RpcClient(bus, transport);
    };
    return new RunnerBench(stack, folder, await clientOf('executor'), await clientOf('registry'), closers);
  }

  /** Takes the place of the runner before it. */
  async startRunner(uid: number, settings: Record<string, string | number> = {}): Promise<void> {
    await this.killRunner();
    this.uid = uid;
    const own = this.makeFolder(this.folder);
    [this.home, this.shared] = [this.makeFolder(own, 'home'), this.makeFolder(own, 'shared')];
    const env = {
      ...this.stack.internals.serviceEnv.runner,
      TOOLGATE_HOSTED_DATA: path.join(this.home, 'hosted'),
      TOOLGATE_HOSTED_HIDDEN: this.home,
      TOOLGATE_HOSTED_MOUNTS: this.shared,
      ...settings,
    };
    const main = path.join(packageRoot, 'dist/services/runner/src/main.js');
    this.runner = fork(main, {
      env,
      execArgv: [],
      cwd: '/',
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      ...(uid !== OWN_ID && { uid, gid: uid }),
    });
    const [first] = await Promise.race([once(this.runner, 'message'), once(this.runner, 'exit')]);
    if (first !== 'ready') throw new Error('The runner did not start.');
  }

  /** Only the runner's user can open it. */
  makeFolder(parent: string, name = randomUUID().slice(0, 8)): string {
    const folder = path.join(parent, name);
    mkdirSync(folder, { mode: 0o700 });
    if (this.uid !== OWN_ID) chownSync(folder, this.uid, this.uid);
    return folder;
  }

  folderOf({ workspace, id }: HostedServer, ...below: string[]): string {
    return path.join(this.home, 'hosted', workspace, id, ...below);
  }

  launch(server: HostedServer, home: string | null = 'shared'): Launched {
    const launched = new Launched(this.executor.open('runner.launch', { server, home }));
    this.launches.push(launched);
    return launched;
  }

  /** Each line as "source: text". */
  async logOf({ workspace, id }: HostedServer): Promise<string[]> {
    const { lines } = await this.registry.call('runner.report', { workspace, id, maxLines: 100_000 });
    return lines.map(({ source, text }) => `${source}: ${text}`);
  }

  closeLaunches(): void {
    for (const { stream } of this.launches.splice(0)) stream.abandon();
  }

  async killRunner(): Promise<void> {
    if (this.runner?.kill('SIGKILL')) await once(this.runner, 'exit');
    this.closeLaunches();
  }

  /** The living processes below the runner, each with a way to tell whether it still is. */
  descendants(): { pid: number; isAlive(): boolean }[] {
    const all = readdirSync('/proc').flatMap((name) => statOf(Number(name)) ?? []);
    const below = (parent: number): typeof all =>
      all.filter((each) => each.parent === parent).flatMap((each) => [each, ...below(each.pid)]);
    return below(this.runner!.pid!).map(({ pid, startedAt }) => ({
      pid,
      isAlive: () => statOf(pid)?.startedAt === startedAt,
    }));
  }

  async stop(): Promise<void> {
    await this.killRunner();
    for (const close of this.closers) await close();
    await this.stack.stop();
    rmSync(this.folder, { recursive: true, force: true });
  }
}

function statOf(pid: number): { pid: number; parent: number; startedAt: string } | undefined {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ');
    return fields[0] === 'Z' ? undefined : { pid, parent: Number(fields[1]), startedAt: fields[19]! };
  } catch {
    return undefined;
  }
}
