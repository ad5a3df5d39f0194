import { Injectable } from '@nestjs/common';
import type { Call } from '../../calls/call.js';
import { isStateless, McpBackend } from './mcp.backend.js';
import type { Relay } from './task-caller.js';

/** Servers that a runner hosts. In either era a caller's process is its session, so one executor must own it. */
@Injectable()
export class HostedBackend extends McpBackend {
  protected override needsSession(): boolean {
    return true;
  }

  protected override async relayFor(call: Call): Promise<Relay> {
    const session = await this.sessionOf(call);
    if (!isStateless(call)) return session;
    return {
      relay: (relayed, execution) =>
        this.stateless.relay(relayed, {
          ...execution,
          carry: (request, options) => session.request(relayed, execution.context, request, options),
        }),
    };
  }
}
