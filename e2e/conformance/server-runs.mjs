import path from 'node:path';
import { packageRoot } from '#bootstrap/paths';
import { REVISIONS, startFixture } from '#testing/conformance/fixture/fixture-upstream';
import { startTaskFixture } from '#testing/conformance/fixture/task-fixture';
import { startFrontProxy } from '#testing/conformance/front-proxy';
import { runSuite } from '#testing/conformance/suite';
import { TestWorkspace } from '#testing/test-workspace';
import { expectedAcrossEras, expectedWhenHosted } from './expected-failures.mjs';

const LABEL = 'fixture';

/** The fixture by itself, which shows that a failure in the other runs is the gateway's. */
function direct(revision) {
  return {
    name: `fixture-${revision}`,
    title: `${revision} server suite, fixture alone`,
    run: ({ folder, signal }) =>
      withFixture(revision, (url) =>
        runSuite({ leg: 'server', revision, target: ['--url', url], folder, signal }),
      ),
  };
}

function throughToolgate(revision, upstreamRevision) {
  return {
    name: `server-${revision}-upstream-${upstreamRevision}`,
    title: `${revision} server suite, through Toolgate to a ${upstreamRevision} upstream`,
    expectations: revision === upstreamRevision ? {} : expectedAcrossEras[revision],
    run: ({ stack, folder, signal }) =>
      withFixture(upstreamRevision, async (upstreamUrl) =>
        withGateway(await stack(), { url: upstreamUrl }, (url) =>
          runSuite({ leg: 'server', revision, target: ['--url', url], folder, signal }),
        ),
      ),
  };
}

function hosted(revision) {
  const args = [path.join(packageRoot, 'dist/libs/testing/src/conformance/fixture/stdio-main.js'), revision];
  return {
    name: `server-${revision}-hosted`,
    title: `${revision} server suite, through Toolgate to a hosted program of that revision`,
    expectations: expectedWhenHosted[revision],
    run: async ({ stack, folder, signal }) =>
      withGateway(await stack(), { command: 'node', args, mounts: [{ path: packageRoot }] }, (url) =>
        runSuite({ leg: 'server', revision, target: ['--url', url], folder, signal }),
      ),
  };
}

/** All of the suite's scenarios for the extension but that for notifications, which it skips for every server. */
const TASK_SCENARIOS = [
  ...['lifecycle', 'capability-negotiation', 'wire-fields', 'request-state-removal', 'mrtr-input'],
  ...['request-headers', 'dispatch-and-envelope', 'required-task-error', 'mrtr-composition'],
].map((name) => `tasks-${name}`);

const tasks = {
  name: 'tasks',
  title: 'Tasks extension, through Toolgate to a 2026-07-28 upstream',
  async run({ stack, folder, signal }) {
    const fixture = await startTaskFixture();
    const suite = { leg: 'server', revision: '2026-07-28', scenarios: TASK_SCENARIOS, folder, signal };
    return withGateway(await stack(), { url: fixture.url }, (url) =>
      runSuite({ ...suite, target: ['--url', url] }),
    ).finally(() => fixture.stop());
  },
};

async function withFixture(revision, use) {
  const fixture = await startFixture(revision);
  return use(fixture.url).finally(() => fixture.stop());
}

async function withGateway(stack, { url, ...program }, use) {
  const workspace = await TestWorkspace.create(stack);
  await workspace.addServer(LABEL, url, program);
  const { key } = await workspace.addAgent([LABEL]);
  const proxy = await startFrontProxy(stack.edgeUrls, key);
  const results = await use(`${proxy.origin}/mcp/${LABEL}`).finally(() => proxy.stop());
  // Otherwise discovery would keep calling a fixture that has stopped.
  await workspace.api(`DELETE /servers/${LABEL}`);
  return results;
}

export const serverRuns = [
  ...REVISIONS.map(direct),
  ...REVISIONS.map((revision) => throughToolgate(revision, revision)),
  ...REVISIONS.map((revision, index) => throughToolgate(revision, REVISIONS[1 - index])),
  ...REVISIONS.map(hosted),
  tasks,
];
