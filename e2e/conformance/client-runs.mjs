import path from 'node:path';
import { json } from 'node:stream/consumers';
import { REVISIONS } from '#testing/conformance/fixture/fixture-upstream';
import { runSuite } from '#testing/conformance/suite';
import { serveOnLoopback } from '#testing/loopback-server';
import { playScenario } from './scenario-player.mjs';

/** The one address that the suite accepts for a client's metadata document. confine.mjs maps it to the edge. */
export const CLIENT_DOCUMENT = 'https://conformance-test.local/client-metadata.json';

const here = (file) => path.join(import.meta.dirname, file);

/** One scenario at a time: some check timing, which forty at once would spoil on a small machine. */
function openDesk(stack) {
  let turn = Promise.resolve();
  return serveOnLoopback((request, response) => {
    const transcript = [];
    turn = turn
      .then(async () => playScenario(stack, await json(request), transcript))
      .catch((error) => response.writeHead(500).write(`${error}\n`))
      .then(() => response.end(transcript.join('\n')));
  });
}

const choices = [
  ...REVISIONS.map((revision) => ({ name: revision, revision })),
  // No requirement set scores these.
  {
    name: 'extensions',
    revision: REVISIONS.at(-1),
    scenarios: [
      'auth/client-credentials-basic',
      'auth/client-credentials-jwt',
      'auth/dpop',
      'auth/dpop-nonce',
      'auth/enterprise-managed-authorization',
    ],
  },
];

export const clientRuns = choices.map(({ name, revision, scenarios }) => ({
  name: `client-${name}`,
  title: `${name} client suite, Toolgate's discovery and executor as the client`,
  run: async ({ stack, folder, signal }) => {
    const started = await stack();
    const desk = await openDesk(started);
    return runSuite({
      leg: 'client',
      revision,
      scenarios,
      target: ['--command', `"${process.execPath}" "${here('hand-over.mjs')}"`, '--timeout', '240000'],
      preload: here('confine.mjs'),
      env: { SCENARIO_DESK: desk.origin, CLIENT_DOCUMENT, EDGE_URL: started.edgeUrl },
      folder,
      signal,
    }).finally(() => desk.stop());
  },
}));
