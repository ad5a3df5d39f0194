import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import {
  chownSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getPriority } from 'node:os';
import { hostedSecretPath, type Program } from '#contracts/hosted';
import { until } from '#testing/until';
import { nosyServer, RunnerBench, serverOf, USERS } from './hosted/runner-bench.js';

let bench: RunnerBench;
const listeners: Server[] = [];

beforeAll(async () => void (bench = await RunnerBench.start()));
afterEach(() => {
  bench.closeLaunches();
  for (const listener of listeners.splice(0)) listener.close().closeAllConnections();
});
afterAll(() => bench.stop());

async function listen(address: object): Promise<{ port: number; seen: unknown[] }> {
  const seen: unknown[] = [];
  const listener = createServer((request, response) =>
    response.end(void seen.push(request.headers.authorization)),
  );
  listeners.push(listener);
  await once(listener.listen(address), 'listening');
  return { port: (listener.address() as AddressInfo).port, seen };
}

async function secret(
  value: string,
  use: { hosts?: string[]; expose?: boolean },
): Promise<Program['secrets'][string]> {
  const { vaultAddress, vaultToken } = bench.stack.internals;
  const [secretId, whole] = [randomUUID(), { hosts: [], headers: ['authorization'], expose: false, ...use }];
  await fetch(`${vaultAddress}/v1/toolgate/data/${hostedSecretPath('one', secretId)}`, {
    method: 'POST',
    headers: { 'x-vault-token': vaultToken },
    body: JSON.stringify({ data: { ...whole, value } }),
  });
  return { ...whole, secretId };
}

