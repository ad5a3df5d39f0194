import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { connect } from '@nats-io/transport-node';
import { packageRoot } from '#bootstrap/paths';
import { VAULT_QUIET_ENVIRONMENT } from '#launcher/programs/program-catalog';
import { natsConnectionOptions } from '#contracts/nats-connection';
import { vaultRequest } from '#launcher/provisioning/vault-client';
import { coreServiceNames } from '#contracts/services';
import { readSettings } from '#infrastructure/settings';
import { Vault } from '#infrastructure/vault/vault';
import { sql } from '#testing/inspection';
import { until } from '#testing/until';
import { TOOLGATE } from '../launcher/launched-command.js';
import { EXAMPLE } from './chart.js';
import { Cluster, NAMESPACE } from './cluster.js';
import { ContainerHost } from './container-host.js';
import { registerSecretServer } from './secret-call.js';
import { createAuthority, startTlsServers } from './tls-servers.js';
import { Workbench } from './workbench.js';

const MOUNT = 'clusters/test';
/** Each needs escaping in a URL. */
const [NATS_PASSWORD, AUDIT_PASSWORD] = ['n@ts/"pass\\:w#rd%41', "it's @ 100%/a#b?\\$$"];

let bench, cluster, servers, secrets, host, server, local, vaultEnv, vaultOptions;
const provision = (args, env?) => bench.run([...TOOLGATE, 'provision', ...args], { env });
const containerOf = async (name) => (await cluster.containersOf('deployment', `toolgate-${name}`))[0];
const readSecrets = () =>
  readdirSync(secrets).map((file) => readFileSync(path.join(secrets, file), 'utf8').trim());

beforeAll(async () => {
  bench = await Workbench.open();
  cluster = await Cluster.start(bench);
  servers = await startTlsServers(bench);
  host = await ContainerHost.create(bench, packageRoot, ['toolgate-registry:8080', 'toolgate-mcp-edge:8081']);
  secrets = bench.folder('secrets');
  bench.write('secrets/executor-nats-password', `${NATS_PASSWORD}\n`);
  bench.write('secrets/audit-database-password', `\uFEFF${AUDIT_PASSWORD}\r\n`);

  const { address, token, caFile } = servers.vault;
  vaultEnv = { VAULT_ADDR: `${address}/`, VAULT_TOKEN: token, VAULT_CACERT: caFile };
  await cluster.kubectl('create', 'serviceaccount', 'reviewer');
  const binding = ['--clusterrole=system:auth-delegator', `--serviceaccount=${NAMESPACE}:reviewer`];
  await cluster.kubectl('create', 'clusterrolebinding', 'reviewer', ...binding);
  vaultOptions = [
    ...[`--namespace=${NAMESPACE}`, `--mount=${MOUNT}`, `--api-server=${cluster.url}`],
    `--api-server-ca=${cluster.caFile}`,
    `--reviewer-token=${bench.write('a reviewer.jwt', await cluster.tokenOf('reviewer'))}`,
  ];
  local = {
    postgres: { host: '127.0.0.1', port: servers.ports.postgres },
    nats: { hosts: ['127.0.0.1'], port: servers.ports.nats, replicas: 1 },
    vault: { address, authMount: MOUNT },
    settings: { TOOLGATE_EGRESS_ALLOW: ['127.0.0.1/32'] },
  };
});
afterAll(async () => {
  await server?.stop();
  await bench.close();
});

