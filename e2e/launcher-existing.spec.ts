import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import pg from 'pg';
import { databaseServices } from '#launcher/system/per-service';
import { type EverythingServer, startEverythingServer } from '#launcher/demo/everything-server';
import { type Infrastructure, startInfrastructure } from '#launcher/stack/stack';
import { echo, registerEverything } from './launcher/echo-job.js';
import { launch, type LaunchedCommand, temporaryFolder, whenReady } from './launcher/launched-command.js';

const OWNER_PASSWORD = 'password-of-the-owner';
const folder = temporaryFolder();
let servers: Infrastructure;
let everything: EverythingServer;
let command: LaunchedCommand | undefined;

beforeAll(async () => {
  servers = await startInfrastructure({ home: path.join(folder, 'servers'), preferContainers: true });
  everything = await startEverythingServer();
});

afterAll(async () => {
  await command?.interrupt();
  await Promise.all([servers?.stop(), everything?.stop()]);
  rmSync(folder, { recursive: true });
});

/** What a managed PostgreSQL offers: an empty database, and an owner who is no superuser. */
async function managedDatabaseUrl(): Promise<string> {
  const client = new pg.Client(servers.internals.databaseUrl);
  await client.connect();
  const roles = databaseServices.map((service) => `toolgate_${service}`).join();
  await client.query(`DROP OWNED BY ${roles}; DROP ROLE ${roles}`);
  await client.query(`CREATE ROLE owner LOGIN CREATEROLE PASSWORD '${OWNER_PASSWORD}'`);
  await client.query('CREATE DATABASE managed OWNER owner');
  await client.end();
  return `postgres://owner:${OWNER_PASSWORD}@${new URL(servers.internals.databaseUrl).host}/managed`;
}

test('runs on existing servers, starts none of its own, and leaves them running', async () => {
  const home = path.join(folder, 'home');
  const { natsUrl, vaultAddress, vaultToken } = servers.internals;
  command = launch(home, {
    TOOLGATE_DATABASE_URL: await managedDatabaseUrl(),
    TOOLGATE_NATS_URL: natsUrl,
    VAULT_ADDR: vaultAddress,
    VAULT_TOKEN: vaultToken,
    TOOLGATE_HOSTING: 'off',
  });
  const connection = await whenReady(command, home);
  await registerEverything(connection, everything.url);
  expect(await echo(connection, home, 'existing')).toBe('Echo: existing');
  expect(['postgres', 'nats', 'vault'].filter((name) => existsSync(path.join(home, name)))).toEqual([]);
  // With hosting off there is no runner, and the operator's Vault is not asked for its role.
  expect(existsSync(path.join(home, 'logs/runner.log'))).toBe(false);
  const headers = { 'x-vault-token': vaultToken };
  expect((await fetch(`${vaultAddress}/v1/auth/approle/role/toolgate-runner`, { headers })).status).toBe(404);

  if (process.platform === 'linux') {
    const services = command.processes().filter((seen) => seen.commandLine.includes('dist/services/'));
    const environments = services.map(({ pid }) => readFileSync(`/proc/${pid}/environ`, 'utf8'));
    expect(environments.filter((text) => text.includes(vaultToken) || text.includes(OWNER_PASSWORD))).toEqual(
      [],
    );
    expect(environments.filter((text) => text.includes(connection.adminKey))).toHaveLength(1);
  }

  expect(await command.interrupt()).toBe(0);
  expect((await fetch(`${vaultAddress}/v1/sys/health`)).status).toBe(200);
});
