import { readFileSync } from 'node:fs';
import { coreServiceNames, serviceNames } from '#contracts/services';
import { natsOptions } from '#infrastructure/nats/bus';
import { readSettings, settingsSchema } from '#infrastructure/settings';
import { hasDatabase } from '#launcher/system/per-service';
import { parseEntry } from '#upstream/egress/address-list';
import {
  CHART,
  environmentOf,
  EXAMPLE,
  HOSTING,
  named,
  ofKind,
  render,
  TRIAL,
  valuesArguments,
} from './chart.js';
import { tools, Workbench } from './workbench.js';

const COLLECTOR = { to: [{ podSelector: { matchLabels: { app: 'collector' } } }] };
const EVERYTHING = {
  ...HOSTING,
  vault: { namespace: 'team/tools' },
  extraCa: { secret: 'corporate' },
  telemetry: {
    otlpEndpoint: 'http://collector:4318',
    podMonitor: { enabled: true, labels: { release: 'watch' } },
  },
  networkPolicy: { egress: { collector: [COLLECTOR] } },
  settings: {
    TOOLGATE_MAX_REQUEST_BYTES: 16_777_216,
    TOOLGATE_TRUSTED_PROXIES: 0,
    TOOLGATE_EGRESS_DENY: ['a.example', 'b.example'],
  },
};

let bench, production;
beforeAll(async () => {
  bench = await Workbench.open();
  production = await render(bench, EXAMPLE);
});
afterAll(() => bench.close());

const podOf = (objects, name) => named(objects, 'Deployment', name).spec.template.spec;
const environment = (objects, name) =>
  environmentOf(podOf(objects, name).containers[0], ({ key }) => key.padEnd(40, '.'));

describe.each([
  ['production', [EXAMPLE]],
  ['production with every option', [EXAMPLE, EVERYTHING]],
  ['the trial', [TRIAL]],
  ['the trial with the runner', [TRIAL, HOSTING]],
])('%s', (_title, layers) => {
  test('passes helm lint', () =>
    bench.run([tools.helm, 'lint', '--strict', CHART, ...valuesArguments(bench, layers)]));

  test('gives each service settings that it knows and accepts, and its own secrets alone', async () => {
    const objects = await render(bench, ...layers);
    for (const name of layers.some(({ runner }) => runner) ? serviceNames : coreServiceNames) {
      const given = environment(objects, name);
      const settings = readSettings(given);
      expect(
        Object.keys(given).filter((key) => !(key in settingsSchema.shape) && key !== 'NODE_EXTRA_CA_CERTS'),
      ).toEqual([]);
      for (const entry of settings.TOOLGATE_EGRESS_DENY) parseEntry('TOOLGATE_EGRESS_DENY', entry);
      expect(natsOptions(settings)).toMatchObject({
        user: `toolgate-${name}`,
        pass: expect.stringContaining(`${name}-nats-password`),
      });
      expect(settings.TOOLGATE_VAULT_KUBERNETES_ROLE).toBe(`toolgate-${name}`);
      expect(
        podOf(objects, name).containers[0].env.flatMap(({ valueFrom }) => valueFrom?.secretKeyRef.key ?? []),
      ).toEqual([
        ...(name === 'registry' ? ['admin-key'] : []),
        ...(hasDatabase(name) ? [`${name}-database-password`] : []),
        `${name}-nats-password`,
      ]);
    }
  });
});

test('values arrive as they were meant', async () => {
  expect(readSettings(environment(production, 'registry'))).toMatchObject({
    TOOLGATE_NATS_REPLICAS: 3,
    TOOLGATE_TRUSTED_PROXIES: 1,
    TOOLGATE_OAUTH_URL: 'https://tools.example.com/oauth',
  });
  const objects = await render(bench, EXAMPLE, EVERYTHING);
  expect(readSettings(environment(objects, 'executor'))).toMatchObject({
    TOOLGATE_MAX_REQUEST_BYTES: 16_777_216,
    TOOLGATE_TRUSTED_PROXIES: 0,
    TOOLGATE_EGRESS_DENY: ['toolgate-registry:8080', 'toolgate-mcp-edge:8081', 'a.example', 'b.example'],
    VAULT_NAMESPACE: 'team/tools',
    OTEL_EXPORTER_OTLP_ENDPOINT: 'http://collector:4318',
  });
  const [monitor] = ofKind(objects, 'PodMonitor');
  expect(monitor.metadata.labels.release).toBe('watch');
  expect(named(objects, 'Deployment', 'audit').spec.template.metadata.labels).toMatchObject(
    monitor.spec.selector.matchLabels,
  );
  expect(named(objects, 'NetworkPolicy', 'audit').spec.egress).toContainEqual(COLLECTOR);
});

