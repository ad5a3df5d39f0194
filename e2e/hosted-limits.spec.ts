import { once } from 'node:events';
import { readFileSync, rmSync, statSync } from 'node:fs';
import { until } from '#testing/until';
import { nosyServer, RunnerBench, serverOf, USERS } from './hosted/runner-bench.js';

const MIB = 1024 * 1024;
const LIMITS = {
  TOOLGATE_HOSTED_MEMORY_BYTES: 100 * MIB,
  TOOLGATE_HOSTED_MAX_PROCESSES: 40,
  TOOLGATE_HOSTED_MAX_OPEN_FILES: 100,
  TOOLGATE_HOSTED_HOME_BYTES: 4 * MIB,
  TOOLGATE_HOSTED_TMP_BYTES: 2 * MIB,
  TOOLGATE_HOSTED_OUTPUT_BYTES_PER_SECOND: MIB / 4,
  TOOLGATE_HOSTED_LOG_BYTES_PER_SECOND: 4096,
  TOOLGATE_HOSTED_LOG_BYTES: 16_384,
  TOOLGATE_HOSTED_MAX_SANDBOXES: 2,
};

let bench: RunnerBench;
const shell = (script: string): ReturnType<typeof serverOf> => serverOf(['sh', '-c', script]);

beforeAll(async () => void (bench = await RunnerBench.start()));
afterEach(() => bench.closeLaunches());
afterAll(() => bench.stop());

describe.each(USERS)('a runner that is $user', ({ uid }) => {
  beforeAll(() => bench.startRunner(uid, LIMITS));

  it("limits the memory of all of a sandbox's processes together", async () => {
    const hog =
      'node -e "globalThis.held = Buffer.alloc(55e6, 1); console.log({}); setInterval(() => 0, 1000)"';
    const [one, two] = [bench.launch(shell(hog)), bench.launch(shell(`${hog} & ${hog}`))];
    expect(await two.failure).toMatchObject({
      code: 'upstream_failed',
      message: expect.stringContaining('100 MiB of memory'),
    });
    await until(() => one.output);
    expect(one.stream.isOpen).toBe(true);
  });

  it('limits processes, open files, /tmp and /dev/shm', async () => {
    const nosy = bench.launch(nosyServer());
    const opening = 'for (let count = 0; count < 200; count++) fs.openSync("/dev/null")';
    expect((await nosy.call('run', { argv: ['node', '-e', opening] })).got).toContain('EMFILE');
    for (const folder of ['/tmp', '/dev/shm'])
      expect(await nosy.shell(`head -c 3M /dev/zero >${folder}/big`)).toContain('No space left');
    expect(await nosy.shell('for each in $(seq 60); do sleep 60 >/dev/null 2>&1 & done')).toMatch(/fork/i);
    // The limit is each sandbox's own.
    expect(await bench.launch(nosyServer()).shell('echo fine')).toBe('fine');
  });

  it('limits a home, also where the program has locked it', async () => {
    const server = shell('mkdir -p a; head -c 3M /dev/zero >a/1; chmod 0 a; head -c 3M /dev/zero >2; cat');
    expect(await bench.launch(server).failure).toMatchObject({
      ran: 'unknown',
      message: expect.stringContaining('4 MiB for a home'),
    });
    expect(await bench.launch(server).failure).toMatchObject({
      ran: 'no',
      message: expect.stringContaining('4 MiB for a home'),
    });
    rmSync(bench.folderOf(server, 'homes/shared/2'));
    expect(await bench.launch({ ...server, program: shell('cat').program }).started).toBe(true);
  });

  it('makes a program wait that writes too much to stdout', async () => {
    const began = performance.now();
    const flood = bench.launch(shell(`yes '{"padding":"${'x'.repeat(1000)}"}'`));
    await until(() => flood.output.length > 0.4 * MIB);
    const seconds = (performance.now() - began) / 1000;
    // A second's worth may go at once, and one chunk ahead of its time.
    expect(flood.output.length).toBeLessThan(
      (seconds + 1.5) * LIMITS.TOOLGATE_HOSTED_OUTPUT_BYTES_PER_SECOND,
    );
  });

  it('drops stderr that comes too fast, and bounds the log', async () => {
    const server = shell('seq 20000 >&2');
    await bench.launch(server).failure;
    expect((await bench.logOf(server)).join('\n')).toMatch(/runner: Left out \d+ lines/);
    const sizes = ['log', 'log.old'].map(
      (name) => statSync(bench.folderOf(server, name), { throwIfNoEntry: false })?.size ?? 0,
    );
    expect(sizes[0]! + sizes[1]!).toBeLessThanOrEqual(LIMITS.TOOLGATE_HOSTED_LOG_BYTES);
  });

  it('refuses a sandbox too many, unless an idle one gives way', async () => {
    const server = shell('cat');
    const [first, second] = [bench.launch(server, 'first'), bench.launch(server, 'second')];
    expect(await Promise.all([first.started, second.started])).toEqual([true, true]);
    expect(await bench.launch(server, 'third').failure).toMatchObject({ code: 'upstream_busy', ran: 'no' });
    second.isIdle = true;
    expect(await bench.launch(server, 'third').started).toBe(true);
    expect([first.stream.isOpen, second.stream.isOpen]).toEqual([true, false]);
  });
});

describe("a process's life", () => {
  beforeAll(() => bench.startRunner(USERS[0]!.uid, { TOOLGATE_HOSTED_IDLE_SECONDS: 1 }));

  it('is asked again and again to end when it is silent, and then gets EOF, SIGTERM and SIGKILL', async () => {
    const server = shell('trap "echo term >>state" TERM; cat; echo eof >>state; while :; do sleep 1; done');
    const silent = bench.launch(server);
    await until(() => silent.idles >= 2);
    silent.stream.close();
    await until(async () => (await bench.logOf(server)).at(-1)!.startsWith('runner: Stopped.'));
    expect(readFileSync(bench.folderOf(server, 'homes/shared/state'), 'utf8')).toBe('eof\nterm\n');
    expect(bench.descendants()).toEqual([]);
  });

  it('says why it has ended or not started', async () => {
    expect((await bench.launch(shell('kill -SEGV $$')).failure)!.message).toContain('the signal SIGSEGV');
    expect(await bench.launch(serverOf(['no-such-program'])).failure).toMatchObject({
      ran: 'no',
      message: expect.stringContaining('no program no-such-program'),
    });
  });

  it('ends before its runner does', async () => {
    const server = shell('cat; echo saved >state');
    const idle = bench.launch(server);
    await idle.started;
    idle.isIdle = true;
    bench.runner!.kill('SIGTERM');
    expect(await once(bench.runner!, 'exit')).toEqual([0, null]);
    expect(readFileSync(bench.folderOf(server, 'homes/shared/state'), 'utf8')).toBe('saved\n');
  });
});
