import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { startInHome } from '#launcher/home/stack-context';
import { provideHosting } from '#launcher/stack/hosting';
import { serviceEnvironment } from '#launcher/stack/service-environment';
import { temporaryFolder } from './launcher/launched-command.js';

const home = temporaryFolder();
afterAll(() => rmSync(home, { recursive: true }));

async function provide(env) {
  const lines = [];
  const context = await startInHome(
    { home, env, onProgress: (line) => lines.push(line) },
    async (made) => made,
  );
  return { hosting: await provideHosting(context).finally(context.stop), lines };
}

function fakeBubblewrap(options: string): string {
  const file = path.join(home, `bwrap${options}`);
  const refusal = 'echo "bwrap: No permissions to create a new namespace" >&2; exit 1';
  writeFileSync(file, `#!/bin/sh\n[ "$1" = --help ] && echo "usage: ${options}" && exit\n${refusal}\n`);
  chmodSync(file, 0o755);
  return file;
}

function environmentOf(service, settings, hosting) {
  const servers = {
    database: { adminUrl: 'postgres://127.0.0.1:1', roleUrls: {} },
    nats: { services: {}, admin: 'nats://127.0.0.1:2' },
    vault: { address: 'http://127.0.0.1:3', logins: { [service]: {} } },
  };
  return serviceEnvironment(service, 0, {
    servers,
    settings,
    hosting,
    adminPorts: [4],
    edgePorts: [5],
    opsPorts: {},
  });
}

(process.platform === 'linux' ? describe : describe.skip)('on Linux', () => {
  test.each([
    ['is missing', () => path.join(home, 'none'), /install bubblewrap 0\.10 or later/],
    ['is too old', () => fakeBubblewrap('--bind'), /install bubblewrap 0\.10 or later/],
    ['may make no sandbox', () => fakeBubblewrap('--bind-fd'), /No permissions.*user namespaces/],
  ])('a bubblewrap that %s costs one line, and switches hosting off', async (_title, make, remedy) => {
    const settings = { TOOLGATE_HOSTING: 'on', TOOLGATE_HOSTED_BWRAP: make() };
    const { hosting, lines } = await provide(settings);
    expect(lines).toEqual([expect.stringMatching(/^Hosted servers are unavailable: .*$/)]);
    expect(lines[0]).toMatch(remedy);
    expect(environmentOf('registry', settings, hosting).TOOLGATE_HOSTING).toBe('off');
  });

  test('the data is in the home, which is hidden besides what the user hides', async () => {
    const settings = { TOOLGATE_HOSTING: 'on', TOOLGATE_HOSTED_HIDDEN: '/srv/private' };
    expect(environmentOf('runner', settings, (await provide(settings)).hosting)).toMatchObject({
      TOOLGATE_HOSTING: 'on',
      TOOLGATE_HOSTED_DATA: path.join(home, 'hosted'),
      TOOLGATE_HOSTED_HIDDEN: `${home},/srv/private`,
      PATH: expect.stringContaining(path.dirname(process.execPath)),
    });
  });
});
