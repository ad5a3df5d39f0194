import type { UpstreamProtocol } from '#contracts/catalogue';
import { ToolgateError } from '#contracts/errors';
import type { JsonObject } from '#contracts/json';
import {
  isBelowLevel,
  type LogLevel,
  MODERN_REVISION,
  type RpcCall,
  type RpcReply,
} from '#contracts/mcp/protocol';
import type { Connection } from '#contracts/state';
import { asToolgateError, inBackground } from '#infrastructure/log';
import { unlessAborted, whenAborted, within } from '#infrastructure/timing';
import type { Credential } from '#upstream/credentials/credential';
import type { CredentialReader } from '#upstream/credentials/credential-reader';
import type { Connector } from '#upstream/mcp/connector';
import { everyCapability, withEnvelope } from '#upstream/mcp/envelope';
import { SessionGone } from '#upstream/mcp/rejection';
import type { ClientOwner, RequestOptions, UpstreamClient } from '#upstream/mcp/upstream-client';
import type { Caller } from '../callers/caller.js';
import type { Execution } from '../calls/backend.js';
import { type CallContext, CANCELLED } from '../calls/call-context.js';
import { type ApprovedCall, type Call, SUBSCRIBE } from '../calls/call.js';
import { withPresentCredential } from '../calls/present-state.js';
import { withoutTasks } from '../translation/capabilities.js';
import { paramsForLegacyUpstream } from '../translation/requests.js';
import type { SessionAudience } from './session-audience.js';
import type { Lease } from './session-leases.js';

const HANDSHAKE_SECONDS = 30;
/** Some servers send the head of their GET stream only with its first event. */
const LISTEN_PATIENCE_MS = 250;

/** An open client, and the log level that has been set on it. */
interface Opened {
  client: UpstreamClient;
  logLevel?: LogLevel;
}

/** One session with a legacy upstream, or one process of a hosted server. It opens when first used, and again if the upstream forgets it. */
export class UpstreamSession {
  /** Whom and what the session was made for. */
  readonly origin: {
    connection: Connection;
    protocol: UpstreamProtocol;
    caller: Caller;
    clientSessionId?: string;
  };
  lastUsedAt = Date.now();
  private readonly capabilities: JsonObject;
  private opening?: Promise<Opened>;
  private isClosing = false;
  private credentialToClose?: Promise<Credential>;
  /** The latest that came with a call. The upstream's pings cannot be answered without one. */
  private userToken?: string;

  constructor(
    { connection, catalogue, caller, client }: Call,
    private readonly audience: SessionAudience,
    private readonly connector: Connector,
    private readonly credentials: CredentialReader,
    readonly lease?: Lease,
  ) {
    this.origin = {
      connection,
      protocol: catalogue.protocol,
      caller: caller.refreshed() ?? caller,
      clientSessionId: client.session?.id,
    };
    this.capabilities = withoutTasks(
      connection.sessionMode === 'shared' ? everyCapability : client.capabilities,
    );
  }

  get isIdle(): boolean {
    return this.audience.calls.length === 0 && this.audience.subscribers.size === 0;
  }

  async relay(
    call: ApprovedCall,
    { credential, context, beforeSend, signal = context.signal }: Execution,
  ): Promise<RpcReply> {
    const options = { credential, signal, listener: this.audience.listenerFor(context) };
    return this.serve(call, context, async () => {
      const reply = await this.withOpened(options, (opened, markSent) =>
        this.send(opened, call, options, beforeSend, markSent),
      );
      if (call.method === SUBSCRIBE && reply.result)
        inBackground('unsubscribe', this.keepSubscribed(call, context));
      return reply;
    });
  }

  /** Sends a request of 2026 as it is. Only a hosted server has sessions in that era, since it has processes. */
  request(
    call: ApprovedCall,
    context: CallContext,
    request: RpcCall,
    options: RequestOptions,
  ): Promise<RpcReply> {
    const { audience } = this;
    const listener = options.listener && audience.sparingOthers(context, options.listener);
    const send = (): Promise<RpcReply> =>
      this.withOpened(options, ({ client }, markSent) => {
        markSent();
        const reply = client.request(request, { ...options, listener });
        if (call.method !== SUBSCRIBE) return reply;
        audience.subscribers.set(context, call);
        return reply.finally(() => audience.subscribers.delete(context));
      });
    // A subscription is never answered, so the session's end must not wait for it.
    return call.method === SUBSCRIBE ? send() : this.serve(call, context, send);
  }

