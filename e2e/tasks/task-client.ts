import { TaskStore } from '#testing/task-upstream';
import { until } from '#testing/until';
import { startLegacyTaskServer } from './legacy-task-server.js';

export const LEGACY = '2025-11-25';
export const MODERN = '2026-07-28';
export const TASKS = 'io.modelcontextprotocol/tasks';

/** A server of either era whose tool `job` runs only as a task. */
export async function startTaskServer(revision, job) {
  if (revision === LEGACY) return startLegacyTaskServer(job);
  const store = new TaskStore();
  const created = [];
  const upstream = await store.serve({
    job: (_args, context) => {
      const task = store.create(context, job);
      created.push(task.taskId);
      return task;
    },
  });
  const statusOfFirst = () => (upstream.requests('tasks/cancel').length > 0 ? 'cancelled' : 'working');
  const taskHeaders = () => upstream.requests('tasks/get').map(({ headers }) => headers);
  return { url: upstream.url, created, statusOfFirst, taskHeaders, store };
}

/** Uses tasks as its revision says. */
export async function taskClient(
  workspace,
  key,
  revision,
  { capabilities, onQuestion, label, headers } = {},
) {
  const own = revision === MODERN ? { extensions: { [TASKS]: {} } } : { tasks: {} };
  const wire = await workspace.connect(key, {
    revision,
    label,
    headers,
    onQuestion,
    capabilities: { ...own, ...capabilities },
  });
  const get = async (taskId) => (await wire.request('tasks/get', { taskId })).result;
  return {
    wire,
    get,
    async start(name, args = {}) {
      const params = { name, arguments: args, ...(revision === LEGACY && { task: { ttl: 60_000 } }) };
      const { result, raw } = await wire.request('tools/call', params);
      const task = revision === LEGACY ? result?.task : result?.resultType === 'task' && result;
      if (!task) throw new Error(`No task was made: ${raw}`);
      return task;
    },
    /** Answers the task's questions, and resolves to its result. */
    async result(taskId) {
      if (revision === LEGACY) return (await wire.request('tasks/result', { taskId })).result;
      const task = await until(async () => {
        const now = await get(taskId);
        for (const [name, question] of Object.entries(now.inputRequests ?? {}))
          await wire.request('tasks/update', {
            taskId,
            inputResponses: { [name]: await onQuestion(question) },
          });
        return now.status !== 'working' && now.status !== 'input_required' && now;
      }, 45_000);
      return task.result;
    },
  };
}
