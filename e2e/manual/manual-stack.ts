import { once } from 'node:events';
import { createServer } from 'node:net';
import { startEverythingServer } from '#launcher/demo/everything-server';
import { freePort } from '#launcher/system/ports';
import { NpmRegistry } from '#testing/npm-registry';
import { SlackMock } from '#testing/slack-mock';
import { startTestStack } from '#testing/test-stack';

const PACKAGES = ['everything', 'filesystem', 'memory'].map((name) => `@modelcontextprotocol/server-${name}`);

/** A proxy that forwards nothing, and keeps the first line of each request. */
async function startDeadEnd() {
  const attempts = [];
  const server = createServer((socket) =>
    socket
      .on('error', () => socket.destroy())
      .once('data', (data) => {
        attempts.push(String(data).split('\r\n')[0]);
        socket.end('HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\nConnection: close\r\n\r\n');
      }),
  ).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const env = { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: '127.0.0.1,localhost' };
  return { attempts, env, stop: () => server.close() };
}

/** The stack that all pages share. It has no way out: packages come from node_modules, and its proxy is a dead end. */
export async function startManualStack() {
  const deadEnd = await startDeadEnd();
  const registry = await new NpmRegistry().start();
  for (const name of PACKAGES) registry.addInstalled(name);
  const slack = await SlackMock.front();
  const [everything, stack] = await Promise.all([
    startEverythingServer(),
    startTestStack({
      env: {
        ...deadEnd.env,
        TOOLGATE_HOSTED_NPM_REGISTRY: registry.url,
        TOOLGATE_SLACK_URL: slack.origin,
        TOOLGATE_COMPOSIO_URL: `http://127.0.0.1:${await freePort(20_000 + (process.pid % 10_000))}`,
        TOOLGATE_EGRESS_ALLOW_PERSONAL: 'localhost',
        TOOLGATE_APPROVAL_HOLD_SECONDS: '2',
      },
    }),
  ]);
  // The mocks and scenes of the other specs find their stack here.
  process.env.TOOLGATE_TEST_STACK = JSON.stringify(stack);
  return {
    stack,
    registry,
    deadEnd,
    everythingUrl: everything.url,
    stop: () => Promise.all([stack.stop(), everything.stop(), deadEnd.stop()]),
  };
}