  /** Keeps the session open until the work is done. */
  async serve<Value>(call: Call, context: CallContext, work: () => Promise<Value>): Promise<Value> {
    const { audience } = this;
    audience.enter(context);
    audience.lastClient = call.client;
    this.userToken = call.caller.userToken;
    try {
      return await work();
    } finally {
      audience.leave(context);
      this.lastUsedAt = Date.now();
      if (this.isClosing) inBackground('close an upstream session', this.close());
    }
  }

  async notify(notification: RpcCall): Promise<void> {
    const opened = await this.opening;
    await opened?.client.post(notification, await this.readCredential());
  }

  /** Ends the session upstream, once its running calls have finished. */
  async close(): Promise<void> {
    this.isClosing = true;
    this.endSubscriptions();
    if (this.audience.calls.length > 0) return;
    // A removed server's secret is destroyed once every replica has heard of that, so this cannot wait for the lease.
    if (this.lease?.handle) (this.credentialToClose ??= this.readCredential()).catch(() => undefined);
    const opening = this.takeOpening();
    // If the lease has gone to another replica, so has the session.
    const isOurs = (await this.lease?.release()) ?? true;
    await (await opening)?.client.close({ keepSession: !isOurs });
    this.credentialToClose = undefined;
  }

  /** Lets go of the session without ending it, for another replica to take over. */
  async abandon(): Promise<void> {
    await (await this.takeOpening())?.client.close({ keepSession: true });
  }

  /** Only `SessionGone` proves that the request did not run, and so may be sent again. */
  private async withOpened(
    options: RequestOptions,
    send: (opened: Opened, markSent: () => void) => Promise<RpcReply>,
    isRetry = false,
  ): Promise<RpcReply> {
    const opening = (this.opening ??= this.open(options.credential));
    let isSent = false;
    try {
      return await send(await unlessAborted(options.signal, opening), () => (isSent = true));
    } catch (error) {
      if (!(error instanceof SessionGone)) throw isSent ? error : asToolgateError(error).withRan('no');
      this.forget(opening);
      if (isRetry) throw error;
      return this.withOpened(options, send, true);
    }
  }

  private async send(
    opened: Opened,
    call: Call,
    options: RequestOptions,
    beforeSend: () => void,
    markSent: () => void,
  ): Promise<RpcReply> {
    if (call.catalogue.has('logging')) await this.lowerLogLevel(opened, call.client.logLevel, options);
    if (call.method === SUBSCRIBE) await within(LISTEN_PATIENCE_MS, opened.client.transport.listen());
    if (call.method === SUBSCRIBE && this.isSubscribedTo(call.target.name)) {
      beforeSend();
      return { result: {} };
    }
    markSent();
    return opened.client.request(
      { method: call.method, params: paramsForLegacyUpstream(call.params) },
      { ...options, beforeSend },
    );
  }

  /** Not tied to the first call's signal: other calls may be waiting for the same handshake. */
  private open(credential: Credential): Promise<Opened> {
    const owner: ClientOwner = {
      readCredential: () => this.credentialToClose ?? this.readCredential(),
      onNotification: (notification) => this.audience.onNotification(notification),
      onQuestion: (question, withdrawn) => this.audience.onQuestion(question, withdrawn),
      onLost: () => this.forget(opening),
      onIdle: () => this.isIdle && this.forget(opening),
    };
    const opening = this.connect(owner, credential).then(async (client) => {
      if (client.transport.sessionId) await within(LISTEN_PATIENCE_MS, client.transport.listen());
      return { client };
    });
    opening.catch(() => this.forget(opening));
    return opening;
  }