describe.each(USERS)('a sandbox of a runner that is $user', ({ uid }) => {
  beforeAll(() => bench.startRunner(uid));

  it("shows nothing of Toolgate's home or another caller's, and keeps the caller's own", async () => {
    const server = nosyServer();
    writeFileSync(`${bench.home}/secrets.json`, 'keys');
    const [alice, bob] = [bench.launch(server, 'alice'), bench.launch(server, 'bob')];
    expect(await alice.call('write', { path: 'diary', text: 'dear' })).toEqual({ got: 'written' });
    const diary = bench.folderOf(server, 'homes/alice/diary');
    expect(readFileSync(diary, 'utf8')).toBe('dear');

    for (const path of [
      `${bench.home}/secrets.json`,
      diary,
      'diary',
      '../alice/diary',
      `/proc/1/root${diary}`,
    ])
      expect(await bob.call('read', { path })).toEqual({ failed: 'ENOENT' });
    const { got: top } = await bob.call('list', { path: '/' });
    expect(top.filter((name: string) => !/^(s?bin|lib\d*)$/.test(name))).toEqual([
      'dev',
      'etc',
      'home',
      'opt',
      'proc',
      'tmp',
      'usr',
    ]);
    expect(await bob.call('list', { path: '/tmp' })).toEqual({ got: [] });
    expect(await bob.shell(`awk '$4 ~ /^rw/ && $2 !~ "^/dev/" { print $2 }' /proc/mounts | sort`)).toBe(
      '/home/sandbox\n/tmp',
    );

    alice.stream.close();
    const edited = { ...server, program: { ...server.program, env: { NEW: '1' } } };
    expect(await bench.launch(edited, 'alice').call('read', { path: 'diary' })).toEqual({ got: 'dear' });
    expect(await bench.launch(server, null).call('list', { path: '.' })).toEqual({ got: [] });
  });

  it("shows neither the runner's environment nor a kept secret, and reaches only allowed ports", async () => {
    const [allowed, other] = [
      await listen({ host: '127.0.0.1', port: 0 }),
      await listen({ host: '127.0.0.1', port: 0 }),
    ];
    const [token, password, hosts] = [randomUUID(), randomUUID(), [`127.0.0.1:${allowed.port}`]];
    const secrets = {
      TOKEN: await secret(token, { hosts }),
      PASSWORD: await secret(password, { expose: true }),
    };
    const nosy = bench.launch(nosyServer({ secrets, allowedHosts: hosts, env: { PLAIN: 'plain-value' } }));

    const { pids, seen } = (await nosy.call('processes')).got;
    const inside = Buffer.from(seen, 'base64').toString();
    expect(pids).toEqual(['1', '2']);
    expect(inside).toContain(`PASSWORD=${password}`);
    expect(inside).not.toMatch(new RegExp(`${token}|TOOLGATE_|VAULT_`));
    // Only the program itself has its variables, so they cannot act on what runs outside.
    const outside = bench
      .descendants()
      .map(({ pid }) => ['cmdline', 'environ'].map((file) => readFileSync(`/proc/${pid}/${file}`, 'utf8')));
    expect(
      outside.flat().filter((text) => text.includes(password) || text.includes('plain-value')),
    ).toHaveLength(1);

    expect(await nosy.call('connect', { host: '127.0.0.1', port: other.port })).toEqual({
      failed: 'ECONNREFUSED',
    });
    await nosy.call('fetch', { url: `http://127.0.0.1:${other.port}/`, variable: 'TOKEN' });
    expect(await nosy.call('fetch', { url: `http://${hosts[0]}/`, variable: 'TOKEN' })).toEqual({ got: 200 });
    expect([allowed.seen, other.seen]).toEqual([[`Bearer ${token}`], []]);
  });

  it('has no privilege, no descriptor of the runner, and a lower priority', async () => {
    const nosy = bench.launch(nosyServer());
    expect(await nosy.shell('grep -E "CapEff|NoNewPrivs|Seccomp:" /proc/self/status')).toMatch(
      /^CapEff:\t0+\nNoNewPrivs:\t1\nSeccomp:\t2$/,
    );
    expect(await nosy.shell('unshare --user true')).toMatch(/failed/);
    expect(await nosy.shell('nice; cat /proc/self/oom_score_adj')).toBe(
      `${Math.min(19, getPriority() + 5)}\n1000`,
    );
    expect(await nosy.call('write', { path: '/proc/self/oom_score_adj', text: '0' })).toEqual({
      failed: 'EROFS',
    });
    expect(await nosy.shell('npm --version')).toMatch(/^\d+\./);
    for (const { pid } of bench.descendants())
      expect(readFileSync(`/proc/${pid}/status`, 'utf8')).not.toMatch(/^[UG]id:.*\t0\b/m);

    const shell = bench.launch(serverOf(['sh', '-c', 'printf {; ls -m /proc/$$/fd; true']));
    await shell.failure;
    expect(shell.output).toBe('{0, 1, 2\n');
  });

  it("mounts the runner's private folders, and leaves no setuid file or way to a socket", async () => {
    const [readable, writable] = [bench.makeFolder(bench.shared), bench.makeFolder(bench.shared)];
    writeFileSync(`${readable}/note`, 'hello');
    await listen({ path: `${readable}/socket`, writableAll: true });
    const nosy = bench.launch(
      nosyServer({
        mounts: [
          { path: readable, writable: false },
          { path: writable, writable: true },
        ],
      }),
    );

    expect(await nosy.call('read', { path: `${readable}/note` })).toEqual({ got: 'hello' });
    expect(await nosy.call('write', { path: `${readable}/new`, text: '' })).toEqual({ failed: 'EROFS' });
    expect(await nosy.call('write', { path: `${writable}/new`, text: '' })).toEqual({ got: 'written' });
    expect(statSync(`${writable}/new`).uid).toBe(uid);
    expect(await nosy.call('connect', { path: `${readable}/socket` })).toEqual({ failed: 'EAFNOSUPPORT' });
    expect(await nosy.call('chmod', { path: `${writable}/new`, mode: 0o4755 })).toEqual({ failed: 'EPERM' });
    expect(await nosy.call('write', { path: `${writable}/other`, text: '', mode: 0o2755 })).toEqual({
      failed: 'EPERM',
    });
    expect(await nosy.call('chmod', { path: `${writable}/new`, mode: 0o755 })).toEqual({ got: 'changed' });
  });

  if (uid === 0)
    it("cannot read root's file in somebody else's folder", async () => {
      const path = bench.makeFolder(bench.shared);
      chownSync(path, 54_322, 54_322);
      writeFileSync(`${path}/private`, 'for root', { mode: 0o640 });
      const nosy = bench.launch(nosyServer({ mounts: [{ path, writable: false }] }));
      expect(await nosy.call('read', { path: `${path}/private` })).toEqual({ failed: 'EACCES' });
    });

  it('checks a mount again at each launch', async () => {
    const path = bench.makeFolder(bench.shared);
    const asked = { workspace: 'one', mounts: [{ path, writable: false }] };
    expect(await bench.registry.call('runner.describe', asked)).toMatchObject({ problem: null });
    rmdirSync(path);
    symlinkSync(bench.home, path);
    await expect(bench.registry.call('runner.describe', asked)).rejects.toMatchObject({
      code: 'invalid_request',
    });
    expect(await bench.launch(nosyServer(asked)).failure).toMatchObject({
      code: 'upstream_failed',
      ran: 'no',
      message: expect.stringContaining('symlink'),
    });
  });

  it('masks the log before it is written, and quotes it only to discovery', async () => {
    const password = randomUUID();
    const script = 'echo "[INFO] $PASSWORD"; echo {}; echo "no way in with $PASSWORD" >&2; exit 3';
    const server = serverOf(['sh', '-c', script], {
      secrets: { PASSWORD: await secret(password, { expose: true }) },
    });
    const caller = bench.launch(server);
    expect(await caller.failure).toMatchObject({
      code: 'upstream_failed',
      ran: 'unknown',
      message: 'The program has ended. It exited with code 3.',
    });
    expect(caller.output).toBe('{}\n');
    expect((await bench.logOf(server)).map((line) => line.replace(/\*+$/, '')).sort()).toEqual([
      'runner: Ended. It exited with code 3.',
      'runner: Started.',
      'stderr: no way in with [masked by Toolgate]',
      'stdout: [INFO] [masked by Toolgate]',
    ]);
    expect(readFileSync(bench.folderOf(server, 'log'), 'utf8')).not.toContain(password);
    expect((await bench.launch(server, null).failure)!.message).toContain('no way in with [masked');
  });

  it("deletes a removed server's folder, and follows no symlink in it", async () => {
    const kept = bench.makeFolder(bench.shared);
    writeFileSync(`${kept}/file`, '');
    const server = nosyServer();
    const nosy = bench.launch(server);
    const deep = 'a/'.repeat(99);
    expect(
      await nosy.shell(
        `ln -s ${kept} link; mkdir -p ${deep} locked; touch locked/$(printf '\\377'); chmod 0 locked .`,
      ),
    ).toBe('');
    await bench.registry.call('runner.forget', server);
    expect((await nosy.failure)!.message).toContain('removed');
    expect(await bench.logOf(server)).toEqual([]);
    expect([existsSync(bench.folderOf(server)), readdirSync(kept)]).toEqual([false, ['file']]);
  });

  it('leaves no process when the runner is killed, even while sandboxes start', async () => {
    const stubborn = bench.launch(
      serverOf(['sh', '-c', 'trap "" TERM HUP; setsid sleep 60 & echo {}; sleep 60']),
    );
    await until(() => stubborn.output);
    const running = bench.descendants().length;
    for (let count = 0; count < 6; count++) bench.launch(serverOf(['sleep', '60']));
    await until(() => bench.descendants().length > running);
    // While it is stopped it starts no more, so the list is whole.
    bench.runner!.kill('SIGSTOP');
    const processes = bench.descendants();
    await bench.killRunner();
    await until(() => processes.every((each) => !each.isAlive()));
  });
});

it('starts nothing without bubblewrap, and says what to install', async () => {
  await bench.startRunner(USERS[0]!.uid, { TOOLGATE_HOSTED_BWRAP: '/nowhere/bwrap' });
  const { problem } = await bench.registry.call('runner.describe', { workspace: 'one', mounts: [] });
  expect(problem).toContain('Install bubblewrap');
  expect(await bench.launch(nosyServer()).failure).toMatchObject({ ran: 'no', message: problem });
});
