import { ToolgateError } from '#contracts/errors';
import { writeJson } from '#contracts/json-text';
import { isBelowLevel, type RpcCall, rpcCodes, rpcError, type RpcReply } from '#contracts/mcp/protocol';
import type { ExecutorStream, McpClient } from '#contracts/rpc/call-messages';
import type { Share } from '#infrastructure/fair-limiter';
import { asToolgateError } from '#infrastructure/log';
import { Shares } from '#infrastructure/memory-budget';
import { answerUnattended } from '#upstream/mcp/unattended';
import type { Listener } from '#upstream/mcp/upstream-client';
import { featuresOf, isKnownQuestion, missingCapability } from '../translation/capabilities.js';
import { logThreshold } from '../translation/requests.js';
import type { AuditEntry } from './audit-entry.js';
import type { Call } from './call.js';
import type { Answer, AnsweredOutcome, Outcome } from './outcome.js';
import { sendReply } from './replies.js';
import { Screens } from './screens.js';
import type { UpstreamTask } from './task.js';

export const CANCELLED = new ToolgateError('cancelled', 'The client cancelled the call.', { ran: 'unknown' });
export const ABANDONED = new ToolgateError('cancelled', 'The client went away before the call had started.');

/** Stops a run that follows an upstream's task, and leaves that task to another replica. */
export const HANDED_OVER = new ToolgateError('unavailable', 'This executor is stopping.', { ran: 'unknown' });

/** What a run can do for a task of Toolgate's. */
export interface TaskRun {
  /** Stores which task of the upstream's the call has become, so that any replica can follow it. */
  follow(call: Call, upstream: UpstreamTask): Promise<void>;
  setStatus(message: unknown): Promise<void>;
}

export interface Link {
  id: string;
  url: string;
  message: string;
  /** The call was stored before this request came, so its client has had the link once. */
  isRepeat: boolean;
}

export interface LinkOffer {
  /** The offer itself, if it has to be made as the request's answer. */
  reply?: RpcReply;
  /** Fires if the person will not open the link, so that there is no point in holding the call. */
  declined?: AbortSignal;
  /** Tells the client that what the link was for is done. */
  complete(): void;
}

/**
 * What goes on around a call while its value passes the stages: its client, its clock and its audit entry. How a
 * question is put to the client differs by protocol; the rest does not.
 */
export abstract class CallContext implements Listener {
  private readonly controller = new AbortController();
  /** Fires when the call is to stop; its reason says why. */
  readonly signal = this.controller.signal;
  /** Capabilities that the upstream asked for in vain. */
  protected lacking?: Record<string, unknown>;
  /** Resolves when the client has cancelled or the stream has ended. */
  protected listening = Promise.resolve();
  private deadline?: NodeJS.Timeout;
  /** Nobody waits for the answer any more. */
  hasLeft = false;
  /** True of a call that is not stored, until it is sent. */
  stopsIfLeft = false;
  /** The call is stored and this replica runs it, so its outcome is kept for a caller who has gone. */
  isClaimed = false;
  /** It resumes a stored call that has run, so a refusal must not say that nothing was done. */
  hasRunBefore = false;
  readonly shares = new Shares();
  readonly screens = new Screens();
  /** Of a stored call: the versions of the inspections among its screens, which its outcome need not pass again. */
  inspectedBy?: string[];
  /** Set if this is the run of a task, for which no client waits. */
  readonly task?: TaskRun;
  /** While it follows a task of a legacy upstream, whose messages name that. */
  upstreamTaskId?: string;
  private undo?: () => void;
  private reply?: Share;
  private leaving?: AbortController;
  private readonly releases: ((outcome: AnsweredOutcome) => Promise<void> | void)[] = [];

  constructor(
    protected stream: ExecutorStream,
    readonly client: McpClient,
    readonly audit: AuditEntry,
  ) {}

  /** Starts to follow the client, once it is clear that this replica takes the call. Until then others may read the stream. */
  abstract attend(call: Call): void;

  /** For a stage that holds something until the call ends. They run last first, before the client is answered. */
  onOutcome(release: (outcome: AnsweredOutcome) => Promise<void> | void): void {
    this.releases.unshift(release);
  }

  /** For what the other replica will do again. */
  onMoved(undo: () => void): void {
    this.undo = undo;
  }

