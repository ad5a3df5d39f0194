import { Injectable } from '@nestjs/common';
import type { RpcReply } from '#contracts/mcp/protocol';
import type { Execution } from '../../calls/backend.js';
import type { ApprovedCall } from '../../calls/call.js';
import type { Unfinished } from '../../calls/task.js';
import type { UpstreamSession } from '../../sessions/upstream-session.js';
import { isStateless, McpBackend } from './mcp.backend.js';
import type { Relay } from './task-caller.js';

/** Servers that a runner hosts. In either era a caller's process is its session, so one executor must own it. */
@Injectable()
export class HostedBackend extends McpBackend {
  protected override needsSession(): boolean {
    return true;
  }

  /** A task lives in its process, which must therefore not pass for idle between two requests of one call. */
  override async execute(call: ApprovedCall, execution: Execution): Promise<RpcReply | Unfinished> {
    const session = await this.sessionOf(call);
    const relay = isStateless(call) ? this.modernRelayOver(session) : session;
    return session.serve(call, execution.context, () => this.executeBy(relay, call, execution));
  }

  private modernRelayOver(session: UpstreamSession): Relay {
    return {
      relay: (relayed, execution) =>
        this.stateless.relay(relayed, {
          ...execution,
          carry: (request, options) => session.request(relayed, execution.context, request, options),
        }),
    };
  }
}
