import { chownSync, existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { jest } from '@jest/globals';
import { runDataFlow } from '#launcher/demo/data-flow';
import { startEverythingServer } from '#launcher/demo/everything-server';
import { runHostedServer } from '#launcher/demo/hosted-server';
import { runMainJob } from '#launcher/demo/main-job';
import { startTrackerServer } from '#launcher/demo/tracker-server';
import { startInfrastructure } from '#launcher/stack/stack';
import { TestWorkspace } from '#testing/test-workspace';
import { filesOf, inImage, provideImages } from './images.js';
import { answers, Workbench } from './workbench.js';

/** The launcher's paths, which the image does not have. */
const OF_THIS_MACHINE = /^(PATH|NODE_.+|TOOLGATE_HOSTED_.+)$/;
const { signal } = new AbortController();
const running = [];
let bench, images, stack;

async function startService(name) {
  const given = stack.internals.serviceEnv[name];
  const image = name === 'runner' ? images.runner : images.services;
  const volumes = name === 'runner' ? { '/var/lib/toolgate': bench.path('hosted') } : {};
  const env = Object.fromEntries([
    ...image.config.Env.map((pair) => pair.split(/=(.*)/s, 2)),
    ...Object.entries(given).filter(([setting]) => !OF_THIS_MACHINE.test(setting)),
    ['TOOLGATE_LISTEN_HOST', '127.0.0.1'],
  ]);
  const container = inImage(image, stack.internals.serviceEnv.runner.TOOLGATE_HOSTED_BWRAP, volumes);
  const command = name === 'runner' ? image.config.Cmd : ['node', `dist/services/${name}/src/main.js`];
  const isReady = () => answers(`http://127.0.0.1:${given.TOOLGATE_OPS_PORT}/readyz`);
  await bench.start(name, [...container, ...command], env, isReady, 'service');
}

beforeAll(async () => {
  bench = await Workbench.open();
  images = await provideImages();
  // As a new volume takes the owner of the folder that it is mounted on.
  const { uid, gid } = statSync(path.join(images.runner.root, 'var/lib/toolgate'));
  chownSync(bench.folder('hosted'), uid, gid);
  const env = { TOOLGATE_HOSTING: 'on' };
  stack = await startInfrastructure({ home: bench.path('servers'), opsPorts: true, env });
  running.push(stack);
  await Promise.all(stack.services.map(startService));
  jest.spyOn(console, 'log').mockImplementation(() => {});
}, 1_800_000);

afterAll(async () => {
  await bench.context.stop();
  for (const part of running) await part.stop();
  await bench.close();
});

test('the image has no sources, tests or build tools', () => {
  const app = path.join(images.services.root, 'app');
  const expected = ['LICENSE', 'bin', 'dist', 'node_modules', 'package.json', 'providers', 'tools'];
  expect(filesOf(app, '*')).toEqual(expected);
  expect(filesOf(app, '{dist/libs/testing,dist/**/*.spec.*,node_modules/{typescript,jest,nx,vite}}')).toEqual(
    [],
  );
});

test("neither image runs as root, and only the runner's has the sandbox, Python and uv", () => {
  const programs = ['usr/bin/bwrap', 'usr/bin/python3', 'usr/local/bin/uv', 'usr/local/bin/uvx'];
  const found = ({ root }) => programs.filter((file) => existsSync(path.join(root, file)));
  expect([found(images.services), found(images.runner)]).toEqual([[], programs]);
  expect([images.services.config.User, images.runner.config.User]).toEqual(['1000:1000', '1000:1000']);
});

test("the demo's calls work on services that run in the images", async () => {
  const [everything, tracker] = [await startEverythingServer(), await startTrackerServer()];
  running.push(everything, tracker);
  await runMainJob(stack, everything.url, signal);
  await runDataFlow(stack, tracker, signal);
  await runHostedServer(stack, signal);
});

test("npm, uv and Python run in a sandbox of the runner's image", async () => {
  const workspace = await TestWorkspace.create(stack);
  const script = 'echo found npm $(npm --version), $(uvx --version), $(python3 --version) >&2';
  await workspace.api('POST /servers', { label: 'versions', command: 'sh', args: ['-c', script] });
  await workspace.request('POST /servers/versions/discover');
  const { text } = await workspace.request('GET /servers/versions/logs');
  expect(text).toMatch(/found npm \d.*uvx \d.*Python 3/);
});
