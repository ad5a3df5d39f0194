import { randomUUID } from 'node:crypto';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it, jest } from '@jest/globals';
import { packageOf } from '#contracts/hosted-package';
import { Drain } from '#infrastructure/drain';
import { readSettings } from '#infrastructure/settings';
import { provideUv } from '#launcher/programs/sandbox-programs';
import type { Loose } from '#testing/loose';
import { NpmRegistry } from '#testing/npm-registry';
import { startTestStack } from '#testing/test-stack';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { InstallService } from '../services/runner/src/packages/install.service.js';
import { ProxyService } from '../services/runner/src/proxy/proxy.service.js';
import { ProgramLog } from '../services/runner/src/reports/program-log.js';
import { SandboxService } from '../services/runner/src/sandbox/sandbox.service.js';
import { writeProbe } from './hosted-packages/probe-package.js';

const REAL = ['memory', 'filesystem', 'everything'].map((name) => `@modelcontextprotocol/server-${name}`);

const registry = new NpmRegistry();
let stack: Awaited<ReturnType<typeof startTestStack>>;
let workspace: TestWorkspace;

beforeAll(async () => {
  await registry.start();
  for (const name of REAL) registry.addInstalled(name);
  await provideUv({ onProgress: () => undefined });
  const env = {
    TOOLGATE_HOSTED_NPM_REGISTRY: registry.url,
    TOOLGATE_HOSTED_PYTHON_INDEX: `${registry.url}simple/`,
    TOOLGATE_HOSTED_IDLE_SECONDS: '1',
  };
  stack = await startTestStack({ env });
  workspace = await TestWorkspace.create(stack);
}, 300_000);
afterAll(() => stack?.stop());

const newFolder = (): string => mkdtempSync(path.join(stack.mountable.folder, 'test-'));
const publish = (name: string, version: string, script?: string): Promise<void> =>
  registry.addFolder(writeProbe(newFolder(), name, version, script));
const shelfOf = ({ id }: Loose): string => path.join(stack.home, 'hosted', workspace.id, id, 'packages');
const pinOf = async (label: string): Promise<string> =>
  (await workspace.api(`GET /servers/${label}`)).pinnedVersion;
const logOf = async (label: string): Promise<string> =>
  (await workspace.request(`GET /servers/${label}/logs`)).text;

function register(label: string, line: string, more: object = {}): Promise<Loose> {
  const [command, ...args] = line.split(' ');
  return workspace.api('POST /servers', {
    label,
    command,
    args,
    defaultEffect: 'allow',
    acceptChanges: 'automatic',
    ...more,
  });
}

async function add(label: string, line: string, more?: object): Promise<Loose> {
  const server = await register(label, line, more);
  await workspace.api(`POST /servers/${label}/discover`);
  return server;
}

async function failureOf(label: string, line: string, more?: object): Promise<string> {
  await register(label, line, more);
  return (await workspace.request(`POST /servers/${label}/discover`)).text;
}

async function look(label: string): Promise<Loose> {
  return JSON.parse(await (await workspace.client([label], { label })).text('look'));
}

async function restartRunner(signal?: NodeJS.Signals, meanwhile?: () => void): Promise<void> {
  await stack.stopService('runner', 0, signal);
  meanwhile?.();
  await stack.startService('runner');
}

describe('real packages', () => {
  it("keeps each caller's memory, also across a restart with the registry stopped", async () => {
    await add('memory', `npx -y ${REAL[0]}`);
    expect(await pinOf('memory')).toMatch(/^\d+\.\d+\.\d+$/);
    const [one, other] = [await workspace.client(['memory']), await workspace.client(['memory'])];
    const entities = [{ name: 'Ada', entityType: 'person', observations: [] }];
    expect(await one.text('memory__create_entities', { entities })).toContain('Ada');

    await registry.stop();
    try {
      await restartRunner();
      expect(await one.text('memory__read_graph')).toContain('Ada');
      expect(JSON.parse(await other.text('memory__read_graph')).entities).toEqual([]);
      expect(await failureOf('away', 'npx -y anything')).toContain('The npm registry cannot be reached.');
    } finally {
      await registry.start();
    }
  });

  it('runs filesystem in a mount, and everything over stdio', async () => {
    const folder = newFolder();
    writeFileSync(path.join(folder, 'given.txt'), 'from outside');
    await Promise.all([
      add('files', `npx -y ${REAL[1]} ${folder}`, { mounts: [{ path: folder, writable: true }] }),
      add('everything', `npx --yes ${REAL[2]}@latest stdio`),
    ]);
    const client = await workspace.client(['files', 'everything']);
    expect(await client.text('files__read_text_file', { path: `${folder}/given.txt` })).toBe('from outside');
    await client.text('files__write_file', { path: `${folder}/made.txt`, content: 'from inside' });
    expect(readFileSync(path.join(folder, 'made.txt'), 'utf8')).toBe('from inside');
    expect(await client.text('everything__echo', { message: 'hello' })).toBe('Echo: hello');
  });

  it('runs a Python server by uvx, from a local package', async () => {
    const folder = newFolder();
    cpSync(path.join(stack.mountable.checkout, 'e2e/hosted-packages/python-server'), folder, {
      recursive: true,
    });
    await add('greeter', `uvx --from ${folder} toolgate-greeter Hello`, {
      mounts: [{ path: folder, writable: true }],
    });
    expect(await (await workspace.client(['greeter'])).text('greeter__greet', { name: 'Ada' })).toBe(
      'Hello, Ada',
    );
    expect(await pinOf('greeter')).toBe('0.3.0');
    expect(readdirSync(folder)).not.toContain('build');
  });
});

