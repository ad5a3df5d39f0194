import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { writeJson } from '#contracts/json-text';
import { objectOf } from '#contracts/json';
import {
  LATEST_LEGACY_REVISION,
  legacyClientRevisions,
  logLevels,
  OLDEST_CLIENT_REVISION,
  rpcCodes,
} from '#contracts/mcp/protocol';
import { type McpSender, QUESTION_ID } from '#contracts/rpc/call-messages';
import { ExecutorClient } from '#infrastructure/rpc/executor-client';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { badBatch } from '../messages/envelope.js';
import { type HttpAnswer, serialise, type Serialised } from '../messages/http-answer.js';
import {
  header,
  type Inbound,
  type RpcMessage,
  traceparentOf,
  unsupportedRevision,
} from '../messages/inbound.js';
import { MalformedRequest } from '../messages/malformed-request.js';
import { relay, replyWith, type RpcRequest } from '../messages/relay.js';
import { Cancellations } from './cancellations.js';
import { type ClientSession, ClientSessions, NO_SUCH_SESSION } from './client-sessions.js';
import { SessionStreams } from './session-streams.js';

interface Visit {
  inbound: Inbound;
  sender: McpSender;
  /** A client may skip the handshake. It then has no capabilities and no stream. */
  session?: ClientSession;
}

/** Serves clients of the 2025 revisions, which shake hands and keep a session. */
@Injectable()
export class LegacyHandler {
  constructor(
    private readonly executor: ExecutorClient,
    private readonly rpc: RpcClient,
    private readonly sessions: ClientSessions,
    private readonly streams: SessionStreams,
    private readonly cancellations: Cancellations,
  ) {}

  async post(
    inbound: Inbound,
    { messages, isBatch }: { messages: RpcMessage[]; isBatch: boolean },
    answer: HttpAnswer,
  ): Promise<void> {
    const [first] = messages;
    if (!isBatch && first?.method === 'initialize' && first.id !== undefined) {
      const request = first as RpcRequest;
      await replyWith(
        answer,
        request,
        { revision: LATEST_LEGACY_REVISION, capabilities: {} },
        this.initialize(inbound, request, answer),
      );
      return answer.end();
    }

    const visit = await this.visitOf(inbound, answer);
    const { revision } = visit.sender.client;
    if (isBatch && revision !== OLDEST_CLIENT_REVISION) throw badBatch();
    answer.isBatch = isBatch;
    const requests = messages.filter(isRequest);
    for (const message of messages) if (!isRequest(message)) await this.take(visit, message);
    await Promise.all(
      requests.map((request) =>
        replyWith(answer, request, visit.sender.client, this.serve(visit, request, answer)),
      ),
    );
    answer.end(requests.length === 0 ? 202 : undefined);
  }

  async listen(inbound: Inbound, answer: HttpAnswer): Promise<void> {
    const { sender, session } = await this.sessionVisitOf(inbound, answer);
    if (!session) return answer.end(405);
    if (!answer.canStream) return answer.end(406);
    await this.streams.serve(sender, session, answer);
    answer.end();
  }

  async endSession(inbound: Inbound, answer: HttpAnswer): Promise<void> {
    const { session } = await this.sessionVisitOf(inbound, answer);
    if (session) await this.sessions.update(session, () => ({ hasEnded: true }));
    answer.end(session ? 200 : 405);
  }

  private async initialize(
    { auth, serverLabel }: Inbound,
    { params }: RpcRequest,
    answer: HttpAnswer,
  ): Promise<Serialised> {
    const revision =
      legacyClientRevisions.find((known) => known === params?.protocolVersion) ?? LATEST_LEGACY_REVISION;
    const client = { revision, capabilities: objectOf(params?.capabilities) };
    const { callerId, ...description } = await this.executor.call('executor.describe', {
      ...auth,
      serverLabel,
      client,
    });
    answer.headers['mcp-session-id'] = this.sessions.issue(serverLabel, { callerId, ...client });
    return serialise({ result: { protocolVersion: revision, ...description } });
  }

