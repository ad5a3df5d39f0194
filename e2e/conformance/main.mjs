// npm run conformance [-- text]: the official MCP conformance suite. The text picks the runs whose name has it.
import path from 'node:path';
import { packageRoot } from '#bootstrap/paths';
import { reportFailure, SetupError } from '#bootstrap/setup-error';
import { judge } from '#testing/conformance/verdict';
import { startTestStack } from '#testing/test-stack';
import { CLIENT_DOCUMENT, clientRuns } from './client-runs.mjs';
import { serverRuns } from './server-runs.mjs';

const RESULTS = path.join(packageRoot, '.conformance');

/** Each has a `name`, a `title`, `expectations` if any, and a `run` that resolves to the checks by scenario. */
const allRuns = [...serverRuns, ...clientRuns];

const interruption = new AbortController();
const { signal } = interruption;
for (const name of ['SIGINT', 'SIGTERM'])
  process.on(name, () => interruption.abort(new SetupError('Interrupted.')));

const env = { TOOLGATE_CLIENT_METADATA_URL: CLIENT_DOCUMENT, TOOLGATE_HOSTING: 'on' };
let startingStack;
const stack = () =>
  (startingStack ??= startTestStack({ replicas: { 'mcp-edge': 2, executor: 2 }, env, signal }));

/** Resolves to whether everything came out as expected. */
async function perform({ name, title, expectations, run }) {
  const folder = path.join(RESULTS, name);
  const { passed, total, explained, surprises } = judge(await run({ stack, folder, signal }), expectations);
  console.log(`${passed}/${total}  ${title}`);
  for (const line of explained) console.log(`       expected: ${line}`);
  for (const line of surprises) console.log(`       UNEXPECTED: ${line}`);
  if (surprises.length > 0) console.log(`       See ${path.relative(process.cwd(), folder)}`);
  return surprises.length === 0;
}

try {
  const [filter = ''] = process.argv.slice(2);
  const runs = allRuns.filter(({ name }) => name.includes(filter));
  if (runs.length === 0)
    throw new SetupError(
      `No run matches "${filter}": choose from ${allRuns.map(({ name }) => name).join(', ')}.`,
    );
  let failed = 0;
  for (const run of runs) if (!(await perform(run))) failed += 1;
  console.log(`${runs.length - failed} of ${runs.length} runs came out as expected`);
  console.log(`${runs.length - failed} passed, ${failed} failed`);
  process.exitCode = failed > 0 ? 1 : 0;
} catch (error) {
  reportFailure(error);
} finally {
  const started = await startingStack?.catch(() => undefined);
  await started?.stop();
}
