import { packageRoot } from '#bootstrap/paths';
import { coreServiceNames, serviceNames } from '#contracts/services';
import { subjects } from '#contracts/subjects';
import { connectNats } from '#testing/inspection';
import { until } from '#testing/until';
import { HOSTING, TRIAL } from './chart.js';
import { Cluster, NAMESPACE } from './cluster.js';
import { ContainerHost } from './container-host.js';
import { registerSecretServer } from './secret-call.js';
import { answers, tools, Workbench } from './workbench.js';

const LOOPBACK_ALLOWED = { settings: { TOOLGATE_EGRESS_ALLOW: ['127.0.0.1/32'] } };
let bench, cluster, server;

beforeAll(async () => {
  bench = await Workbench.open();
  cluster = await Cluster.start(bench);
  await cluster.helm('install', TRIAL);
});
afterAll(async () => {
  await server?.stop();
  await bench.close();
});

test('the restricted profile admits a pod of each template, and refuses one that may escalate', async () => {
  const workloads = await cluster.get('deployments,statefulsets');
  expect(workloads).toHaveLength(8);
  // A controller would have made it.
  await cluster.kubectl('create', 'serviceaccount', 'default');
  for (const workload of workloads) await cluster.createPod(workload);
  workloads[0].spec.template.spec.containers[0].securityContext.allowPrivilegeEscalation = true;
  await expect(cluster.createPod(workloads[0])).rejects.toThrow('violates PodSecurity "restricted');
});

test('the passwords are random, and outlast an upgrade and a new installation', async () => {
  const { data } = await cluster.get('secret', 'toolgate');
  expect(new Set(Object.values(data)).size).toBe(11);
  await cluster.helm('upgrade', TRIAL, { image: { tag: 'next' } });
  expect((await cluster.get('secret', 'toolgate')).data).toEqual(data);
  await bench.run([tools.helm, 'uninstall', 'toolgate']);
  await cluster.helm('install', TRIAL, LOOPBACK_ALLOWED);
  expect((await cluster.get('secret', 'toolgate')).data).toEqual(data);
});

test('an upgrade adds the passwords that an older installation lacks, and keeps the others', async () => {
  const { data } = await cluster.get('secret', 'toolgate');
  const added = coreServiceNames.map((name) => `${name}-nats-password`);
  const older = { data: Object.fromEntries(added.map((key) => [key, null])) };
  await cluster.kubectl('patch', 'secret', 'toolgate', '--type=merge', `--patch=${JSON.stringify(older)}`);
  await cluster.helm('upgrade', TRIAL, LOOPBACK_ALLOWED);
  expect((await cluster.get('secret', 'toolgate')).data).toEqual({
    ...data,
    ...Object.fromEntries(added.map((key) => [key, expect.any(String)])),
  });
});

test('switching the runner on adds its password, and its pod needs a namespace that is not held to the baseline', async () => {
  const { data } = await cluster.get('secret', 'toolgate');
  await cluster.helm('upgrade', TRIAL, LOOPBACK_ALLOWED, HOSTING);
  expect((await cluster.get('secret', 'toolgate')).data).toEqual({
    ...data,
    'runner-nats-password': expect.any(String),
  });
  const runner = await cluster.get('deployment', 'toolgate-runner');
  expect(runner.spec.template.spec).toMatchObject({
    hostUsers: false,
    containers: [{ securityContext: { procMount: 'Unmasked' } }],
  });
  const enforce = (level) =>
    cluster.kubectl(
      'label',
      '--overwrite',
      'namespace',
      NAMESPACE,
      `pod-security.kubernetes.io/enforce=${level}`,
    );
  const refusal = () =>
    cluster.createPod(runner).then(
      () => '',
      ({ message }) => message,
    );
  await enforce('baseline');
  await until(async () => (await refusal()).includes('violates PodSecurity "baseline'));
  await enforce('privileged');
  await until(async () => (await refusal()) === '');
});

test('switching it off keeps its volume, and switching it on takes that again', async () => {
  const claimId = async () => (await cluster.get('pvc', 'toolgate-runner')).metadata.uid;
  const before = await claimId();
  await cluster.helm('upgrade', TRIAL, LOOPBACK_ALLOWED);
  await cluster.helm('upgrade', TRIAL, LOOPBACK_ALLOWED, HOSTING);
  expect(await claimId()).toBe(before);
});

test("the pods' commands give a working Toolgate, also after Vault restarts", async () => {
  const addresses = (await cluster.get('services')).map(
    ({ metadata, spec }) => `${metadata.name}:${spec.ports[0].port}`,
  );
  const host = await ContainerHost.create(bench, packageRoot, [...addresses, 'kubernetes.default.svc:443'], {
    443: cluster.port,
  });
  const [[postgres], [nats], [vault, provisioner]] = await Promise.all(
    ['postgres', 'nats', 'vault'].map((name) => cluster.containersOf('statefulset', `toolgate-${name}`)),
  );
  // In a pod, Vault finds these two by itself.
  const reviewer = bench.write('reviewer', await cluster.tokenOf('toolgate-vault'));
  provisioner.command.push(`--api-server-ca=${cluster.caFile}`, `--reviewer-token=${reviewer}`);

  await host.startServer(nats);
  const vaultProcess = await host.startServer(vault);
  await Promise.all([host.startProvisioner(provisioner), host.startPostgres(postgres)]);
  await Promise.all(
    serviceNames.map(async (name) =>
      host.startService((await cluster.containersOf('deployment', `toolgate-${name}`))[0]),
    ),
  );
  server = await registerSecretServer(
    host,
    atob((await cluster.get('secret', 'toolgate')).data['admin-key']),
  );
  await server.expectAuditedCall();

  const password = atob((await cluster.get('secret', 'toolgate')).data['mcp-edge-nats-password']);
  const edge = await connectNats(
    `nats://toolgate-mcp-edge:${password}@${new URL(host.url(4222)).host}`,
    subjects.inbox('mcp-edge'),
  );
  await expect(edge.request(subjects.stateChanged)).rejects.toThrow(/Permissions Violation for Publish/);
  await edge.close();

  await vaultProcess.stop();
  await vaultProcess.start();
  await until(() => answers(`${host.url(8200)}/v1/sys/health`));
  await server.expectAuditedCall();
});