test("PostgreSQL's certificate must name its host, unless the mode is verify-ca", async () => {
  const queryOf = (objects) => new URL(environment(objects, 'audit').TOOLGATE_DATABASE_URL).search;
  const authority = 'sslrootcert=/var/run/toolgate/postgres-ca.crt';
  expect(queryOf(production)).toBe(`?sslmode=verify-full&${authority}`);
  expect(queryOf(await render(bench, EXAMPLE, { postgres: { sslMode: 'verify-ca' } }))).toBe(
    `?sslmode=verify-ca&${authority}&uselibpqcompat=true`,
  );
});

test("a service's own values win over the defaults, also when they turn something off", async () => {
  const objects = await render(bench, TRIAL, {
    defaults: { replicas: 3, podSecurityContext: { runAsUser: null } },
    services: { audit: { replicas: 0, spread: [], disruptionBudget: { enabled: false } } },
  });
  const replicas = coreServiceNames.map((name) => named(objects, 'Deployment', name).spec.replicas);
  // An upgrade must not take the number back from an autoscaler.
  expect(replicas).toEqual([3, 3, undefined, 0, undefined]);
  expect(named(objects, 'PodDisruptionBudget', 'audit')).toBeUndefined();
  expect(podOf(objects, 'audit').topologySpreadConstraints).toBeUndefined();
  expect(podOf(objects, 'registry').topologySpreadConstraints).toHaveLength(2);
  expect(podOf(objects, 'registry').securityContext).not.toHaveProperty('runAsUser');
});

test('a pod has time for its pause and for its running calls', () => {
  for (const name of coreServiceNames) {
    const { terminationGracePeriodSeconds, containers } = podOf(production, name);
    const pause = containers[0].lifecycle?.preStop.sleep.seconds ?? 0;
    expect(pause > 0).toBe(name === 'registry' || name === 'mcp-edge');
    expect(terminationGracePeriodSeconds).toBeGreaterThan(pause + 28);
  }
});

test('only discovery and the executor reach upstreams, the registry port 443, and the edge no database', () => {
  const reach = (name) => {
    const { egress, policyTypes } = named(production, 'NetworkPolicy', name).spec;
    expect(policyTypes).toEqual(['Ingress', 'Egress']);
    const isPublic = ({ to }) => !to?.length || to.some(({ ipBlock }) => ipBlock?.cidr === '0.0.0.0/0');
    const portsOf = ({ ports }) => ports?.map(({ port }) => port) ?? ['any'];
    return [egress.filter(isPublic).flatMap(portsOf), egress.flatMap(portsOf).includes(5432)];
  };
  expect(Object.fromEntries(coreServiceNames.map((name) => [name, reach(name)]))).toEqual({
    registry: [[443], true],
    discovery: [['any'], true],
    executor: [['any'], true],
    audit: [[], true],
    'mcp-edge': [[], false],
  });
});

test.each([
  ['/mcp/github', 'mcp-edge'],
  ['/.well-known/oauth-protected-resource/mcp', 'mcp-edge'],
  ['/oauth/client.json', 'mcp-edge'],
  ['/oauth/token', 'registry'],
  ['/.well-known/oauth-authorization-server/oauth', 'registry'],
  ['/.well-known/openid-configuration/oauth', 'registry'],
  ['/api/v1/workspaces', 'mcp-edge'],
  ['/graphql', 'mcp-edge'],
])('the public ingress sends %s to %s', (request, service) => {
  const [longest] = named(production, 'Ingress', 'edge')
    .spec.rules[0].http.paths.filter(({ path, pathType }) =>
      pathType === 'Exact' ? request === path : `${request}/`.startsWith(path.replace(/\/?$/, '/')),
    )
    .sort((a, b) => b.path.length - a.path.length);
  expect(longest.backend.service.name).toBe(`toolgate-${service}`);
});

