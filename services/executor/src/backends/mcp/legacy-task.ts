import { RELATED_TASK } from '#contracts/mcp/extensions';
import type { RpcReply } from '#contracts/mcp/protocol';
import { within } from '#infrastructure/timing';
import type { CallContext } from '../../calls/call-context.js';
import { withoutMeta } from '../../translation/requests.js';
import { pollInterval, type TaskRequests } from './task-requests.js';

/** `tasks/result` waits for the end, and carries the task's questions meanwhile. Polling only shows how it is going. */
export async function followLegacyTask(requests: TaskRequests, context: CallContext): Promise<RpcReply> {
  const ending = requests.request('tasks/result');
  for (let pauseMs = pollInterval(0); ;) {
    const reply = await within(pauseMs, ending);
    if (reply?.result) return { result: withoutMeta(reply.result, [RELATED_TASK]) };
    if (reply) {
      // An error is the tool's own only if the upstream still has the task.
      await requests.get();
      return reply;
    }
    const task = await Promise.race([requests.get().catch(() => undefined), ending.then(() => undefined)]);
    if (task) await context.task?.setStatus(task.statusMessage);
    pauseMs = pollInterval(task?.pollInterval);
  }
}