describe('an installation', () => {
  it('stays at its version until it is upgraded, even if the runner is killed and loses it', async () => {
    await publish('steady', '1.0.0');
    const server = await add('steady', 'npx -y steady one');
    await publish('steady', '2.0.0');
    await workspace.api('PATCH /servers/steady', { args: ['-y', 'steady', 'two'] });
    expect(await look('steady')).toMatchObject({ version: '1.0.0', args: ['two'], writing: 'EROFS' });

    const gate = Promise.withResolvers<void>();
    registry.gate = gate.promise;
    await publish('halfway', '1.0.0');
    const halfway = await register('halfway', 'npx halfway');
    await until(() => registry.requests.includes('/halfway/-/1.0.0.tgz'));
    await restartRunner('SIGKILL', () => rmSync(shelfOf(server), { recursive: true }));
    gate.resolve();
    expect(await until(() => look('steady'))).toMatchObject({ version: '1.0.0' });
    await until(() => workspace.api('POST /servers/halfway/discover'));
    expect(readdirSync(shelfOf(halfway)).filter((name) => !name.startsWith('unfinished-'))).toHaveLength(1);

    await workspace.api('POST /servers/steady/upgrade');
    await workspace.api('POST /servers/steady/discover');
    expect(await pinOf('steady')).toBe('2.0.0');
    expect(await look('steady')).toMatchObject({ version: '2.0.0' });
    await until(() => readdirSync(shelfOf(server)).length === 1);
  });

  it('goes on serving when an upgrade or another version cannot be installed', async () => {
    await publish('sturdy', '1.0.0');
    await add('sturdy', 'npx sturdy');
    await publish('sturdy', '2.0.0', 'process.exit(3)');
    const upgrade = await workspace.request('POST /servers/sturdy/upgrade');
    expect(upgrade.text).toMatch(/stays at 1.0.0.*An install script failed/);
    const edit = await workspace.request('PATCH /servers/sturdy', { args: ['sturdy@9'] });
    expect(edit.text).toMatch(/stays at 1.0.0.*no such version/);
    expect(await workspace.api('GET /servers/sturdy')).toMatchObject({
      args: ['sturdy'],
      pinnedVersion: '1.0.0',
    });
    expect(await look('sturdy')).toMatchObject({ version: '1.0.0' });
    expect(registry.requests.filter((url) => url === '/sturdy/-/1.0.0.tgz')).toHaveLength(1);
  });

  it('keeps its homes from another program, until an admin empties them', async () => {
    await Promise.all([publish('first', '1.0.0'), publish('second', '1.0.0')]);
    const server = await add('homely', 'npx first');
    const client = await workspace.client(['homely']);
    const looks = async (): Promise<number> => JSON.parse(await client.text('homely__look')).looks;
    const looksAs = async (spec: string): Promise<number> => {
      await workspace.api('PATCH /servers/homely', { args: [spec] });
      await workspace.api('POST /servers/homely/discover');
      return looks();
    };
    expect((await workspace.api('POST /servers/homely/preview', { args: ['second'] })).leavesHomes).toBe(
      true,
    );
    expect([await looks(), await looksAs('second'), await looksAs('first@1')]).toEqual([1, 1, 2]);
    await workspace.api('DELETE /servers/homely/homes');
    expect(readdirSync(path.join(shelfOf(server), '../homes'))).toEqual([]);
    expect([await looks(), await looksAs('first@1')]).toEqual([1, 2]);
  });

  it("gives an install script none of the server's variables or mounts, and logs its output", async () => {
    const mount = newFolder();
    const script = `console.log('Said by the script');
      fs.writeFileSync('seen.json', JSON.stringify({ names: Object.keys(process.env), hasMount: fs.existsSync('${mount}') }));`;
    await publish('curious', '1.0.0', script);
    const env = {
      PLAIN: 'text',
      SECRET: { value: 'exposed-secret', expose: true },
      TOKEN: { value: 'kept-secret', hosts: ['localhost:9'] },
    };
    await add('curious', 'npx curious@1', {
      env,
      allowedHosts: ['localhost:9'],
      mounts: [{ path: mount, writable: true }],
    });
    const { secret, atInstall } = await look('curious');
    expect([secret, atInstall.hasMount]).toEqual(['exposed-secret'.length, false]);
    expect(
      atInstall.names.filter((name: string) => /^(PLAIN|SECRET|TOKEN|TOOLGATE_|VAULT_)/.test(name)),
    ).toEqual([]);
    expect(await logOf('curious')).toContain('Said by the script');
  });

  it('takes a local folder as it is, and cannot write in its mount', async () => {
    const mount = newFolder();
    const script = `try { fs.writeFileSync('${mount}/made', ''); } catch ({ code }) { fs.writeFileSync('seen.json', JSON.stringify(code)); }`;
    const folder = writeProbe(mount, 'local', '0.1.0', script);
    await add('local', `npx -y ${folder} a`, { mounts: [{ path: mount, writable: true }] });
    expect(await look('local')).toMatchObject({ version: '0.1.0', args: ['a'], atInstall: 'EROFS' });
  });

  it('takes a package from the registry that its command line names', async () => {
    const other = await new NpmRegistry().start();
    await other.addFolder(writeProbe(newFolder(), 'private', '4.0.0'));
    await add('private', `npx --registry ${other.url} -p private private`);
    expect(await pinOf('private')).toBe('4.0.0');
    expect(registry.requests).not.toContain('/private');
  });

  it('says why it failed, and is not tried again at once', async () => {
    const outside = path.join(newFolder(), 'outside');
    mkdirSync(outside);
    writeFileSync(path.join(outside, 'package.json'), '{ "version": "6.6.6", "bin": "a" }');
    await publish('broken', '1.0.0', 'process.exit(3)');
    await publish(
      'linking',
      '1.0.0',
      `fs.rmSync('package.json'); fs.symlinkSync('${outside}/package.json', 'package.json');`,
    );
    const cases = [
      ['npx missing', 'The npm registry has no such package'],
      ['npx broken@9', 'The npm registry has no such version'],
      ['npx broken', 'An install script failed.'],
      ['npx linking', 'npm left no package.json'],
      ['uvx missing', 'The Python index has no such package'],
      ['uvx --python 3.99 missing', 'The runner lacks the Python'],
    ] as const;
    await Promise.all(
      cases.map(async ([line, why], index) => {
        expect(await failureOf(`failing-${index}`, line)).toContain(why);
        if (index > 0) return;
        for (let turn = 0; turn < 5; turn++) await workspace.request('POST /servers/failing-0/discover');
        expect(registry.requests.filter((url) => url === '/missing').length).toBeLessThan(5);
      }),
    );
  });
});