  /** Records the outcome, lets the stages release what they hold, and tells the client. */
  async end(outcome: Outcome): Promise<void> {
    if (outcome.outcome === 'joined') return;
    if (outcome.outcome === 'moved') {
      this.undo?.();
      return this.stream.end({ type: 'redirect', replica: outcome.replica });
    }
    const recording = this.audit.end(outcome);
    for (const release of this.releases) await release(outcome);
    if (recording) await recording;
    if (outcome.outcome === 'subscribed') {
      this.shares.release();
      return this.hold();
    }
    const isInDoubt = outcome.outcome === 'refused' && this.hasRunBefore;
    return this.answer(isInDoubt ? outcome.answer.withRan('unknown') : outcome.answer);
  }

  /** Of the replies that a call gets in turn, it holds only the latest. */
  keep(share: Share): void {
    this.dropReply();
    this.shares.keep((this.reply = share));
  }

  /** For a reply that the client will not get. The next one could otherwise wait for its room. */
  dropReply(): void {
    this.reply?.release();
  }

  /** Tells the edge that the call stays on this replica, so that it need not keep the body while the call waits. */
  confirmTaken(): void {
    void this.stream.send({ type: 'taken' });
  }

  /** Gives the stream to a parked call. */
  handOver(): ExecutorStream {
    return this.stream;
  }

  limitTime(
    seconds: number,
    message = `It did not answer within ${seconds} s (the server's callTimeoutSeconds).`,
  ): void {
    this.stopClock();
    this.deadline = setTimeout(
      () => this.abort(new ToolgateError('upstream_timeout', message, { ran: 'unknown' })),
      seconds * 1000,
    );
  }

  /** Fires when nobody waits for the answer any more. Made on demand, since few calls need it. */
  get unattended(): AbortSignal {
    this.leaving ??= new AbortController();
    if (this.hasLeft) this.leaving.abort();
    return this.leaving.signal;
  }

  abort(reason: ToolgateError): void {
    this.controller.abort(reason);
  }

  /** One that a screen withholds is dropped. */
  onNotification(notification: RpcCall): Promise<void> | void {
    const { method, params } = notification;
    if (!params || !this.screens.sees('message')) return this.notify(notification);
    return this.screens.pass('message', params).then(
      (passed) => this.notify({ method, params: passed }),
      () => undefined,
    );
  }

  protected notify(notification: RpcCall): Promise<void> | void {
    const threshold = logThreshold(this.client);
    const isLog = notification.method === 'notifications/message';
    if (isLog && (!threshold || isBelowLevel(notification.params?.level, threshold))) return;
    return this.stream.send({ type: 'message' }, writeJson({ jsonrpc: '2.0', ...notification }));
  }

  /** A question that the client cannot answer is refused at once. */
  onQuestion(question: RpcCall, withdrawn: AbortSignal): Promise<RpcReply> {
    if (!isKnownQuestion(question)) return answerUnattended(question);
    const missing = missingCapability(this.client.capabilities, question);
    if (!missing) return this.askScreened(question, AbortSignal.any([withdrawn, this.signal]));
    if (!missing.roots) this.lacking = { ...this.lacking, ...missing };
    return answerUnattended(question);
  }

  private async askScreened({ method, params }: RpcCall, signal: AbortSignal): Promise<RpcReply> {
    try {
      const question = { method, params: params && (await this.screens.pass('message', params)) };
      return await this.screens.pass('input', await this.ask(question, signal));
    } catch (error) {
      return rpcError(rpcCodes.internalError, asToolgateError(error).message);
    }
  }

  /** Tells the client that its subscription stands, and resolves when either side has ended it. */
  protected async hold(): Promise<void> {
    this.stopClock();
    this.signal.addEventListener('abort', () => this.stream.close());
    if (this.signal.aborted) return this.stream.close();
    await this.stream.send({ type: 'accepted' });
    await this.listening;
    this.abort(CANCELLED);
  }

  protected async answer(answer: Answer): Promise<void> {
    this.stopClock();
    this.shares.giveWayBy(() => this.stream.abandon());
    if (answer instanceof ToolgateError) await this.stream.end({ type: 'failure', failure: answer.toJSON() });
    else await sendReply(this.stream, answer);
  }

  /** Shows the person a link by URL elicitation, if the client can. `answers` are those that came with the request. */
  abstract offerLink(link: Link, answers: Record<string, unknown>): LinkOffer;

  protected get takesLinks(): boolean {
    return featuresOf(this.client.capabilities).includes('elicitation.url');
  }

  protected stopClock(): void {
    clearTimeout(this.deadline);
  }

  protected leave(): void {
    this.hasLeft = true;
    this.leaving?.abort();
    if (this.stopsIfLeft) this.abort(ABANDONED);
  }

  protected abstract ask(question: RpcCall, signal: AbortSignal): Promise<RpcReply>;
}
