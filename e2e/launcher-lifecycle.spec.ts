import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { identityOf } from '#launcher/processes/process-identity';
import { waitUntil } from '#launcher/system/wait';
import { type EverythingServer, startEverythingServer } from '#launcher/demo/everything-server';
import { defaultAgentKey, echo, registerEverything } from './launcher/echo-job.js';
import {
  type Connection,
  launch,
  type LaunchedCommand,
  type SeenProcess,
  survivorsOf,
  temporaryFolder,
  whenReady,
} from './launcher/launched-command.js';

const TOKEN = 'token-that-must-survive';

// One home goes through all of these in order, because a start takes seconds.
describe('the life of one home', () => {
  const folder = temporaryFolder();
  const home = path.join(folder, "a user's home");
  let everything: EverythingServer;
  let command: LaunchedCommand;
  let connection: Connection;

  const tokenGate = createServer((incoming, answer) => {
    if (incoming.headers.authorization !== `Bearer ${TOKEN}`) return void answer.writeHead(401).end();
    const forwarded = request(
      everything.url,
      { method: incoming.method, headers: incoming.headers },
      (upstream) => upstream.pipe(answer.writeHead(upstream.statusCode!, upstream.headers)),
    );
    incoming.pipe(forwarded.on('error', () => answer.destroy()));
  });

  async function start(commandLine?: string[]): Promise<void> {
    command = launch(home, {}, commandLine);
    connection = await whenReady(command, home);
  }

  function killAll(processes: SeenProcess[]): void {
    // Frozen first, so that none gets to react to the death of another.
    for (const signal of ['SIGSTOP', 'SIGKILL']) {
      for (const seen of processes) if (seen.isAlive()) process.kill(seen.pid, signal);
    }
  }

  beforeAll(async () => {
    [everything] = await Promise.all([startEverythingServer(), start(['npm', 'start'])]);
    await once(tokenGate.listen(0, '127.0.0.1'), 'listening');
    await registerEverything(
      connection,
      `http://127.0.0.1:${(tokenGate.address() as AddressInfo).port}/mcp`,
      TOKEN,
    );
  });

  afterAll(async () => {
    await command.interrupt();
    await everything?.stop();
    tokenGate.close().closeAllConnections();
    rmSync(folder, { recursive: true });
  });

  test('the key in the ready message calls a tool', async () => {
    expect(command.stdout).toContain(`${connection.edgeUrl}/mcp`);
    expect(await echo(connection, home, 'first')).toBe('Echo: first');
  });

  test('secrets are in private files, and not in the output or in any command line', () => {
    expect(Object.keys(connection)).toEqual(['adminUrl', 'edgeUrl', 'natsUrl', 'adminKey']);
    for (const file of ['connection.json', 'secrets.json', 'default-agent.key']) {
      expect(statSync(path.join(home, file)).mode & 0o777).toBe(0o600);
    }
    expect(statSync(folder).mode & 0o777).toBe(0o700);
    const secrets = readFileSync(path.join(home, 'secrets.json'), 'utf8').match(/[\w.-]{24,}/g)!;
    const visible = [
      command.stdout,
      command.stderr,
      ...command.processes().map((seen) => seen.commandLine),
    ].join();
    expect([...secrets, defaultAgentKey(home)].filter((secret) => visible.includes(secret))).toEqual([]);
  });

  test('a second launcher is refused, and disturbs nothing', async () => {
    const second = launch(home);
    expect(await second.status).toBe(1);
    expect(second.stderr).toMatch(
      /^Toolgate is already running in .* \(process \d+\): stop it first, .*\.\n$/,
    );
    expect(existsSync(path.join(home, 'connection.json'))).toBe(true);
    expect(await echo(connection, home, 'still')).toBe('Echo: still');
  });

  test('a crashed service is restarted', async () => {
    killAll(command.processes().filter((seen) => seen.commandLine.includes('services/mcp-edge')));
    await command.printed('mcp-edge is running again');
    expect(await echo(connection, home, 'again')).toBe('Echo: again');
  });

  test('Ctrl-C leaves no process, and the next start has the same data and secrets', async () => {
    const before = { processes: command.processes(), connection, key: defaultAgentKey(home) };
    expect(before.processes.filter((seen) => seen.commandLine.includes('dist/services/'))).toHaveLength(
      process.platform === 'linux' ? 6 : 5,
    );
    await command.interrupt();
    expect(command.stdout).toContain('Toolgate has stopped');
    expect(survivorsOf(before.processes)).toEqual([]);
    expect(existsSync(path.join(home, 'connection.json'))).toBe(false);

    await start(['npm', 'start']);
    expect(connection.adminKey).toBe(before.connection.adminKey);
    expect(defaultAgentKey(home)).toBe(before.key);
    expect(await echo(connection, home, 'restarted')).toBe('Echo: restarted');
  });

  test('after kill -9 of npm, a start at once takes over', async () => {
    const processes = command.processes();
    command.child.kill('SIGKILL');
    await start();
    expect(survivorsOf(processes)).toEqual([]);
    expect(await echo(connection, home, 'taken over')).toBe('Echo: taken over');
  });

  test('after kill -9 of everything but NATS, a start ends that, spares a reused pid, and recovers', async () => {
    const processes = command.processes();
    killAll(processes.filter((seen) => !seen.commandLine.includes('nats-server')));
    await command.status;
    const bystander = spawn(process.execPath, ['-e', 'process.stdin.resume()']);
    const ledger = path.join(home, 'run/processes.json');
    const records = JSON.parse(readFileSync(ledger, 'utf8')) as object[];
    writeFileSync(ledger, JSON.stringify([...records, { ...records.at(-1), pid: bystander.pid }]));
    try {
      await start();
      expect(identityOf(bystander.pid!)).toBeDefined();
    } finally {
      bystander.kill();
    }
    expect(survivorsOf(processes)).toEqual([]);
    expect(await echo(connection, home, 'recovered')).toBe('Echo: recovered');
  });

  test('kill -9 of the launcher leaves no process', async () => {
    const processes = command.processes();
    command.child.kill('SIGKILL');
    await waitUntil(() => survivorsOf(processes).length === 0, 30_000);
    expect(survivorsOf(processes)).toEqual([]);
  });

  test('Ctrl-C in the middle of a start leaves no process', async () => {
    command = launch(home);
    await command.printed('Starting registry');
    const processes = command.processes();
    expect(await command.interrupt()).toBe(0);
    expect(command.stderr).toBe('');
    expect(survivorsOf(processes)).toEqual([]);
  });
});
