import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { type JsonObject, objectOf } from '#contracts/json';
import { hasExtension, TASKS_EXTENSION, withExtension } from '#contracts/mcp/extensions';
import { MODERN_REVISION, rpcCodes, type RpcReply } from '#contracts/mcp/protocol';
import { asToolgateError, inBackground } from '#infrastructure/log';
import { CredentialReader } from '#upstream/credentials/credential-reader';
import type { Execution } from '../../calls/backend.js';
import { HANDED_OVER } from '../../calls/call-context.js';
import { approvalOf, type ApprovedCall, followedTask } from '../../calls/call.js';
import { hasMoved, withPresentCredential } from '../../calls/present-state.js';
import { TASK_LIMIT_SECONDS, type Unfinished, type UpstreamTask } from '../../calls/task.js';
import { followLegacyTask } from './legacy-task.js';
import { followModernTask } from './modern-task.js';
import { type SendAboutTask, TaskRequests } from './task-requests.js';

const CANCEL_MS = 10_000;
const MAX_ID_LENGTH = 4096;
const ENDED = new ToolgateError('cancelled', 'The task has ended.');
const REMOVED = new ToolgateError('withdrawn', 'It was removed while its task was running.');

export interface Relay {
  relay(call: ApprovedCall, execution: Execution): Promise<RpcReply>;
}

/** Calls a tool of an upstream that has tasks, and follows the task if the call becomes one. */
@Injectable()
export class TaskCaller {
  constructor(private readonly credentials: CredentialReader) {}

  async call(relay: Relay, call: ApprovedCall, execution: Execution): Promise<RpcReply | Unfinished> {
    const followed = followedTask(call);
    if (followed) return this.follow(relay, call, execution, followed);

    const isModern = call.catalogue.protocol.transport === 'stateless';
    const { reply, task } = await (isModern ? callModern : callLegacy)(relay, call, execution);
    if (!task) return reply;
    const { taskId: id } = task;
    if (typeof id !== 'string' || id.length > MAX_ID_LENGTH)
      throw new ToolgateError('upstream_invalid', 'It made a task without a usable id.', { ran: 'unknown' });
    const upstreamTask = { id, isModern };
    if (call.claim || !takesModernTasks(call)) return this.follow(relay, call, execution, upstreamTask);
    return unfinished(upstreamTask, this.senderFor(relay, call, execution, id));
  }

  private async follow(
    relay: Relay,
    call: ApprovedCall,
    execution: Execution,
    upstreamTask: UpstreamTask,
  ): Promise<RpcReply | Unfinished> {
    const { context } = execution;
    const send = this.senderFor(relay, call, execution, upstreamTask.id);
    const ending = new AbortController();
    const task = unfinished(upstreamTask, send);
    const sendUnlessRemoved: SendAboutTask = async (...request) => {
      if (call.caller.current(call.connection)) return send(...request);
      // In this order, since a removed server's session ends with its last request.
      task.cancel();
      context.abort(REMOVED);
      throw REMOVED;
    };
    const requests = new TaskRequests(sendUnlessRemoved, AbortSignal.any([context.signal, ending.signal]));
    context.upstreamTaskId = upstreamTask.id;
    try {
      await context.task?.follow(call, upstreamTask);
      return await (upstreamTask.isModern ? followModernTask : followLegacyTask)(requests, context);
    } catch (error) {
      if (context.signal.reason === HANDED_OVER) return task;
      if (context.signal.reason !== REMOVED) task.cancel();
      throw asToolgateError(context.signal.reason ?? error).withRan('unknown');
    } finally {
      ending.abort(ENDED);
    }
  }

  private senderFor(relay: Relay, call: ApprovedCall, execution: Execution, taskId: string): SendAboutTask {
    let { credential } = execution;
    return async (method, params, signal) => {
      // At another URL, or with other headers, this id could be that of somebody else's task.
      if (call.caller.current(call.connection) && !hasMoved(call))
        credential = await this.credentials.read(withPresentCredential(call), call.caller, approvalOf(call));
      const request = { ...withTasks(call), method, params: { taskId, ...params } };
      // The call has started, so what could still have kept it back no longer applies.
      return relay.relay(request, { ...execution, credential, signal, beforeSend: () => undefined });
    };
  }
}

function unfinished(upstreamTask: UpstreamTask, send: SendAboutTask): Unfinished {
  const cancel = (): void =>
    inBackground('cancel a task upstream', send('tasks/cancel', {}, AbortSignal.timeout(CANCEL_MS)));
  return { upstreamTask, cancel };
}

interface Called {
  reply: RpcReply;
  task?: JsonObject;
}

/** A 2025-11-25 server makes a task only if it is asked to. */
async function callLegacy(relay: Relay, call: ApprovedCall, execution: Execution): Promise<Called> {
  const support = call.item?.taskSupport;
  const asksForTask = support === 'required' || (support === 'optional' && execution.context.task);
  if (!asksForTask) return { reply: await relay.relay(call, execution) };
  const params = { ...call.params, task: { ttl: TASK_LIMIT_SECONDS * 1000 } };
  const reply = await relay.relay({ ...call, params }, execution);
  return { reply, task: reply.result?.task ? objectOf(reply.result.task) : undefined };
}

/** A 2026 server decides by itself, if it is told that tasks are understood. */
async function callModern(relay: Relay, call: ApprovedCall, execution: Execution): Promise<Called> {
  const isToldAtOnce = execution.context.task !== undefined;
  let reply = await relay.relay(isToldAtOnce ? withTasks(call) : call, execution);
  // It has refused to start. A 2026 client gets that refusal, but no other caller could act on it.
  if (!isToldAtOnce && call.client.revision !== MODERN_REVISION && demandsTasks(reply))
    reply = await relay.relay(withTasks(call), execution);
  return { reply, task: reply.result?.resultType === 'task' ? reply.result : undefined };
}

function demandsTasks({ error }: RpcReply): boolean {
  const required = objectOf(objectOf(error?.data).requiredCapabilities);
  return error?.code === rpcCodes.missingCapability && hasExtension(required, TASKS_EXTENSION);
}

function takesModernTasks({ client }: ApprovedCall): boolean {
  return client.revision === MODERN_REVISION && hasExtension(client.capabilities, TASKS_EXTENSION);
}

function withTasks(call: ApprovedCall): ApprovedCall {
  const capabilities = withExtension(call.client.capabilities, TASKS_EXTENSION);
  return { ...call, client: { ...call.client, capabilities } };
}