test.each([
  [{ existingSecret: '' }, 'existingSecret is required'],
  [{ networkPolicy: { servers: { vault: [] } } }, 'networkPolicy.servers.vault is required'],
  [{ telemetry: { otlpEndpoint: 'http://collector' } }, 'networkPolicy.egress.collector is required'],
  [{ postgres: { tls: false } }, 'postgres.ca is set, but TLS to that server is off'],
  [{ postgres: { sslMode: 'require' } }, '/postgres/sslMode'],
  [{ postgres: { sslMode: 'verify-ca', ca: { configMap: '' } } }, 'verify-ca needs postgres.ca'],
  [{ postgres: { hots: 'db' } }, 'hots'],
  [{ nats: { hosts: ['nats://a:4222'] } }, '/nats/hosts/0'],
  [{ edge: { url: 'https://example.com/gate' } }, 'edge.ingress needs edge.url, without a path'],
  [{ admin: { url: 'https://tools.example.com' } }, 'need different hosts'],
  [{ settings: { TOOLGATE_OPS_PORT: 1 } }, 'settings.TOOLGATE_OPS_PORT: the chart sets this'],
  [{ settings: { TOOLGATE_DATABASE_PASSWORD: 'x' } }, 'TOOLGATE_DATABASE_PASSWORD'],
  [{ settings: { TOOLGATE_HOSTING: 'on' } }, 'settings.TOOLGATE_HOSTING: the chart sets this'],
  [{ ...HOSTING, services: { runner: { replicas: 2 } } }, 'needs runner.storage.accessMode ReadWriteMany'],
  [{ ...HOSTING, image: { digest: `sha256:${'0'.repeat(64)}` } }, 'runner.image.digest'],
  [
    { runner: { enabled: true, mounts: [{ path: '/var', volume: { emptyDir: {} } }] } },
    "/var is the runner's own",
  ],
])('%j is refused', (values, reason) => expect(render(bench, EXAMPLE, values)).rejects.toThrow(reason));

describe('the runner', () => {
  test.each([
    ['by default', [EXAMPLE]],
    ['in the trial', [TRIAL]],
    ["with an older release's values alone", [TRIAL, { runner: null, services: { runner: null } }]],
  ])('is off %s, and nothing asks for its password', async (_title, layers) => {
    expect(JSON.stringify(await render(bench, ...layers))).not.toMatch(
      /toolgate-runner|runner-nats|TOOLGATE_HOST/,
    );
  });

  test('has its image, its volume and its mounts, and the registry knows of them', async () => {
    const objects = await render(bench, EXAMPLE, HOSTING, {
      image: { tag: 'next' },
      runner: { runtimeClassName: 'kata' },
    });
    expect(readSettings(environment(objects, 'registry'))).toMatchObject({
      TOOLGATE_HOSTING: 'on',
      TOOLGATE_HOSTED_MOUNTS: ['/srv/share'],
    });
    expect(named(objects, 'Deployment', 'runner').spec).toMatchObject({
      replicas: 1,
      strategy: { type: 'Recreate' },
    });
    expect(named(objects, 'PersistentVolumeClaim', 'runner').spec.accessModes).toEqual(['ReadWriteOnce']);
    const { containers, ...pod } = podOf(objects, 'runner');
    expect(pod).toMatchObject({
      runtimeClassName: 'kata',
      hostUsers: false,
      securityContext: { runAsNonRoot: true },
    });
    expect(containers[0].image).toBe('registry.example.com/toolgate-runner:next');
    expect(containers[0].volumeMounts).toContainEqual({
      name: 'mount-0',
      mountPath: '/srv/share',
      readOnly: true,
    });
    expect(containers[0].securityContext).toEqual({
      ...podOf(objects, 'audit').containers[0].securityContext,
      procMount: 'Unmasked',
      seccompProfile: { type: 'Unconfined' },
      appArmorProfile: { type: 'Unconfined' },
    });
  });

  test('can keep each workspace to its own part of a mount', async () => {
    const settings = { TOOLGATE_HOSTED_MOUNTS: ['/srv/share/{workspace}'] };
    const objects = await render(bench, EXAMPLE, HOSTING, { settings });
    expect(readSettings(environment(objects, 'runner'))).toMatchObject(settings);
  });

  test('has replicas that roll on a shared claim', async () => {
    const storage = { accessMode: 'ReadWriteMany', existingClaim: 'shared' };
    const objects = await render(bench, EXAMPLE, HOSTING, {
      runner: { storage },
      services: { runner: { replicas: 2 } },
    });
    expect(named(objects, 'Deployment', 'runner').spec.strategy.type).toBe('RollingUpdate');
    expect(ofKind(objects, 'PersistentVolumeClaim')).toEqual([]);
    expect(podOf(objects, 'runner').volumes[0].persistentVolumeClaim.claimName).toBe('shared');
  });

  test('reaches what the executor does but for PostgreSQL, and is reached only for its metrics', async () => {
    const objects = await render(bench, EXAMPLE, HOSTING);
    const [runner, executor] = ['runner', 'executor'].map(
      (name) => named(objects, 'NetworkPolicy', name).spec,
    );
    expect(runner.egress).toEqual(executor.egress.filter(({ ports }) => ports?.[0].port !== 5432));
    expect(runner.ingress.flatMap(({ ports }) => ports)).toEqual([{ port: 9464 }]);
  });
});

test('the chart has the version of the package', () => {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(podOf(production, 'audit').containers[0].image).toBe(`registry.example.com/toolgate:${version}`);
});
