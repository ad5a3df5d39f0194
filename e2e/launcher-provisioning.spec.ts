import { rmSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { connect, type NatsConnection } from '@nats-io/transport-node';
import pg from 'pg';
import { vaultRequest } from '#launcher/provisioning/vault-client';
import { databaseServices } from '#launcher/system/per-service';
import { serviceNames, type ServiceName } from '#contracts/services';
import { type Infrastructure, startInfrastructure } from '#launcher/stack/stack';
import { temporaryFolder } from './launcher/launched-command.js';

const home = temporaryFolder();
let servers: Infrastructure;

beforeAll(async () => {
  // Twice, so that everything below also holds for provisioning that is repeated.
  await (await startInfrastructure({ home, preferContainers: true })).stop();
  servers = await startInfrastructure({ home, preferContainers: true, env: { TOOLGATE_HOSTING: 'on' } });
});

afterAll(async () => {
  await servers?.stop();
  rmSync(home, { recursive: true });
});

describe('PostgreSQL', () => {
  test.each(databaseServices)(
    '%s is bound by row-level security and may use only its own schema',
    async (service) => {
      const client = new pg.Client(servers.internals.serviceEnv[service].TOOLGATE_DATABASE_URL);
      await client.connect();
      const { rows } = await client.query(
        `SELECT rolsuper, rolbypassrls, rolcreaterole, current_schema() AS schema,
              ARRAY(SELECT nspname::text FROM pg_namespace
                     WHERE nspname !~ '^(pg_|information_schema)' AND has_schema_privilege(oid, 'USAGE, CREATE')) AS usable
         FROM pg_roles WHERE rolname = current_user`,
      );
      await client.end();
      expect(rows).toEqual([
        { rolsuper: false, rolbypassrls: false, rolcreaterole: false, schema: service, usable: [service] },
      ]);
    },
  );

  test('needs the password', async () => {
    const url = new URL(servers.internals.databaseUrl);
    url.password = 'wrong';
    await expect(new pg.Client(url.href).connect()).rejects.toMatchObject({ code: '28P01' });
  });
});

describe('Vault', () => {
  const CREDENTIAL = 'toolgate/data/credentials/w/c';
  const METADATA = 'toolgate/metadata/credentials/w/c';
  const HOSTED = 'toolgate/data/credentials/_hosted/w/s';
  const SIGN = 'toolgate-transit/sign/audit';
  const keyOf = (service: ServiceName): string => `toolgate/data/services/${service}/k`;
  const OWN = ['create', 'read', 'update'];
  const expected: Record<ServiceName, Record<string, string[]>> = {
    registry: {
      [CREDENTIAL]: ['create', 'patch', 'update'],
      [HOSTED]: ['create', 'patch', 'update'],
      [METADATA]: ['delete'],
      [keyOf('registry')]: OWN,
    },
    discovery: { [CREDENTIAL]: ['read'], [HOSTED]: ['read'] },
    executor: {
      [CREDENTIAL]: ['create', 'patch', 'read', 'update'],
      [HOSTED]: ['create', 'patch', 'read', 'update'],
      [METADATA]: ['delete'],
      [keyOf('executor')]: OWN,
    },
    audit: { [SIGN]: ['update'], [keyOf('audit')]: OWN },
    'mcp-edge': { [keyOf('mcp-edge')]: OWN },
    runner: { [HOSTED]: ['read'] },
  };

  async function logIn(service: ServiceName): Promise<{ address: string; token: string }> {
    const env = servers.internals.serviceEnv[service];
    const address = env.VAULT_ADDR!;
    const { auth } = await vaultRequest<{ auth: { client_token: string } }>(
      { address },
      'POST',
      'auth/approle/login',
      {
        role_id: env.TOOLGATE_VAULT_ROLE_ID,
        secret_id: env.TOOLGATE_VAULT_SECRET_ID,
      },
    );
    return { address, token: auth.client_token };
  }

  test.each(serviceNames)('%s has its rights and no others', async (service) => {
    const paths = [CREDENTIAL, HOSTED, METADATA, SIGN, 'cubbyhole/x', ...serviceNames.map(keyOf)];
    const { address, token } = await logIn(service);
    const { data } = await vaultRequest<{ data: Record<string, string[]> }>(
      { address, token: servers.internals.vaultToken },
      'POST',
      'sys/capabilities',
      { token, paths },
    );
    expect(Object.fromEntries(Object.entries(data).filter(([, rights]) => rights[0] !== 'deny'))).toEqual(
      expected[service],
    );
  });

  test("the runner reads a hosted server's secret, and no other, even of a workspace named like its folder", async () => {
    const root = { address: servers.internals.vaultAddress, token: servers.internals.vaultToken };
    const others = [CREDENTIAL, 'toolgate/data/credentials/_hostedx/c', keyOf('executor')];
    for (const path of [HOSTED, ...others]) await vaultRequest(root, 'POST', path, { data: { value: 'v' } });
    const runner = await logIn('runner');
    expect(await vaultRequest(runner, 'GET', HOSTED)).toMatchObject({ data: { data: { value: 'v' } } });
    for (const path of [...others, 'toolgate/metadata/credentials/_hosted?list=true'])
      await expect(vaultRequest(runner, 'GET', path)).rejects.toThrow(/permission denied/);
    await expect(vaultRequest(runner, 'POST', HOSTED, { data: {} })).rejects.toThrow(/permission denied/);
  });

  test('audit can sign', async () => {
    const signed = await vaultRequest(await logIn('audit'), 'POST', SIGN, { input: btoa('checkpoint') });
    expect(signed).toMatchObject({ data: { signature: expect.stringMatching(/^vault:v1:/) } });
  });
});

describe('NATS', () => {
  function connectAs(natsUrl: string): Promise<NatsConnection> {
    const { host, username, password } = new URL(natsUrl);
    return connect({ servers: host, user: username, pass: password, inboxPrefix: '_INBOX.default' });
  }

  test('needs a password', async () => {
    await expect(connect({ servers: new URL(servers.natsUrl).host })).rejects.toThrow(/Authorization/);
  });

  test("the platform's user reaches the public subjects of its workspace, and nothing else", async () => {
    const [services, platform] = await Promise.all([
      connectAs(servers.internals.natsUrl),
      connectAs(servers.natsUrl),
    ]);
    try {
      services.subscribe('toolgate.>', { callback: (_, message) => void message.respond('answer') });
      await services.flush();
      expect((await platform.request('toolgate.v1.default.tools.list')).string()).toBe('answer');
      for (const subject of [
        'toolgate.v1.other.tools.list',
        'toolgate.v1.default.events.call-finished',
        '$JS.API.INFO',
      ]) {
        await expect(platform.request(subject)).rejects.toThrow(/Permissions Violation/);
      }
      for (const subject of ['toolgate.v1.default.calls.request', 'toolgate.v1.other.events.>', '_INBOX.>']) {
        expect(String(await platform.subscribe(subject).closed)).toMatch(/Permissions Violation/);
      }
    } finally {
      await Promise.all([services.close(), platform.close()]);
    }
  });
});
