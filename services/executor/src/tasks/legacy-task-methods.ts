import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { type JsonObject, objectOf } from '#contracts/json';
import { RELATED_TASK } from '#contracts/mcp/extensions';
import type { RpcCall, RpcReply } from '#contracts/mcp/protocol';
import { Drain } from '#infrastructure/drain';
import { inBackground } from '#infrastructure/log';
import { within } from '#infrastructure/timing';
import { type Caller, invalidKey } from '../callers/caller.js';
import type { CallContext } from '../calls/call-context.js';
import { CallWatcher } from '../stored/call-watcher.js';
import type { StoredCall } from '../stored/stored-call.entity.js';
import { StoredCallRepository } from '../stored/stored-call.repository.js';
import type { TaskMethods, TaskRequest } from './task-methods.js';
import { hasEnded, taskView } from './task-view.js';
import { TaskService } from './task.service.js';

const PAGE = 50;
/** How often a client that waits for a running task's result is brought its new questions. */
const QUESTIONS_MS = 500;

/** The methods of 2025-11-25. */
@Injectable()
export class LegacyTaskMethods implements TaskMethods {
  readonly names = new Set(['tasks/get', 'tasks/result', 'tasks/list', 'tasks/cancel']);

  constructor(
    private readonly drain: Drain,
    private readonly storedCalls: StoredCallRepository,
    private readonly watcher: CallWatcher,
    private readonly tasks: TaskService,
  ) {}

  async serve(request: TaskRequest, context: CallContext): Promise<RpcReply> {
    const { caller, method, params } = request;
    const { client } = context;
    if (method === 'tasks/list') return { result: await this.list(request, context) };
    const stored = await this.tasks.own(caller, params.taskId);
    if (method === 'tasks/result')
      return this.result(await this.waitForEnd(caller, stored, context), context);
    if (method === 'tasks/get') return { result: await this.get(stored, context) };

    const cancelled = hasEnded(stored, client.revision) ? undefined : await this.tasks.cancel(stored, client);
    if (!cancelled?.task?.isCancelled)
      throw new ToolgateError('invalid_request', 'The task has already ended.');
    return { result: taskView(cancelled, client.revision, { questions: {} }) };
  }

  /** Clients do not fetch the result of a task that has failed, so its message must say why Toolgate ended it. */
  private async get(stored: StoredCall, context: CallContext): Promise<JsonObject> {
    const { client, shares } = context;
    if (stored.state !== 'finished') return this.view(stored, context);
    await this.tasks.release(stored);
    const reply =
      stored.status === 'completed' ? undefined : await this.tasks.replyOf(stored, client, shares);
    const [{ text } = {}] = (reply?.result?.content ?? []) as { text?: string }[];
    const statusMessage = (reply?.error?.message as string | undefined) ?? text;
    return taskView(stored, client.revision, { statusMessage, questions: {} });
  }

  private async view(stored: StoredCall, { client }: CallContext): Promise<JsonObject> {
    return taskView(stored, client.revision, await this.tasks.progress(stored, client));
  }

  private async list(
    { caller, serverLabel, params }: TaskRequest,
    context: CallContext,
  ): Promise<JsonObject> {
    const after = params.cursor ? await this.tasks.own(caller, params.cursor) : undefined;
    const found = await this.storedCalls.tasksOf(caller, { connection: serverLabel, after, count: PAGE + 1 });
    const page = found.slice(0, PAGE);
    return {
      tasks: await Promise.all(page.map((stored) => this.view(stored, context))),
      nextCursor: found.length > PAGE ? page.at(-1)!.id : undefined,
    };
  }

  private async result(stored: StoredCall, { client, shares }: CallContext): Promise<RpcReply> {
    if (stored.task?.isCancelled)
      throw new ToolgateError('invalid_request', 'The task was cancelled.', {
        ran: stored.rounds > 0 ? 'unknown' : 'no',
      });
    const reply = await this.tasks.replyOf(stored, client, shares);
    return reply.result ? { result: relatedTo(stored, reply.result) } : reply;
  }

  /** Meanwhile the task's questions go to the client, on this request's stream. */
  private async waitForEnd(caller: Caller, given: StoredCall, context: CallContext): Promise<StoredCall> {
    const leaving = AbortSignal.any([context.unattended, this.drain.signal]);
    const asked = new Map<string, AbortController>();
    let stored = given;
    const ask = async (key: string, { method, params }: RpcCall, withdrawn: AbortSignal): Promise<void> => {
      const signal = AbortSignal.any([withdrawn, leaving]);
      const reply = await context.onQuestion({ method, params: relatedTo(stored, params) }, signal);
      // Otherwise it stays open, for the client's next request.
      if (!signal.aborted) await this.tasks.progress(stored, context.client, { [key]: reply });
    };
    try {
      while (!hasEnded(stored, context.client.revision)) {
        const changing = this.watcher.changes(stored, leaving);
        do {
          const { questions } = await this.tasks.progress(stored, context.client);
          for (const [key, question] of Object.entries(questions)) {
            if (asked.has(key)) continue;
            asked.set(key, new AbortController());
            inBackground("pass on a task's question", ask(key, question, asked.get(key)!.signal));
          }
        } while (
          (await (stored.state === 'running' ? within(QUESTIONS_MS, changing) : changing)) === undefined
        );
        if (leaving.aborted)
          throw new ToolgateError('unavailable', 'The wait for this task was cut short. Ask again.', {
            ran: 'unknown',
          });
        // The wait may have been long, and a key that has been revoked meanwhile gets no result.
        if (!caller.refreshed()) throw invalidKey();
        stored = await this.tasks.own(caller, stored.id);
      }
      return stored;
    } finally {
      for (const withdrawal of asked.values()) withdrawal.abort();
    }
  }
}

function relatedTo({ id: taskId }: StoredCall, fields: JsonObject = {}): JsonObject {
  return { ...fields, _meta: { ...objectOf(fields._meta), [RELATED_TASK]: { taskId } } };
}
