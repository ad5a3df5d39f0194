import { objectOf } from '#contracts/json';
import { writeJson } from '#contracts/json-text';
import { RELATED_TASK } from '#contracts/mcp/extensions';
import type { RpcCall, RpcReply } from '#contracts/mcp/protocol';
import type { McpClient } from '#contracts/rpc/call-messages';
import type { Body } from '#contracts/rpc/frame';
import type { Connection } from '#contracts/state';
import type { RpcClient } from '#infrastructure/rpc/rpc-client';
import { within } from '#infrastructure/timing';
import { answerUnattended } from '#upstream/mcp/unattended';
import type { Listener } from '#upstream/mcp/upstream-client';
import type { CallContext } from '../calls/call-context.js';
import type { ApprovedCall } from '../calls/call.js';
import type { CatalogueCache } from '../catalogues/catalogue-cache.js';
import type { Questions } from '../clients/questions.js';
import { isKnownQuestion, missingCapability } from '../translation/capabilities.js';
import { deliverUpdate, RESOURCE_UPDATED } from './resource-updates.js';

const BACKGROUND_QUESTION_MS = 300_000;
const READER_PATIENCE_MS = 1000;
const TASK_STATUS = 'notifications/tasks/status';

/**
 * Decides who hears what a legacy upstream sends on its session rather than on a request's own stream.
 * In a shared session such a message could be anybody's, so it goes to nobody.
 */
export class SessionAudience implements Listener {
  /** Once for each open request: a task is polled while its result is waited for. A `Map` would keep ended calls alive. */
  readonly calls: CallContext[] = [];
  readonly subscribers = new Map<CallContext, ApprovedCall>();
  /** Between calls, messages go to the GET stream of the client that called last. */
  lastClient?: McpClient;
  /** One of its calls was screened. Nothing would screen a message between calls, so those go to nobody. */
  private isScreened = false;
  /** Those whose client has yet to take a notification. */
  private readonly behind = new WeakSet<CallContext>();

  constructor(
    private readonly connection: Connection,
    private readonly catalogues: CatalogueCache,
    private readonly rpc: RpcClient,
    private readonly questions: Questions,
  ) {}

  enter(context: CallContext): void {
    this.isScreened ||= context.screens.sees('message');
    this.calls.push(context);
  }

  leave(context: CallContext): void {
    this.calls.splice(this.calls.lastIndexOf(context), 1);
  }

  /** For one request's own stream, on which an upstream may also send news of the whole session. */
  listenerFor(context: CallContext): Listener {
    return this.sparingOthers(context, {
      onNotification: (notification) =>
        isSessionNews(notification)
          ? this.onNotification(notification)
          : context.onNotification(notification),
      onQuestion: (question, withdrawn) => context.onQuestion(question, withdrawn),
      keep: (share) => context.keep(share),
    });
  }

  /** The same listener, except that it does not hold up the other callers of a shared process. */
  sparingOthers(context: CallContext, listener: Listener): Listener {
    return {
      onNotification: (notification) =>
        this.unlessBehind(context, () => listener.onNotification(notification)),
      onQuestion: (question, withdrawn) => listener.onQuestion(question, withdrawn),
      keep: listener.keep?.bind(listener),
    };
  }

  async onNotification(notification: RpcCall): Promise<void> {
    if (notification.method === RESOURCE_UPDATED) return this.onUpdate(notification);
    if (notification.method.endsWith('/list_changed')) return this.catalogues.reportOutdated(this.connection);
    // Toolgate's tasks have other ids, and their clients poll.
    if (this.connection.sessionMode === 'shared' || notification.method === TASK_STATUS) return;

    const latest = [...new Set(this.calls)].at(-1);
    if (latest) return latest.onNotification(notification);

    const sessionId = this.lastClient?.session?.id;
    if (sessionId && !this.isScreened)
      await this.sendToStream(sessionId, writeJson({ jsonrpc: '2.0', ...notification }));
  }

  async onQuestion(question: RpcCall, withdrawn: AbortSignal): Promise<RpcReply> {
    if (this.connection.sessionMode === 'shared' || !isKnownQuestion(question))
      return answerUnattended(question);

    const calls = [...new Set(this.calls)];
    const { taskId } = objectOf(objectOf(question.params?._meta)[RELATED_TASK]);
    const ofTask = calls.find(({ upstreamTaskId }) => upstreamTaskId && upstreamTaskId === taskId);
    if (ofTask) return ofTask.onQuestion(question, withdrawn);
    const clients = new Set(calls.map((call) => call.client.session?.id ?? call));
    // With calls from several clients running, the question could be meant for any of them.
    if (clients.size > 1) return answerUnattended(question);
    if (calls.length > 0) return calls.at(-1)!.onQuestion(question, withdrawn);

    const { session, capabilities = {} } = this.lastClient ?? {};
    if (!session || this.isScreened || missingCapability(capabilities, question))
      return answerUnattended(question);
    const signal = AbortSignal.any([withdrawn, AbortSignal.timeout(BACKGROUND_QUESTION_MS)]);
    return this.questions.ask(
      session.id,
      question,
      (message) => this.sendToStream(session.id, message),
      signal,
    );
  }

  /** An update may name a resource below the one that was subscribed to. */
  private async onUpdate(notification: RpcCall): Promise<void> {
    const updated = String(notification.params?.uri);
    const deliveries = [...this.subscribers]
      .filter(
        ([, { target }]) => updated === target.name || updated.startsWith(target.name.replace(/\/?$/, '/')),
      )
      .map(async ([context, call]) =>
        this.unlessBehind(context, () => deliverUpdate(call, context, notification)),
      );
    await Promise.all(deliveries);
  }

  /** A shared process has one output for everybody, so a client that does not read misses its notifications meanwhile. */
  private unlessBehind(context: CallContext, deliver: () => Promise<void> | void): Promise<void> | void {
    const { program, sessionMode } = this.connection;
    if (!program || sessionMode !== 'shared') return deliver();
    if (this.behind.has(context)) return;
    this.behind.add(context);
    return within(
      READER_PATIENCE_MS,
      Promise.resolve(deliver()).finally(() => this.behind.delete(context)),
    );
  }

  private sendToStream(sessionId: string, body: Body): Promise<boolean> {
    return this.rpc.succeeds('mcp-edge.sendToClient', { body }, sessionId);
  }
}

function isSessionNews({ method }: RpcCall): boolean {
  return method === RESOURCE_UPDATED || method === TASK_STATUS || method.endsWith('/list_changed');
}
