import { randomUUID } from 'node:crypto';
import type { JsonObject } from '#contracts/json';
import { writeJson } from '#contracts/json-text';
import { readJson } from '#contracts/large-json/read-json';
import { RELATED_TASK } from '#contracts/mcp/extensions';
import { type RpcCall, rpcCodes, rpcError, type RpcReply } from '#contracts/mcp/protocol';
import type { ExecutorStream, McpClient } from '#contracts/rpc/call-messages';
import { endpointVersion } from '#contracts/state';
import type { Drain } from '#infrastructure/drain';
import { log } from '#infrastructure/log';
import type { RpcServer } from '#infrastructure/rpc/rpc-server';
import { unlessAborted } from '#infrastructure/timing';
import type { AuditEntry } from '../calls/audit-entry.js';
import { CallContext, CANCELLED, HANDED_OVER, type LinkOffer, type TaskRun } from '../calls/call-context.js';
import type { Call } from '../calls/call.js';
import type { Answer } from '../calls/outcome.js';
import type { UpstreamTask } from '../calls/task.js';
import { secondsLeft, TASK_TOO_LONG } from '../stored/endings.js';
import type { StoredCallRepository } from '../stored/stored-call.repository.js';
import { withoutMeta } from '../translation/requests.js';

const MAX_STATUS_LENGTH = 1000;

/** What a running task says and asks. */
export interface Progress {
  statusMessage?: string;
  questions: Record<string, RpcCall>;
}

interface Services {
  rpc: RpcServer;
  drain: Drain;
  storedCalls: StoredCallRepository;
}

/** The run of a task. No client waits on it, so its questions stay here until a request about the task fetches them. */
export class TaskContext extends CallContext implements TaskRun {
  override readonly task = this;
  private givenStatus: unknown;
  private statusMessage?: string;
  private readonly questions = new Map<string, { question: RpcCall; resolve(reply: RpcReply): void }>();
  private isServed = false;

  constructor(
    stream: ExecutorStream,
    client: McpClient,
    audit: AuditEntry,
    private readonly id: string,
    private readonly services: Services,
  ) {
    super(stream, client, audit);
  }

  /** The run goes on whatever becomes of the replica that started it. */
  attend(): void {}

  offerLink(): LinkOffer {
    return { complete: () => undefined };
  }

  /** A task's client polls, and hears nothing in between. */
  override onNotification(): void {}

  async setStatus(statusMessage: unknown): Promise<void> {
    if (statusMessage === this.givenStatus) return;
    this.givenStatus = statusMessage;
    const passed = await this.screens.pass('message', { statusMessage }).catch(() => undefined);
    const message = passed?.statusMessage;
    this.statusMessage =
      typeof message === 'string' ? message.slice(0, MAX_STATUS_LENGTH).toWellFormed() : undefined;
    if (this.statusMessage) this.serveProgress();
  }

  async follow({ caller, connection }: Call, upstream: UpstreamTask): Promise<void> {
    const { storedCalls, drain } = this.services;
    const stored = await storedCalls
      .change({ workspace: caller.workspace, id: this.id, callerId: caller.id }, ({ task }) =>
        task!.upstream
          ? undefined
          : { task: { ...task!, upstream }, endpointVersion: endpointVersion(connection) },
      )
      .catch((err: unknown) =>
        log.warn({ err }, "Could not store an upstream's task, so no other replica can follow it"),
      );
    if (!stored) return;
    this.limitTime(secondsLeft(stored), TASK_TOO_LONG);
    if (stored.task!.isCancelled) this.abort(CANCELLED);
    const handOver = (): void => this.abort(HANDED_OVER);
    if (drain.signal.aborted) handOver();
    drain.signal.addEventListener('abort', handOver);
    this.onOutcome(() => drain.signal.removeEventListener('abort', handOver));
  }

  /** The outcome has been stored, so the runner needs no copy of a reply. */
  protected override answer(answer: Answer): Promise<void> {
    return super.answer(answer instanceof Error ? answer : { result: {} });
  }

  protected async ask({ method, params = {} }: RpcCall, signal: AbortSignal): Promise<RpcReply> {
    const key = randomUUID();
    const question = { method, params: withoutMeta(params, [RELATED_TASK]) };
    const answered = new Promise<RpcReply>((resolve) => this.questions.set(key, { question, resolve }));
    this.serveProgress();
    return unlessAborted(signal, answered)
      .catch(() => rpcError(rpcCodes.internalError, 'The client did not answer.'))
      .finally(() => this.questions.delete(key));
  }

  /** Not before there is something to show: until it has claimed the call, this may be one of two runs. */
  private serveProgress(): void {
    if (this.isServed) return;
    this.isServed = true;
    const stop = this.services.rpc.handleAt('executor.taskProgress', this.id, async ({ body }) => {
      const answers = (await readJson(body, { '*': { result: {}, error: {} } })) as JsonObject;
      for (const [key, reply] of Object.entries(answers)) {
        this.questions.get(key)?.resolve(reply as RpcReply);
        this.questions.delete(key);
      }
      const questions = Object.fromEntries(
        this.questions.entries().map(([key, { question }]) => [key, question]),
      );
      return { body: writeJson({ statusMessage: this.statusMessage, questions } satisfies Progress) };
    });
    this.onOutcome(stop);
  }
}
