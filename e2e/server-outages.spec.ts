import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { askVault } from '#testing/inspection';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { startTestStack } from '#testing/test-stack';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

let stack, workspace, upstream, client;

beforeAll(async () => {
  stack = await startTestStack({ preferContainers: false, opsPorts: true });
  [workspace, upstream] = [await TestWorkspace.create(stack), await ScriptedUpstream.start()];
  await workspace.addServer('a', upstream.url, { auth: { type: 'bearer', token: 'the-token' } });
  client = await workspace.client(['a']);
}, 120_000);
afterAll(() => stack.stop());
afterEach(() =>
  expect(upstream.requests().filter(({ headers }) => headers.authorization !== 'Bearer the-token')).toEqual(
    [],
  ),
);

const echo = () => client.text('a__echo', { message: 'hi' });

async function readiness() {
  const ports = Object.values(stack.internals.serviceEnv).map((env) => env.TOOLGATE_OPS_PORT);
  const answers = await Promise.all(ports.map((port) => fetch(`http://127.0.0.1:${port}/readyz`)));
  return [...new Set(answers.map(({ status }) => status))].join();
}

test('with tokens that live 10 s at most, a service logs in to Vault again and no call fails', async () => {
  await askVault(stack, 'POST auth/approle/role/toolgate-executor', {
    body: { token_ttl: '10s', token_max_ttl: '10s' },
  });
  await stack.stopService('executor');
  await stack.startService('executor');
  // Time has to pass for the token to die.
  for (const end = Date.now() + 13_000; Date.now() < end; await delay(100))
    expect(await echo()).toBe('echo: hi');
});

test('while Vault is stopped or sealed, calls fail clearly and none goes out', async () => {
  const before = upstream.requests().length;
  await stack.server('vault').stop();
  expect(await echo()).toMatch(/Vault cannot be reached.*did not run/);
  await stack.server('vault').start();
  await askVault(stack, 'PUT sys/seal');
  expect(await echo()).toMatch(/Vault is sealed.*did not run/);
  expect(upstream.requests()).toHaveLength(before);
  // An export ends at a fresh checkpoint, and is refused rather than cut short.
  await workspace.addAgent([]);
  expect(await workspace.request('GET /audit/export')).toMatchObject({
    status: 503,
    body: { detail: expect.stringMatching(/Vault is sealed/) },
  });

  const { unsealKey } = JSON.parse(
    readFileSync(path.join(stack.internals.logDirectory, '../secrets.json'), 'utf8'),
  ).vaultKeys;
  await askVault(stack, 'PUT sys/unseal', { body: { key: unsealKey } });
  expect(await echo()).toBe('echo: hi');
});

test('while NATS is down for a minute nothing is ready, and then everything reconnects', async () => {
  await stack.server('nats').stop('SIGKILL');
  await until(async () => (await readiness()) === '503');
  // A change whose announcement was lost.
  await workspace.sql(
    `UPDATE discovery.catalogues SET digest = 'other', body = replace(body, '"name":"echo"', '"name":"echo","title":"Missed"')`,
  );
  await delay(62_000);
  expect([await readiness(), (await fetch(`${stack.edgeUrl}/readyz`)).status]).toEqual(['503', 503]);
  await stack.server('nats').start();
  await until(async () => (await readiness()) === '200' && (await echo()) === 'echo: hi');
  await until(async () => (await workspace.audit()).at(-1).outcome === 'success');
  await until(async () => JSON.stringify(await client.request('tools/list')).includes('Missed'));
  await workspace.api('POST /rules', { connection: 'a', target: 'echo', effect: 'block' });
  await until(async () => /blocked/.test(await echo()));
  await workspace.api(`DELETE /rules/${(await workspace.api('GET /rules')).items[0].id}`);
}, 150_000);

test('records that PostgreSQL lacks after a restart are stored again, and no other', async () => {
  const calls = async () => (await workspace.audit()).map(({ id, outcome }) => `${id} ${outcome}`);
  await echo();
  await calls();
  await echo();
  const before = await until(async () => (await workspace.audit()).at(-1).outcome === 'success' && calls());
  await workspace.sql('DELETE FROM audit.records WHERE id = $1', [before.at(-1).split(' ')[0]]);
  await stack.server('postgres').stop();
  await stack.server('postgres').start();
  await until(async () => (await calls().catch(() => [])).includes(before.at(-1)), 30_000);
  expect(await calls()).toEqual(before);
});

test('the call of an executor that was killed is closed as unknown', async () => {
  upstream.script.tools.echo = () => new Promise(() => {});
  const before = upstream.requests().length;
  const hanging = echo();
  await until(() => upstream.requests().length > before);
  await stack.stopService('executor', 0, 'SIGKILL');
  await hanging;
  await until(async () => (await workspace.audit()).at(-1).code === 'executor_lost', 45_000);
  expect((await workspace.audit()).at(-1).outcome).toBe('unknown');
}, 90_000);
