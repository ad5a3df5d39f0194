import { readFileSync } from 'node:fs';
import { jest } from '@jest/globals';
import { requestJson } from '#testing/request-json';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { Cluster, NAMESPACE } from './deploy/cluster.js';
import { provide } from './deploy/global-setup.mjs';
import { tools, Workbench } from './deploy/workbench.js';

// The first run downloads Kubernetes.
jest.setTimeout(600_000);

let bench, cluster;

beforeAll(async () => {
  Object.assign(tools, await provide(['kube-apiserver', 'kubectl', 'etcd']));
  bench = await Workbench.open();
  cluster = await Cluster.start(bench);
  for (const name of ['job', 'other']) await cluster.kubectl('create', 'serviceaccount', name);
});
afterAll(() => bench?.close());

async function scene(audience) {
  const workspace = await TestWorkspace.create();
  await workspace.api('POST /agents', { name: 'bot' });
  const identity = { issuer: cluster.url, subject: `system:serviceaccount:${NAMESPACE}:job`, audience };
  return {
    register: (more) => workspace.api('POST /agents/bot/identities', { ...identity, ...more }),
    answerTo: async (account, tokenAudience) => {
      const token = (await cluster.tokenOf(account, tokenAudience)).trim();
      return requestJson(`${workspace.stack.edgeUrl}/v1/tools`, token, 'GET');
    },
  };
}

test('a cluster that hides its keys is told apart, and works with given ones', async () => {
  const { register, answerTo } = await scene('given');
  await register({ ca: readFileSync(cluster.caFile, 'utf8') });
  expect(await answerTo('job', 'given')).toMatchObject({
    status: 401,
    text: expect.stringContaining('jwks'),
  });
  await register({ jwks: JSON.parse(await cluster.kubectl('get', '--raw=/openid/v1/jwks')) });
  expect((await answerTo('job', 'given')).status).toBe(200);
  expect([(await answerTo('other', 'given')).status, (await answerTo('job', undefined)).status]).toEqual([
    401, 401,
  ]);
});

test('a cluster that shows its keys works by discovery, with its CA and not without', async () => {
  await cluster.kubectl(
    ...['create', 'clusterrolebinding', 'discovery', '--group=system:unauthenticated'],
    '--clusterrole=system:service-account-issuer-discovery',
  );
  const { register, answerTo } = await scene('found');
  await register({});
  expect(await answerTo('job', 'found')).toMatchObject({ status: 401, text: expect.stringContaining('TLS') });
  await register({ ca: readFileSync(cluster.caFile, 'utf8') });
  await until(async () => (await answerTo('job', 'found')).status === 200);
});
