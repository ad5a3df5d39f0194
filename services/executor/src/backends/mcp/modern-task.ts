import { ToolgateError } from '#contracts/errors';
import { isObject, type JsonObject, objectOf } from '#contracts/json';
import { isRpcError, type RpcReply } from '#contracts/mcp/protocol';
import { unlessAborted, within } from '#infrastructure/timing';
import { quote } from '#upstream/egress/quote';
import type { CallContext } from '../../calls/call-context.js';
import { pollInterval, type TaskRequests } from './task-requests.js';

const MAX_OPEN_QUESTIONS = 64;

/** Polls a task of the 2026 extension until it has ended, and passes its questions on. */
export async function followModernTask(requests: TaskRequests, context: CallContext): Promise<RpcReply> {
  /** A question stays here while the upstream shows it, which it may still do just after its answer. */
  const shown = new Map<string, AbortController>();
  const failure = new AbortController();
  const signal = AbortSignal.any([requests.signal, failure.signal]);
  let onAnswered: () => void;

  const ask = async (key: string, { method, params }: JsonObject, withdrawn: AbortSignal): Promise<void> => {
    const question = { method: String(method), params: objectOf(params) };
    const { result, error } = await context.onQuestion(question, AbortSignal.any([withdrawn, signal]));
    if (withdrawn.aborted) return;
    // The extension has no way to answer with an error, so the task would wait for ever.
    if (error)
      throw new ToolgateError(
        'withdrawn',
        `Its task needs ${question.method}, which failed${quote(error.message)}.`,
      );
    const update = await requests.request('tasks/update', { inputResponses: { [key]: result } });
    if (update.error)
      throw new ToolgateError('upstream_failed', `It did not take an answer${quote(update.error.message)}.`);
    onAnswered();
  };

  for (;;) {
    const answered = new Promise<void>((resolve) => (onAnswered = resolve));
    const task = await requests.get();
    if (task.status === 'completed' || task.status === 'failed') return replyOf(task);
    await context.task?.setStatus(task.statusMessage);

    const questions = new Map(Object.entries(objectOf(task.inputRequests)).slice(0, MAX_OPEN_QUESTIONS));
    for (const [key, withdrawal] of shown) if (!questions.has(key) && shown.delete(key)) withdrawal.abort();
    for (const [key, question] of questions) {
      if (shown.has(key)) continue;
      shown.set(key, new AbortController());
      ask(key, objectOf(question), shown.get(key)!.signal).catch((error: unknown) => failure.abort(error));
    }
    await unlessAborted(signal, within(pollInterval(task.pollIntervalMs), answered));
  }
}

function replyOf({ status, result, error }: JsonObject): RpcReply {
  if (status === 'failed' && isRpcError(error)) return { error };
  // The result of a task is final, whatever it says of itself.
  if (isObject(result)) return { result: { ...result, resultType: 'complete' } };
  throw new ToolgateError('upstream_invalid', 'Its task ended with neither a result nor an error.');
}