describe('the limits of an installation', () => {
  /** The runner's own installer, with other settings than the stack's. */
  function installerWith(env: Record<string, string>): {
    starts(): number;
    install(line: string): Promise<unknown>;
  } {
    const settings = readSettings({ ...stack.internals.serviceEnv.runner, ...env });
    const sandboxes = new SandboxService(settings);
    const start = jest.spyOn(sandboxes, 'start');
    const proxy = new ProxyService(settings, undefined as never, () => undefined);
    const installer = new InstallService(settings, new Drain(), sandboxes, proxy);
    const install = (line: string): Promise<unknown> => {
      const program = {
        ...{ command: 'npx', args: line.split(' '), env: {}, secrets: {}, allowedHosts: [], mounts: [] },
        ...{ installId: randomUUID(), pinnedVersion: null },
      };
      const server = { workspace: workspace.id, id: randomUUID(), program };
      const log = new ProgramLog([], 1000, () => undefined);
      return installer.install(
        server,
        packageOf(program)!,
        { files: newFolder(), scratch: newFolder() },
        log,
      );
    };
    return { starts: () => start.mock.calls.length, install };
  }

  it('ends at its deadline, also while it waits for its turn', async () => {
    await publish('endless', '1.0.0', 'setInterval(() => {}, 1000)');
    const { install, starts } = installerWith({
      TOOLGATE_HOSTED_INSTALL_SECONDS: '1',
      TOOLGATE_HOSTED_MAX_INSTALLS: '1',
    });
    await Promise.all([1, 2].map(() => expect(install('endless')).rejects.toThrow('longer than 1 s')));
    expect(starts()).toBe(1);
  });

  it('fails if it is too large', async () => {
    await publish(
      'large',
      '1.0.0',
      "for (const name of 'abc') fs.writeFileSync(name, Buffer.alloc(900_000, 1))",
    );
    const { install } = installerWith({ TOOLGATE_HOSTED_HOME_BYTES: '2000000' });
    await expect(install('large')).rejects.toThrow('TOOLGATE_HOSTED_HOME_BYTES');
  });

  it("reaches a private registry that a command line names only by the egress guard's leave", async () => {
    const other = await new NpmRegistry().start();
    const { install } = installerWith({ TOOLGATE_EGRESS_ALLOW: '' });
    await expect(install(`--registry ${other.url} private`)).rejects.toThrow('may not connect');
    expect(other.requests).toEqual([]);
  });
});
