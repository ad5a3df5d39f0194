import { ToolgateError } from '#contracts/errors';
import type { RpcReply } from '#contracts/mcp/protocol';
import type { HttpHeaders } from '#contracts/providers/proxy';
import { unlessAborted } from '#infrastructure/timing';
import { answerUnattended } from '#upstream/mcp/unattended';
import { peek } from '../../calls/answer-body.js';
import { CallContext, CANCELLED, type LinkOffer } from '../../calls/call-context.js';
import type { HttpAnswer } from '../../calls/call.js';

/** Of a reviewed request's answer, so much is kept for a caller that has gone and repeats it. */
const MAX_KEPT_BYTES = 1024 * 1024;

/** The outcome of a proxied request. Without `kept`, the answer was streamed and is gone. */
type ProxyResult = { status: number; isError: boolean; kept?: { headers: HttpHeaders; base64: string } };

/** With a plain HTTP client, which can be asked nothing, and cancels by going away. */
export class ProxyContext extends CallContext {
  protected ask = answerUnattended;
  private hasStreamed = false;

  attend(): void {
    this.stream.onEnd(() => {
      this.leave();
      // An approved request runs to its end, so that the repeat gets its outcome.
      if (!this.isClaimed || this.hasStreamed) this.abort(CANCELLED);
    });
  }

  offerLink(): LinkOffer {
    return { complete: () => undefined };
  }

  /** Streams the answer, unless it is to be stored first; `answer` then sends it. */
  async deliver(given: HttpAnswer): Promise<RpcReply> {
    const answer = this.isClaimed ? await peek(given, MAX_KEPT_BYTES) : { ...given, whole: undefined };
    const { status, headers, body, whole } = answer;
    const result: ProxyResult = { status, isError: status >= 400 };
    if (whole) return { result: { ...result, kept: { headers, base64: whole.toString('base64') } } };

    this.hasStreamed = true;
    await this.stream.send({ type: 'response', status, headers });
    for await (const chunk of body) {
      if (!this.stream.isOpen) break;
      await unlessAborted(this.signal, this.stream.send({ type: 'message' }, chunk));
    }
    return { result };
  }

  protected override async answer(outcome: RpcReply | ToolgateError): Promise<void> {
    this.stopClock();
    // Behind an answer that its client does not read, a message would wait for ever.
    if (outcome instanceof ToolgateError)
      return this.hasStreamed ? this.stream.abandon() : super.answer(outcome);
    const { status, kept } = outcome.result as ProxyResult;
    if (kept) void this.stream.send({ type: 'response', status, headers: kept.headers });
    if (kept || this.hasStreamed)
      return this.stream.end({ type: 'result' }, Buffer.from(kept?.base64 ?? '', 'base64'));
    const message = `This request has run once and was answered ${status}, but the answer was too large to keep.`;
    await super.answer(new ToolgateError('upstream_too_large', message, { ran: 'yes' }));
  }
}