// The tests of this block are the steps of docs/guides/kubernetes.md, in order.
describe('an installation', () => {
  test('`provision secrets` adds what is missing, in private files, and changes nothing', async () => {
    const report = await provision(['secrets', secrets]);
    const generated = readSecrets();
    expect(generated).toEqual(expect.arrayContaining([NATS_PASSWORD, AUDIT_PASSWORD]));
    expect(generated.filter((secret) => report.includes(secret))).toEqual([]);
    expect(statSync(path.join(secrets, 'admin-key')).mode & 0o777).toBe(0o600);
    await provision(['secrets', secrets]);
    expect(readSecrets()).toEqual(generated);
  });

  test('the printed SQL holds no password, and the printed Vault script no token; each can be run twice', async () => {
    const statements = await provision(['postgres', secrets, '--print']);
    expect(readSecrets().filter((secret) => statements.includes(secret))).toEqual([]);
    const script = await provision(['vault', ...vaultOptions, '--print'], vaultEnv);
    expect(script).not.toMatch(/hvs\.|eyJ/);
    const PATH = `${path.dirname(servers.vault.executable)}:${process.env.PATH}`;
    for (let round = 0; round < 2; round++) {
      await sql(servers.databaseUrl, statements);
      await bench.run(['sh', bench.write('vault.sh', script)], {
        env: { ...vaultEnv, ...VAULT_QUIET_ENVIRONMENT, PATH },
      });
    }
  });

  test('NATS takes the users that `provision nats` prints', async () => {
    servers.setNatsUsers(await provision(['nats', secrets]));
    const url = `tls://toolgate-executor@127.0.0.1:${servers.ports.nats}`;
    const access = { password: NATS_PASSWORD, caFile: servers.vault.caFile };
    await (await until(() => connect(natsConnectionOptions([new URL(url)], access)))).close();
    expect(await provision(['nats', secrets, '--user=other'])).toContain('"user": "other-mcp-edge"');
  });

  test("without the runner's password, as an older folder is, it prints the other users, and the rest works", async () => {
    expect(await provision(['nats', secrets])).toContain('"user": "toolgate-runner"');
    rmSync(path.join(secrets, 'runner-nats-password'));
    const users = await provision(['nats', secrets]);
    expect(users).toMatch(/^# The runner has no user/);
    expect(users.match(/"user":/g)).toHaveLength(5);
    servers.setNatsUsers(users);
  });

  test('the chart installs and upgrades, and its pods pass the restricted profile', async () => {
    await cluster.kubectl('create', 'secret', 'generic', 'toolgate', `--from-file=${secrets}`);
    await cluster.kubectl('create', 'configmap', 'private-ca', `--from-file=ca.crt=${servers.vault.caFile}`);
    await cluster.helm('install', EXAMPLE);
    expect(await cluster.get('ingresses,networkpolicies,poddisruptionbudgets,hpa')).toHaveLength(
      2 + 5 + 5 + 2,
    );
    await cluster.helm('upgrade', EXAMPLE, local, { image: { tag: 'next' } });
    const deployments = await cluster.get('deployments');
    expect(deployments.map(({ metadata }) => metadata.generation)).toEqual([2, 2, 2, 2, 2]);
    for (const deployment of deployments) await cluster.createPod(deployment);
  });

  test('the services, as rendered, log in to Vault by Kubernetes and reach all three servers over TLS', async () => {
    await Promise.all(coreServiceNames.map(async (name) => host.startService(await containerOf(name))));
    server = await registerSecretServer(host, readFileSync(path.join(secrets, 'admin-key'), 'utf8'));
    await server.expectAuditedCall();
  });

  test('the commands do what their scripts did, and leave a running Toolgate working', async () => {
    await sql(servers.databaseUrl, "ALTER ROLE toolgate_audit PASSWORD 'lost'");
    await vaultRequest(servers.vault, 'PUT', 'sys/policies/acl/toolgate-executor', { policy: '# lost' });
    await provision(['postgres', secrets], { TOOLGATE_DATABASE_URL: servers.databaseUrl });
    await provision(['vault', `--namespace=${NAMESPACE}`, `--mount=${MOUNT}`], vaultEnv);
    const audit = Object.assign(new URL(servers.databaseUrl), {
      username: 'toolgate_audit',
      password: encodeURIComponent(AUDIT_PASSWORD),
    });
    expect(await sql(audit.href, 'SELECT current_schema')).toEqual([{ current_schema: 'audit' }]);
    await server.expectAuditedCall();
  });

  test('the commands name what is wrong', async () => {
    await expect(provision(['postgres', secrets])).rejects.toThrow('TOOLGATE_DATABASE_URL must look like');
    await expect(provision(['postgres', bench.folder('empty'), '--print'])).rejects.toThrow(
      'toolgate provision secrets',
    );
    await expect(provision(['vault', '--namespace=*', '--print'])).rejects.toThrow('lower-case letters');
    await expect(provision(['vault', '--namespace=a', '--mount=new'], vaultEnv)).rejects.toThrow(
      'with --api-server',
    );
  });
});

test("a role takes its own service account's token for Vault alone, which is read anew at each login", async () => {
  const vault = new Vault(
    readSettings({
      ...vaultEnv,
      TOOLGATE_NATS_URL: 'unused',
      TOOLGATE_VAULT_KUBERNETES_ROLE: 'toolgate-mcp-edge',
      TOOLGATE_VAULT_KUBERNETES_MOUNT: MOUNT,
      TOOLGATE_VAULT_KUBERNETES_TOKEN_FILE: bench.path('token'),
    }),
  );
  const readAs = async (account, audience, secret = 'services/mcp-edge/sealing') => {
    bench.write('token', await cluster.tokenOf(account, audience));
    return vault.read(secret);
  };
  await expect(vault.read('any')).rejects.toThrow(
    'TOOLGATE_VAULT_KUBERNETES_TOKEN_FILE cannot be read (ENOENT)',
  );
  await expect(readAs('toolgate-executor', 'vault')).rejects.toThrow("refused this service's role");
  await expect(readAs('toolgate-mcp-edge', undefined)).rejects.toThrow("refused this service's role");
  await expect(readAs('toolgate-mcp-edge', 'vault')).resolves.toHaveProperty('key');
  await expect(readAs('toolgate-mcp-edge', 'vault', 'services/executor/sealing')).rejects.toThrow('refused');
  await vault.onApplicationShutdown();
});

describe.each(['postgres', 'nats', 'vault'])(
  'a service does not start when the certificate of %s',
  (name) => {
    const startExecutor = (executor) => host.startService({ ...executor, name: `refused-${name}` });

    test('is of another CA', async () => {
      const executor = await containerOf('executor');
      const other = readFileSync(await createAuthority(bench, 'other'), 'utf8');
      bench.write(`pods/toolgate-executor/toolgate/${name}-ca.crt`, other);
      await expect(startExecutor(executor)).rejects.toThrow(/unable.to.verify|self.signed/i);
    });

    test('is for another host', async () => {
      // The name that the NATS client falls back on when it is given an address.
      await servers.certify(name, 'DNS:localhost');
      try {
        await expect(startExecutor(await containerOf('executor'))).rejects.toThrow(/altname/i);
      } finally {
        await servers.certify(name);
      }
    });
  },
);
