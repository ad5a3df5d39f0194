import type { RpcCall, RpcReply } from '#contracts/mcp/protocol';
import type { ExecutorStream, McpClient } from '#contracts/rpc/call-messages';
import type { Body } from '#contracts/rpc/frame';
import type { AuditEntry } from '../calls/audit-entry.js';
import { CallContext, CANCELLED, type Link, type LinkOffer } from '../calls/call-context.js';
import type { Questions } from './questions.js';

/** With a legacy client, questions are requests on the call's stream, and only an explicit message cancels. */
export class LegacyContext extends CallContext {
  constructor(
    stream: ExecutorStream,
    client: McpClient,
    audit: AuditEntry,
    private readonly questions: Questions,
  ) {
    super(stream, client, audit);
  }

  attend(): void {
    this.listening = this.listen();
  }

  offerLink({ id, url, message }: Link): LinkOffer {
    if (!this.takesLinks) return { complete: () => undefined };
    let isOpen = true;
    const declining = new AbortController();
    const offer: LinkOffer = {
      declined: declining.signal,
      complete: () => {
        if (isOpen)
          void this.notify({
            method: 'notifications/elicitation/complete',
            params: { elicitationId: id },
          });
        isOpen = false;
      },
    };
    const question = {
      method: 'elicitation/create',
      params: { mode: 'url', elicitationId: id, url, message },
    };
    void this.ask(question, this.unattended).then(
      ({ result }) => result?.action === 'accept' || declining.abort(),
    );
    return offer;
  }

  protected ask(question: RpcCall, signal: AbortSignal): Promise<RpcReply> {
    const send = async (message: Body): Promise<boolean> => {
      await this.stream.send({ type: 'message' }, message);
      return this.stream.isOpen;
    };
    // Only a client with a session has declared capabilities, and so can be asked.
    return this.questions.ask(this.client.session!.id, question, send, signal);
  }

  private async listen(): Promise<void> {
    for (;;) {
      const message = await this.stream.receive();
      this.leave();
      if (message?.head.type !== 'disconnected') return message && this.abort(CANCELLED);
    }
  }
}
