import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { askVault } from '#testing/inspection';
import { serveOnLoopback, stopLoopbackServers } from '#testing/loopback-server';
import { startTestStack } from '#testing/test-stack';
import { TestWorkspace } from '#testing/test-workspace';
import { certify } from '../services/runner/src/proxy/certificates.js';
import { NOSY } from './hosted/runner-bench.js';

const TOKEN = 'the-real-token-of-the-server';
// Each prints the answers backwards, so that only the proxy can have masked them.
const NODE = `for (const url of process.argv.slice(1)) {
  const answer = await fetch(url, { headers: { authorization: 'Bearer ' + process.env.API_TOKEN } });
  console.log([...(await answer.text())].reverse().join(''));
}`;
const PYTHON = `import os, sys, urllib.request as web
for url in sys.argv[1:]:
    print(web.urlopen(web.Request(url, headers={'Authorization': 'Bearer ' + os.environ['API_TOKEN']})).read().decode()[::-1])`;
const clients = { node: ['node', '--input-type=module', '-e', NODE], python: ['python3', '-c', PYTHON] };

const folder = mkdtempSync(path.join(tmpdir(), 'toolgate-network-'));
let stack, workspace, client, secure, hosts;
let seen: string[];

async function echo({ url, headers }, response): Promise<void> {
  seen.push(headers.authorization);
  if (url === '/seal') await askVault(stack, 'PUT sys/seal');
  response.end(headers.authorization);
}
const run = async (...argv: string[]): Promise<string> =>
  JSON.parse(await client.text('net__run', { argv })).got;
const backwards = (text: string) => [...text].reverse().join('');

beforeAll(async () => {
  const { authority, ...identity } = await certify(['localhost']);
  const authorityFile = path.join(folder, 'authority.pem');
  writeFileSync(authorityFile, authority);
  secure = createServer(identity, echo).listen(0, '127.0.0.1');
  await once(secure, 'listening');
  const plain = async () => `127.0.0.1:${(await serveOnLoopback(echo)).port}`;
  hosts = {
    secure: `localhost:${secure.address().port}`,
    plain: await plain(),
    other: await plain(),
    closed: await plain(),
  };

  stack = await startTestStack({ env: { TOOLGATE_HOSTING: 'on', NODE_EXTRA_CA_CERTS: authorityFile } });
  workspace = await TestWorkspace.create(stack);
  await workspace.addServer('net', undefined, {
    ...{ command: 'node', args: ['--input-type=module', '-e', NOSY], allowedHosts: [hosts.other] },
    env: { API_TOKEN: { value: TOKEN, hosts: [hosts.plain, hosts.secure, 'api.test'] } },
  });
  client = await workspace.client(['net']);
}, 120_000);
beforeEach(() => void (seen = []));
afterAll(async () => {
  await stack.stop();
  await stopLoopbackServers();
  secure.close();
  rmSync(folder, { recursive: true });
});

test.each(['node', 'python'])('a request by %s has the real token toward its hosts alone', async (name) => {
  const placeholder = await run('printenv', 'API_TOKEN');
  const urls = [`http://${hosts.plain}/`, `https://${hosts.secure}/`, `http://${hosts.other}/`];
  const printed = backwards(await run(...clients[name], ...urls));
  expect(seen).toEqual([TOKEN, TOKEN, placeholder].map((token) => `Bearer ${token}`));
  expect(placeholder).toMatch(/^[\da-f]+$/);
  expect(printed).toContain('[masked by Toolgate]');
  expect(printed).not.toContain(TOKEN);
});

test('a program that knows no proxy reaches its hosts, on port 443 too', async () => {
  await run('env', '-u', 'NODE_USE_ENV_PROXY', ...clients.node, `https://${hosts.secure}/`);
  expect(seen).toEqual([`Bearer ${TOKEN}`]);
  // The proxy answers the handshake itself, and dials nothing before a request.
  const handshake = `require('tls').connect(443, 'api.test', function () { console.log(this.authorized); this.destroy(); })`;
  expect(await run('node', '-e', handshake)).toBe('true');
});

test('a port that was not allowed is refused, and shows in the report', async () => {
  expect(await run(...clients.python, `http://${hosts.closed}/`)).toMatch(/403.*not among the allowedHosts/);
  expect(await run('env', '-u', 'NODE_USE_ENV_PROXY', ...clients.node, `http://${hosts.closed}/`)).toMatch(
    /ECONNREFUSED/,
  );
  expect(seen).toEqual([]);
  const { refusedHosts } = await workspace.api('GET /servers/net/logs');
  expect(refusedHosts).toMatchObject([{ host: hosts.closed, count: 1, allowed: false }]);
});

test('once Vault is sealed, the next request of a running call does not leave', async () => {
  const printed = await run(...clients.node, `http://${hosts.plain}/seal`, `http://${hosts.plain}/`);
  expect([backwards(printed), seen.length]).toEqual([expect.stringContaining('Vault is sealed'), 1]);
});
