import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { writeJson } from '#contracts/json-text';
import { readJson } from '#contracts/large-json/read-json';
import { failureReply } from '#contracts/mcp/failures';
import { MODERN_REVISION, type RpcReply } from '#contracts/mcp/protocol';
import type { ExecutorStream, McpClient } from '#contracts/rpc/call-messages';
import { subjects } from '#contracts/subjects';
import { Drain } from '#infrastructure/drain';
import type { Shares } from '#infrastructure/memory-budget';
import { Bus } from '#infrastructure/nats/bus';
import { NoAnswer, RpcClient } from '#infrastructure/rpc/rpc-client';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import type { Caller } from '../callers/caller.js';
import type { AuditEntry } from '../calls/audit-entry.js';
import type { DecidedCall } from '../calls/call.js';
import type { Outcome } from '../calls/outcome.js';
import { termsInWords } from '../calls/review-terms.js';
import type { UpstreamTask } from '../calls/task.js';
import { CallAnnouncer } from '../stored/call-announcer.js';
import { CANCELLED_UNRUN, endedUnrun } from '../stored/endings.js';
import type { StoredCall } from '../stored/stored-call.entity.js';
import type { CallChanged } from '../stored/call-changed.js';
import { StoredCallRepository } from '../stored/stored-call.repository.js';
import { StoredResults } from '../stored/stored-results.js';
import { featuresOf } from '../translation/capabilities.js';
import { replyFor } from '../translation/results.js';
import { type Progress, TaskContext } from './task-context.js';
import { taskView } from './task-view.js';

const LINK_KEY = 'toolgate-link';
/** Where a 2025-11-25 host finds what to tell its model while the task runs. */
const FOR_MODEL = 'io.modelcontextprotocol/model-immediate-response';

/** A task is an asynchronous stored call that an MCP client has made. So it is its caller's alone, and any replica can serve it. */
@Injectable()
export class TaskService {
  constructor(
    private readonly bus: Bus,
    private readonly rpcClient: RpcClient,
    private readonly rpc: RpcServer,
    private readonly drain: Drain,
    private readonly storedCalls: StoredCallRepository,
    private readonly results: StoredResults,
    private readonly announcer: CallAnnouncer,
  ) {}

  contextFor(id: string, stream: ExecutorStream, client: McpClient, audit: AuditEntry): TaskContext {
    const { rpc, drain, storedCalls } = this;
    return new TaskContext(stream, client, audit, id, { rpc, drain, storedCalls });
  }

  /** Stores a call as a task. With `upstream` it has been sent already. */
  async create(call: DecidedCall, audit: AuditEntry, upstream?: UpstreamTask): Promise<Outcome> {
    const { client, serverLabel } = call;
    const stored = await this.storedCalls.keep(call, {
      isAsync: true,
      task: { client, serverLabel, upstream },
    });
    audit.setStoredCall(stored);
    const isWaiting = stored.state === 'waiting';
    const statusMessage = isWaiting ? this.waitingMessage(stored) : undefined;
    const task = {
      ...taskView(stored, client.revision, { statusMessage, questions: {} }),
      status: 'working',
    };
    const result =
      client.revision === MODERN_REVISION
        ? { resultType: 'task', ...task }
        : { task, _meta: statusMessage && { [FOR_MODEL]: statusMessage } };
    return isWaiting ? { outcome: 'pending', answer: { result } } : { outcome: 'task', answer: { result } };
  }

  /** Another caller's task is as unknown as one that never was. */
  async own(caller: Caller, id: unknown): Promise<StoredCall> {
    const stored = await this.storedCalls
      .own(caller, typeof id === 'string' ? id : '')
      .catch((error: ToolgateError) => {
        if (error.code !== 'unknown_call') throw error;
      });
    if (stored?.method !== 'tools/call' || !stored.isAsync)
      throw new ToolgateError('invalid_request', 'This caller has no task with that id.');
    return stored;
  }

  /** Delivers answers to a task's questions, and tells what it says and asks after that. */
  async progress(
    stored: StoredCall,
    client: McpClient,
    answers: Record<string, RpcReply> = {},
  ): Promise<Progress> {
    if (stored.state === 'waiting') return this.whileWaiting(stored, client, LINK_KEY in answers);
    if (stored.state !== 'running') return { questions: {} };
    const progress = await this.progressOfRun(stored, answers);
    if (progress.statusMessage || Object.keys(progress.questions).length > 0)
      await this.results.markCaller(stored);
    return progress;
  }

  private async progressOfRun(stored: StoredCall, answers: Record<string, RpcReply>): Promise<Progress> {
    try {
      const { body } = await this.rpcClient.call(
        'executor.taskProgress',
        { body: writeJson(answers) },
        stored.id,
      );
      return (await readJson(body, { questions: { '*': { params: { _meta: {} } } } })) as Progress;
    } catch (error) {
      // A run listens only once it has something to show. An answer that may be lost must be sent again.
      if (error instanceof NoAnswer && (error.isUndelivered || Object.keys(answers).length === 0))
        return { questions: {} };
      throw error;
    }
  }

  /** What the call would have been answered, had it not been a task. */
  async replyOf(stored: StoredCall, { revision }: McpClient, shares: Shares): Promise<RpcReply> {
    const kept = await this.results.handOver(stored, shares);
    await this.release(stored);
    if (kept.failure)
      return failureReply(
        ToolgateError.from(kept.failure),
        { method: 'tools/call' },
        revision === MODERN_REVISION,
      ).reply;
    return replyFor(revision, kept.revision, 'tools/call', kept.reply);
  }

  /** Once its caller knows how it has ended, the same call again is a new one. */
  async release(stored: StoredCall): Promise<void> {
    if (stored.state === 'finished' && stored.isJoinable)
      await this.storedCalls.change(stored, () => ({ isJoinable: false }));
  }

  /** A call that has been sent is told to stop. The row remembers that for whichever replica takes it next. */
  async cancel(stored: StoredCall, client: McpClient): Promise<StoredCall> {
    const after = await this.storedCalls.change(stored, (now) => {
      if (now.state === 'finished') return undefined;
      const isSent = now.state === 'running' || now.task?.upstream;
      const task = { client, ...now.task, isCancelled: true };
      return { task, isJoinable: false, ...(!isSent && endedUnrun(now, CANCELLED_UNRUN)) };
    });
    if (after.state === 'running')
      this.bus.publish<CallChanged>(subjects.storedCallChanged, { id: after.id, cancel: true });
    return after;
  }

  private async whileWaiting(
    stored: StoredCall,
    client: McpClient,
    isLinkAnswered: boolean,
  ): Promise<Progress> {
    const statusMessage = this.waitingMessage(stored);
    if (isLinkAnswered)
      await this.storedCalls.change(stored, ({ task }) =>
        task ? { task: { ...task, isLinkShown: true } } : undefined,
      );
    const offersLink =
      !isLinkAnswered &&
      stored.task &&
      !stored.task.isLinkShown &&
      featuresOf(client.capabilities).includes('elicitation.url');
    const message = `Review the call of "${stored.tool}" on "${stored.connection}".${termsInWords(stored)}`;
    const link = {
      method: 'elicitation/create',
      params: { mode: 'url', url: this.announcer.approvalUrl(stored), message },
    };
    return { statusMessage, questions: offersLink ? { [LINK_KEY]: link } : {} };
  }

  private waitingMessage(stored: StoredCall): string {
    const url = this.announcer.approvalUrl(stored);
    return `This call is waiting for a person's approval. Ask them to open ${url} before ${stored.expiresAt.toISOString()}.${termsInWords(stored)}`;
  }
}