  private async serve(
    { inbound, sender, session }: Visit,
    request: RpcRequest,
    answer: HttpAnswer,
  ): Promise<Serialised> {
    const { id, method, params } = request;
    const needsSession = (): ClientSession =>
      session ?? invalid(`${method} needs a session: send initialize first.`);
    const uri = (): string =>
      typeof params?.uri === 'string' ? params.uri : invalid('params.uri must be a string.');
    switch (method) {
      case 'ping':
        await this.identify(sender);
        return serialise({ result: {} });
      case 'logging/setLevel': {
        await this.identify(sender, { isMetered: true });
        const logLevel =
          logLevels.find((level) => level === params?.level) ??
          invalid(`params.level must be one of ${logLevels.join(', ')}.`);
        await this.sessions.update(needsSession(), (before) => ({ ...before, logLevel }));
        return serialise({ result: {} });
      }
      case 'resources/subscribe':
        await this.identify(sender);
        return this.streams.subscribe(sender, needsSession(), uri());
      case 'resources/unsubscribe':
        await this.identify(sender, { isMetered: true });
        return this.streams.unsubscribe(needsSession(), uri());
      default:
        return this.cancellations.during(session, id, (signal) =>
          relay(this.executor, sender, request, answer, {
            traceparent: traceparentOf(inbound, params),
            signal,
            large: inbound.large,
          }),
        );
    }
  }

  /** A notification, or the answer to a question. */
  private async take(
    { sender, session }: Visit,
    { id, method, params, result, error }: RpcMessage,
  ): Promise<void> {
    const replica = typeof id === 'string' ? QUESTION_ID.exec(id)?.groups?.replica : undefined;
    if (replica) {
      const body = writeJson({ result, error });
      return this.rpc.call('executor.answer', { ...sender, questionId: id as string, body }, replica);
    }
    await this.identify(sender);
    if (method === 'notifications/cancelled' && session)
      this.cancellations.cancel(session, params?.requestId);
    if (method === 'notifications/roots/list_changed' && session) this.sessions.announce(session, 'roots');
  }

  private async visitOf(inbound: Inbound, answer: HttpAnswer): Promise<Visit> {
    const { auth, serverLabel } = inbound;
    const claimed = header(inbound, 'mcp-protocol-version');
    if (claimed !== undefined && !legacyClientRevisions.includes(claimed)) throw unsupportedRevision(claimed);
    const token = header(inbound, 'mcp-session-id');
    if (token === undefined) {
      return {
        inbound,
        sender: {
          ...auth,
          serverLabel,
          client: { revision: claimed ?? OLDEST_CLIENT_REVISION, capabilities: {} },
        },
      };
    }

    const session = this.sessions.open(serverLabel, token);
    const { logLevel, hasEnded } = session ? await this.sessions.preferences(session) : {};
    if (!session || hasEnded)
      throw new MalformedRequest(
        { code: rpcCodes.toolgate, message: NO_SUCH_SESSION },
        null,
        'unknown_session',
      );
    const { id, callerId, revision } = session;
    // A question can only be put on an event stream.
    const capabilities = answer.canStream ? session.capabilities : {};
    return {
      inbound,
      session,
      sender: {
        ...auth,
        serverLabel,
        client: { revision, capabilities, logLevel, session: { id, callerId } },
      },
    };
  }

  /** For GET and DELETE, which without a session are not allowed in any revision. */
  private async sessionVisitOf(inbound: Inbound, answer: HttpAnswer): Promise<Visit> {
    const hasSession = header(inbound, 'mcp-session-id') !== undefined;
    const visit = await this.visitOf(hasSession ? inbound : { ...inbound, headers: {} }, answer);
    await this.identify(visit.sender);
    if (!hasSession) answer.headers.allow = 'POST';
    return visit;
  }

  /** What writes to the session's stored state is metered. A cancellation must get through regardless. */
  private identify(sender: McpSender, { isMetered = false } = {}): Promise<unknown> {
    return this.executor.call('executor.identify', { ...sender, isMetered });
  }
}

function isRequest(message: RpcMessage): message is RpcMessage & RpcRequest {
  return Boolean(message.method) && message.id !== undefined;
}

function invalid(message: string): never {
  throw new ToolgateError('invalid_request', message);
}