  private async connect(owner: ClientOwner, credential: Credential): Promise<UpstreamClient> {
    if (this.origin.protocol.transport === 'stateless') return this.spawn(owner, credential);
    const inherited = this.lease?.handle;
    if (inherited) {
      const client = this.connector.attach(owner, inherited.revision, inherited.sessionId);
      client.transport.cookies.restore(inherited.cookies);
      return this.keepingCookies(client);
    }

    const { client, protocol } = await withinHandshakeTime((signal) =>
      this.connector.initialize(this.origin.protocol, this.capabilities, owner, { credential, signal }),
    );
    const { sessionId, cookies } = client.transport;
    if (sessionId)
      await this.lease?.store({ sessionId, revision: protocol.revision, cookies: cookies.save() });
    return this.keepingCookies(client);
  }

  /** 2026 needs no handshake. This one shows whether the program starts at all, so that a call to one that does not has not run. */
  private async spawn(owner: ClientOwner, credential: Credential): Promise<UpstreamClient> {
    const client = this.connector.spawn(owner, MODERN_REVISION);
    const request = withEnvelope({ method: 'server/discover' }, this.capabilities);
    try {
      await withinHandshakeTime((signal) => client.request(request, { credential, signal }));
      return client;
    } catch (error) {
      void client.close();
      throw error;
    }
  }

  /** Without the latest cookies, a replica that takes the session over would be sent to another instance. */
  private keepingCookies(client: UpstreamClient): UpstreamClient {
    const { sessionId, cookies } = client.transport;
    cookies.onChange = () => {
      const handle = this.lease?.handle;
      if (handle && handle.sessionId === sessionId)
        void this.lease.store({ ...handle, cookies: cookies.save() });
    };
    return client;
  }

  /** The upstream sends what the most talkative client wants; each client's messages are filtered here. */
  private async lowerLogLevel(
    opened: Opened,
    level: LogLevel | undefined,
    options: RequestOptions,
  ): Promise<void> {
    if (!level || (opened.logLevel && !isBelowLevel(level, opened.logLevel))) return;
    await opened.client
      .request({ method: 'logging/setLevel', params: { level } }, options)
      .catch((error: unknown) => {
        // A server that cannot set a level can still run the call.
        if (error instanceof SessionGone) throw error;
      });
    opened.logLevel = level;
  }

  private async keepSubscribed(call: ApprovedCall, context: CallContext): Promise<void> {
    const { subscribers } = this.audience;
    const { opening } = this;
    const uri = call.target.name;
    subscribers.set(context, call);
    await whenAborted(context.signal);
    subscribers.delete(context);
    this.lastUsedAt = Date.now();

    const credential = await this.readCredential();
    const client = (await opening)?.client;
    if (this.opening !== opening || this.isSubscribedTo(uri)) return;
    await client?.request(
      { method: 'resources/unsubscribe', params: { uri } },
      { credential, signal: AbortSignal.timeout(10_000) },
    );
  }

  /** Drops a session that the upstream no longer honours. Subscribers then subscribe again, on the next one. */
  private forget(opening: Promise<Opened>): void {
    if (this.opening !== opening) return;
    if (this.lease?.handle) void this.lease.store(undefined);
    this.endSubscriptions();
    void this.abandon();
  }

  private isSubscribedTo(uri: string): boolean {
    return this.audience.subscribers.values().some(({ target }) => target.name === uri);
  }

  private endSubscriptions(): void {
    for (const context of this.audience.subscribers.keys()) context.abort(CANCELLED);
  }

  private async takeOpening(): Promise<Opened | undefined> {
    const { opening } = this;
    this.opening = undefined;
    return opening?.catch(() => undefined);
  }

  private readCredential(): Promise<Credential> {
    return this.credentials.read(withPresentCredential(this.origin), {
      ids: this.origin.caller.ids,
      memberId: this.origin.caller.memberId,
      userToken: this.userToken,
    });
  }
}

function withinHandshakeTime<Value>(work: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
  const deadline = new AbortController();
  const timeout = new ToolgateError(
    'upstream_timeout',
    `It did not finish the handshake within ${HANDSHAKE_SECONDS} s.`,
  );
  const timer = setTimeout(() => deadline.abort(timeout), HANDSHAKE_SECONDS * 1000);
  return work(deadline.signal).finally(() => clearTimeout(timer));
}
