import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { reasonOf, SetupError } from '#bootstrap/setup-error';
import { runDataFlow } from '../demo/data-flow.js';
import { runHostedServer } from '../demo/hosted-server.js';
import { runMainJob } from '../demo/main-job.js';
import { startEverythingServer } from '../demo/everything-server.js';
import { startTrackerServer } from '../demo/tracker-server.js';
import { startStack } from '../stack/stack.js';
import { watchForInterruption } from '../system/interruption.js';

export async function demo(): Promise<void> {
  const signal = watchForInterruption();
  const home = await mkdtemp(path.join(tmpdir(), 'toolgate-demo-'));
  const running: { stop(): Promise<void> }[] = [];
  let keepLogs = false;
  try {
    const stack = await startStack({
      home,
      env: { TOOLGATE_HOSTING: 'on' },
      signal,
      onProgress: console.log,
    });
    running.push(stack);
    const upstream = await startEverythingServer();
    running.push(upstream);
    const tracker = await startTrackerServer();
    running.push(tracker);
    await runMainJob(stack, upstream.url, signal)
      .then(() => runDataFlow(stack, tracker, signal))
      .then(() => (stack.services.includes('runner') ? runHostedServer(stack, signal) : undefined))
      .catch((error: unknown) => {
        throw new SetupError(`The demo failed (${reasonOf(error)}): see ${stack.internals.logDirectory}.`);
      });
    console.log(
      '\nEvery step did what it should. `toolgate start` (in a checkout, `npm start`) keeps its data.',
    );
  } catch (error) {
    if (signal.aborted) throw new SetupError('The demo was interrupted.');
    keepLogs = error instanceof Error && error.message.includes(home);
    throw error;
  } finally {
    for (const part of running) await part.stop();
    if (!keepLogs) await rm(home, { recursive: true, force: true });
  }
}
