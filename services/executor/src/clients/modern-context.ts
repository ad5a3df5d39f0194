import { ToolgateError } from '#contracts/errors';
import { isObject, type JsonObject, objectOf } from '#contracts/json';
import { mayLoseLinks } from '#contracts/mcp/links';
import { type RpcCall, rpcCodes, rpcError, type RpcReply } from '#contracts/mcp/protocol';
import type { ExecutorStream, McpClient } from '#contracts/rpc/call-messages';
import { unlessAborted, whenAborted } from '#infrastructure/timing';
import type { AuditEntry } from '../calls/audit-entry.js';
import { CallContext, CANCELLED, type Link, type LinkOffer } from '../calls/call-context.js';
import type { Call } from '../calls/call.js';
import type { Answer } from '../calls/outcome.js';
import { sendReply } from '../calls/replies.js';

/** Questions that an upstream asks together go to the client together. */
const GATHER_MS = 15;
const LINK_KEY = 'toolgate-link';

/** Keeps the context where the client's retry will find it, until `unpark` is called. */
export type Park = (context: ModernContext, call: Call) => { requestState: string; unpark(): void };

/**
 * A 2026 client cannot be sent requests. When a legacy upstream asks something, the client is answered
 * `input_required`, and the live call stays parked here until the client's retry brings the answers.
 */
export class ModernContext extends CallContext {
  private call!: Call;
  private readonly questions = new Map<string, { question: RpcCall; resolve(reply: RpcReply): void }>();
  private asked = 0;
  private round?: NodeJS.Timeout;
  private parked?: { resumed: PromiseWithResolvers<void>; unpark(): void };
  /** Each retry is a new request, with a progress token of its own. */
  private retry?: { progressToken: unknown };
  private hasEnded = false;

  constructor(
    stream: ExecutorStream,
    client: McpClient,
    audit: AuditEntry,
    private readonly park: Park,
  ) {
    super(stream, client, audit);
  }

  attend(call: Call): void {
    this.call = call;
    this.listening = this.listen(this.stream);
  }

  protected override notify({ method, params }: RpcCall): Promise<void> | void {
    if (method === 'notifications/elicitation/complete') return;
    if (method !== 'notifications/progress' || !this.retry) return super.notify({ method, params });
    if (this.retry.progressToken !== undefined)
      return super.notify({ method, params: { ...params, ...this.retry } });
  }

  /** Nothing is parked for this: the retry is the same call, and so joins the same approval on any replica. */
  offerLink({ url, message, isRepeat }: Link, answers: JsonObject): LinkOffer {
    const complete = (): void => undefined;
    if (!this.takesLinks) return { complete };
    if (answers[LINK_KEY] !== undefined)
      return {
        complete,
        declined: objectOf(answers[LINK_KEY]).action === 'accept' ? undefined : AbortSignal.abort(),
      };
    // A client that comes back without an answer has lost the question. Its model gets the link as text after the hold.
    if (isRepeat || mayLoseLinks(this.call.params)) return { complete };
    const inputRequests = {
      [LINK_KEY]: { method: 'elicitation/create', params: { mode: 'url', url, message } },
    };
    return { complete, reply: { result: { resultType: 'input_required', inputRequests } } };
  }

  /** Goes on over the stream of the client's retry. */
  resume(stream: ExecutorStream, params: JsonObject): void {
    const { resumed, unpark } = this.parked!;
    unpark();
    this.parked = undefined;
    this.stream = stream;
    this.listening = this.listen(stream);
    this.retry = { progressToken: objectOf(params._meta).progressToken };
    for (const [key, result] of Object.entries(objectOf(params.inputResponses))) {
      if (!isObject(result)) continue;
      this.questions.get(key)?.resolve({ result });
      this.questions.delete(key);
    }
    resumed.resolve();
    this.scheduleRound();
  }

  /** An answer that comes while the call is parked waits for the retry, until the call's time is up. */
  protected override async answer(answer: Answer): Promise<void> {
    this.hasEnded = true;
    if (this.parked) await Promise.race([this.parked.resumed.promise, whenAborted(this.signal)]);
    this.parked?.unpark();
    const hasFailed = !(answer instanceof ToolgateError) && (answer.error ?? answer.result.isError);
    if (!hasFailed || !this.lacking) return super.answer(answer);
    const message = 'The server needs a capability that this client has not declared.';
    return super.answer(
      rpcError(rpcCodes.missingCapability, message, { requiredCapabilities: this.lacking }),
    );
  }

  protected async ask(question: RpcCall, signal: AbortSignal): Promise<RpcReply> {
    const key = `${question.method.split('/')[0]}-${++this.asked}`;
    const answered = new Promise<RpcReply>((resolve) => this.questions.set(key, { question, resolve }));
    this.scheduleRound();
    return unlessAborted(signal, answered).catch(() => {
      this.questions.delete(key);
      return rpcError(rpcCodes.internalError, 'The client did not answer.');
    });
  }

  private scheduleRound(): void {
    this.round ??= setTimeout(() => {
      this.round = undefined;
      if (this.parked || this.hasEnded || this.questions.size === 0) return;
      const { requestState, unpark } = this.park(this, this.call);
      this.parked = { resumed: Promise.withResolvers(), unpark };
      const requests = this.questions
        .entries()
        .map(([key, { question }]) => [key, { ...question, params: question.params ?? {} }]);
      const inputRequests: unknown = Object.fromEntries(requests);
      void sendReply(this.stream, {
        result: { resultType: 'input_required', inputRequests, requestState },
      });
    }, GATHER_MS);
  }

  /** Closing the stream is how a 2026 client cancels. */
  private async listen(stream: ExecutorStream): Promise<void> {
    await stream.receive();
    if (stream !== this.stream || this.parked || this.hasEnded) return;
    this.leave();
    this.abort(CANCELLED);
  }
}
