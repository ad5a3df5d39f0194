import { startTestStack } from '#testing/test-stack';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { LEGACY, MODERN, startTaskServer, taskClient } from './tasks/task-client.js';

let stack;
beforeAll(async () => (stack = await startTestStack()), 120_000);
afterAll(() => stack?.stop());

async function runningTask(revision) {
  const workspace = await TestWorkspace.create(stack);
  const mayEnd = Promise.withResolvers();
  const upstream = await startTaskServer(revision, async ({ say }) => {
    await say('Begun');
    return mayEnd.promise;
  });
  await workspace.addServer('s', upstream.url);
  const { key, keyId } = await workspace.addAgent(['s']);
  const client = await taskClient(workspace, key, revision);
  const { taskId } = await client.start('s__job');
  await until(async () => (await client.get(taskId)).statusMessage === 'Begun');
  return { workspace, upstream, client, taskId, keyId, end: () => mayEnd.resolve('done') };
}

test.each(['SIGTERM', 'SIGKILL'])(
  'after %s, the next executor follows the tasks of both eras to their end',
  async (signal) => {
    const tasks = [await runningTask(LEGACY), await runningTask(MODERN)];
    await stack.stopService('executor', 0, signal);
    await stack.startService('executor');
    for (const { workspace, upstream, client, taskId, end } of tasks) {
      end();
      expect((await client.result(taskId)).content[0].text).toBe('done');
      expect(upstream.created).toHaveLength(1);
      await until(async () => (await workspace.audit()).at(-1).outcome === 'success');
    }
  },
  120_000,
);

test('a task that can no longer be followed has an ending in the log', async () => {
  const { workspace, taskId, keyId } = await runningTask(MODERN);
  await stack.stopService('executor');
  await workspace.api(`DELETE /keys/${keyId}`);
  await stack.startService('executor');
  const isEnding = ({ action }) => action === 'task.abandoned';
  expect(await until(async () => (await workspace.audit('kind=change')).find(isEnding))).toMatchObject({
    taskId,
  });
});
