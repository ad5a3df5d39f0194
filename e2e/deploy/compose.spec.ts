import { copyFileSync, existsSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { coreServiceNames, serviceNames } from '#contracts/services';
import { until } from '#testing/until';
import { ContainerHost } from './container-host.js';
import { filesOf, provideImages } from './images.js';
import { registerSecretServer } from './secret-call.js';
import { answers, tools, Workbench } from './workbench.js';

let bench;
beforeAll(async () => (bench = await Workbench.open()));
afterAll(() => bench.close());

async function composeConfig(dotEnv?: string) {
  const cwd = bench.folder('project');
  copyFileSync('docker-compose.yml', path.join(cwd, 'docker-compose.yml'));
  rmSync(path.join(cwd, '.env'), { force: true });
  if (dotEnv) bench.write('project/.env', dotEnv);
  return JSON.parse(await bench.run([tools['docker-compose'], 'config', '--format=json'], { cwd })).services;
}

const published = (services) =>
  Object.values(services).flatMap(({ ports = [] }) =>
    ports.map((port) => `${port.host_ip}:${port.published}`),
  );

test('the file is valid as it is, holds no secret, and publishes two ports on loopback', async () => {
  const services = await composeConfig();
  expect(published(services).sort()).toEqual(['127.0.0.1:8080', '127.0.0.1:8081']);
  const names = Object.values(services).flatMap(({ environment = {} }) => Object.keys(environment));
  expect(names.filter((name) => /(PASSWORD|KEY|TOKEN|SECRET_ID)$/.test(name))).toEqual([]);
  for (const name of coreServiceNames)
    expect(services[name].volumes).toEqual([expect.objectContaining({ source: name, read_only: true })]);
});

test('the image gives its user each volume that it writes to', async () => {
  const { init, provisioner } = await composeConfig();
  const owned = /for volume in ([^;]+);/.exec(readFileSync('Dockerfile', 'utf8'))[1].split(' ');
  const written = [...init.volumes, ...provisioner.volumes].map(({ target }) => target);
  expect(new Set(written)).toEqual(new Set(owned.map((name) => `/volumes/${name}`)));
});

test('the runner is off by default, and with its profile shares no network with PostgreSQL', async () => {
  expect(await composeConfig()).not.toHaveProperty('runner');
  const { runner, registry, postgres, nats, vault } = await composeConfig(
    'COMPOSE_PROFILES=hosting\nTOOLGATE_HOSTING=on',
  );
  expect(registry.environment.TOOLGATE_HOSTING).toBe('on');
  expect(runner).toMatchObject({
    user: '1000:1000',
    read_only: true,
    cap_drop: ['ALL'],
    build: { target: 'runner' },
  });
  expect(runner.volumes.map(({ source }) => source)).toEqual(['runner', 'hosted']);
  const meets = ({ networks }) => Object.keys(networks).some((name) => name in runner.networks);
  expect([postgres, nats, vault].map(meets)).toEqual([false, true, true]);
});

test('a port in .env moves what is published and advertised, and not what listens', async () => {
  const services = await composeConfig(
    '\uFEFF# Mine\r\nTOOLGATE_EDGE_PORT=9001\r\nTOOLGATE_LOG_LEVEL=debug\r\n',
  );
  expect(published(services)).toContain('127.0.0.1:9001');
  expect(services['mcp-edge'].environment).toMatchObject({
    TOOLGATE_EDGE_URL: 'http://127.0.0.1:9001',
    TOOLGATE_EDGE_PORT: '8081',
    TOOLGATE_LOG_LEVEL: 'debug',
  });
});

describe("from the image's files, by the commands of Compose", () => {
  const running = {};
  let app, services, host, server;
  const volume = (name, file) => readFileSync(bench.path('volumes', name, file), 'utf8');

  function container(name, command?) {
    const { entrypoint, environment = {}, volumes } = services[name];
    const mounts = volumes.map(({ source, target }) => [target, bench.folder('volumes', source)]);
    // Its /volumes has only what is mounted there, so that a missing mount shows.
    const root = bench.folder('roots', name);
    for (const [target, folder] of mounts.filter(([target]) => target.startsWith('/volumes/'))) {
      const link = path.join(root, path.basename(target));
      if (!existsSync(link)) symlinkSync(folder, link);
    }
    return {
      name,
      command: command ?? [...(entrypoint ?? []), ...(services[name].command ?? [])],
      env: environment,
      mounts: { ...Object.fromEntries(mounts), '/volumes': root, '/tmp': bench.folder('tmpfs', name) },
    };
  }

  async function up() {
    rmSync(bench.path('tmpfs'), { recursive: true, force: true });
    await host.complete(container('init'));
    for (const name of ['nats', 'vault']) running[name] = await host.startServer(container(name));
    const provisioner = host.startProvisioner(container('provisioner'));
    // Late on purpose: the provisioner must wait for it.
    running.postgres ??= await host.startPostgres(container('postgres')).then(() => true);
    running.provisioner = await provisioner;
    await Promise.all(
      coreServiceNames.map(async (name) => (running[name] = await host.startService(container(name)))),
    );
  }

  beforeAll(async () => {
    app = path.join((await provideImages()).services.root, 'app');
    services = await composeConfig('TOOLGATE_EGRESS_ALLOW=127.0.0.1/32');
    const addresses = ['postgres:5432', 'nats:4222', 'vault:8200', 'registry:8080', 'mcp-edge:8081'];
    host = await ContainerHost.create(bench, app, addresses);
    await up();
    server = await registerSecretServer(host, JSON.parse(volume('home', 'connection.json')).adminKey);
  }, 1_800_000);
  afterAll(() => server?.stop());

  test('a call with a credential is made and audited', () => server.expectAuditedCall());

  test('the console, the providers and what is loaded late are there', async () => {
    expect(await (await fetch(host.url(8080))).text()).toContain('<script');
    const headers = { authorization: `Bearer ${JSON.parse(volume('home', 'connection.json')).adminKey}` };
    const providers = await (await fetch(`${host.url(8080)}/api/v1/providers`, { headers })).json();
    expect(providers.items.length).toBeGreaterThan(10);
    const query = {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json' },
      body: '{"query": "{ __typename }"}',
    };
    expect(await (await fetch(`${host.url(8080)}/graphql`, query)).json()).toEqual({
      data: { __typename: 'Query' },
    });
  });

  test("the command line works in the provisioner's container", async () => {
    expect(await host.complete(container('provisioner', ['toolgate', 'console']))).toContain(host.url(8080));
    await host.complete(container('provisioner', ['toolgate', 'doctor']));
  });

  test("a service's volume has its own secrets and no others, and no log has any", () => {
    const state = JSON.parse(volume('home', 'secrets.json'));
    const { adminKey, postgresPassword, rolePasswords, vaultSecretIds, natsPasswords, vaultKeys } = state;
    const all = [
      adminKey,
      postgresPassword,
      ...[rolePasswords, vaultSecretIds, natsPasswords, vaultKeys].flatMap(Object.values),
    ];
    for (const name of serviceNames) {
      const own = [
        name === 'registry' && adminKey,
        rolePasswords[name],
        vaultSecretIds[name],
        natsPasswords[name],
      ];
      expect(all.filter((secret) => volume(name, 'env').includes(secret))).toEqual(own.filter(Boolean));
    }
    const logs = filesOf(bench.path('logs'), '*').map((file) =>
      readFileSync(bench.path('logs', file), 'utf8'),
    );
    expect(all.filter((secret) => logs.join().includes(secret))).toEqual([]);
  });

  test('a restarted Vault is unsealed, and one without its data does not cost the key', async () => {
    const [data, aside] = ['data', 'aside'].map((name) => bench.path('volumes/vault', name));
    await running.vault.stop();
    renameSync(data, aside);
    await running.vault.start();
    await until(() => readFileSync(bench.path('logs/provisioner.log'), 'utf8').includes('Vault is empty'));
    await running.vault.stop();
    rmSync(data, { recursive: true, force: true });
    renameSync(aside, data);
    await running.vault.start();
    await until(() => answers(`${host.url(8200)}/v1/sys/health`));
    await server.expectAuditedCall();
  });

  test('keys and credentials outlast down and up', async () => {
    for (const group of [coreServiceNames, ['provisioner', 'nats', 'vault']])
      await Promise.all(group.map((name) => running[name].stop()));
    await up();
    await server.expectAuditedCall();
  });
});
