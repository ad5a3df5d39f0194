import { EventEmitter, on } from 'node:events';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { ownerOf } from '#auth/auth-modes';
import { ToolgateError } from '#contracts/errors';
import { authorizationRequired, CONNECT_INPUT, type GrantRef } from '#contracts/grants';
import { objectOf } from '#contracts/json';
import type { Connection } from '#contracts/state';
import { subjects } from '#contracts/subjects';
import { Drain } from '#infrastructure/drain';
import { Bus } from '#infrastructure/nats/bus';
import { Settings } from '#infrastructure/settings';
import type { Caller } from '../../callers/caller.js';
import type { Call, CallRequest } from '../../calls/call.js';
import { GrantViewer } from '../../oauth/grant-viewer.js';
import { featuresOf } from '../../translation/capabilities.js';
import type { Run } from './built-in-run.js';
import { connectable } from './connect-tool.js';

/** Leads a caller's person to connect their account. */
@Injectable()
export class ConnectService implements OnModuleInit {
  private readonly changes = new EventEmitter().setMaxListeners(0);

  constructor(
    private readonly settings: Settings,
    private readonly bus: Bus,
    private readonly drain: Drain,
    private readonly grants: GrantViewer,
  ) {}

  onModuleInit(): void {
    this.bus.subscribe<GrantRef>(subjects.grantChanged, ({ connectionId, owner }) =>
      this.changes.emit(connectionId + owner),
    );
  }

  /** A client that can show the link itself is made to; any other gets it as text. */
  async prepare({ caller, client, params, source }: Call): Promise<Run> {
    const connections = connectable(caller);
    const connection = connections.find(({ label }) => label === objectOf(params.arguments).server);
    if (!connection)
      throw new ToolgateError(
        'invalid_arguments',
        `server must be one of: ${connections.map(({ label }) => label).join(', ')}.`,
      );
    const ref = refOf(caller, connection);
    const saying =
      (text: string): Run =>
      async () => ({ content: [{ type: 'text', text }] });
    if ((await this.grants.stored(ref)).status === 'connected')
      return saying(`"${connection.label}" is connected. List the tools again.`);

    const reason = `"${connection.label}" is not connected.`;
    const needed = authorizationRequired(this.settings.TOOLGATE_ADMIN_URL, connection, ref.owner, reason);
    const hasShownLink = source.kind === 'mcp' && source.hasShownLink;
    if (!hasShownLink && featuresOf(client.capabilities).includes('elicitation.url')) throw needed;
    return saying(needed.message);
  }

  /**
   * A 2026 client repeats its request as soon as the person has agreed to open the link, so the repeat waits for them.
   * The person's answer is taken out of the request, since it is not for the upstream.
   */
  async afterPerson(request: CallRequest): Promise<CallRequest> {
    const { caller, source } = request;
    const { inputResponses, ...params } = request.params;
    const [key, answer] =
      Object.entries(objectOf(inputResponses)).find(([name]) => name.startsWith(CONNECT_INPUT)) ?? [];
    if (!key || source.kind !== 'mcp') return request;
    const [connection] = connectable(caller, key.slice(CONNECT_INPUT.length));
    if (connection && objectOf(answer).action === 'accept')
      await this.whenConnected(refOf(caller, connection));
    return {
      ...request,
      caller: caller.refreshed(caller.userToken) ?? caller,
      params,
      source: { ...source, hasShownLink: true },
    };
  }

  /** It gives up after the time for which a call is held. */
  private async whenConnected(ref: GrantRef): Promise<void> {
    const hold = AbortSignal.timeout(this.settings.TOOLGATE_APPROVAL_HOLD_SECONDS * 1000);
    const changes = on(this.changes, ref.connectionId + ref.owner, {
      signal: AbortSignal.any([hold, this.drain.signal]),
    });
    try {
      if ((await this.grants.stored(ref)).status !== 'connected') await changes.next().catch(() => undefined);
    } finally {
      await changes.return?.();
    }
  }
}

function refOf({ workspace, member }: Caller, connection: Connection): GrantRef {
  return { workspace, connectionId: connection.id, owner: ownerOf(connection, member!.id)! };
}
