import { SpanKind } from '@opentelemetry/api';
import { writeJson } from '#contracts/json-text';
import { MODERN_REVISION, type RpcCall, rpcCodes } from '#contracts/mcp/protocol';
import { labelOfExposedName } from '#contracts/names';
import type { McpClient, McpSender } from '#contracts/rpc/call-messages';
import { asToolgateError } from '#infrastructure/log';
import type { CallReply, ExecutorClient } from '#infrastructure/rpc/executor-client';
import { mcpSpan, type SpanFacts, traced } from '#infrastructure/telemetry/tracing';
import { connectElicitation } from './connect-elicitation.js';
import { failureReply } from '#contracts/mcp/failures';
import { type HttpAnswer, serialise, type Serialised } from './http-answer.js';
import type { Inbound } from './inbound.js';

export interface RpcRequest extends RpcCall {
  id: unknown;
}

/** The statuses that the 2026 revision gives some errors. */
const modernStatus: Record<number, number> = {
  [rpcCodes.methodNotFound]: 404,
  [rpcCodes.headerMismatch]: 400,
  [rpcCodes.missingCapability]: 400,
};

/** Has an executor run a request, and passes on whatever comes before the reply. */
export async function relay(
  executor: ExecutorClient,
  sender: McpSender,
  { method, params }: RpcRequest,
  answer: HttpAnswer,
  details: { traceparent?: string; signal: AbortSignal; paramHeaders?: Record<string, string> } & Pick<
    Inbound,
    'large'
  >,
): Promise<CallReply> {
  const { signal, large, traceparent, paramHeaders } = details;
  const { keyHash, agent, person, serverLabel, client } = sender;
  const label =
    serverLabel ??
    (typeof params?.name === 'string' ? labelOfExposedName(params.name.slice(0, 64)) : undefined);
  const isRetry = large && params?.requestState !== undefined;
  answer.keepOpen();
  const send = (): Promise<CallReply | undefined> =>
    executor.stream(
      method.startsWith('tasks/') ? 'executor.taskRequest' : 'executor.request',
      {
        ...sender,
        method,
        traceparent,
        paramHeaders,
        isRetry,
        body: (large ? writeJson : JSON.stringify)(params ?? {}),
      },
      {
        affinity: label && [keyHash, agent, person, label, client.session?.id].join(),
        // A 2026 client that goes away has cancelled.
        onDisconnect:
          client.revision === MODERN_REVISION ? undefined : (listener) => answer.onDisconnect(listener),
        signal,
        isStreamed: true,
        onTaken: large?.letGo,
        onMessage: (message, rest) => answer.send(message, rest),
      },
    );
  const span = (): SpanFacts => ({
    ...mcpSpan(method, params?.name, client.revision),
    kind: SpanKind.SERVER,
    parent: traceparent ?? null,
  });
  const reply = await traced(span, send);
  // The client may be slow to read the reply.
  large?.letGo();
  return reply!;
}

/** Adds the reply that some work produces, or the reply for its failure. A cancelled request gets none. */
export async function replyWith(
  answer: HttpAnswer,
  request: RpcRequest,
  { revision, capabilities }: Pick<McpClient, 'revision' | 'capabilities'>,
  work: Promise<Serialised & Pick<CallReply, 'code'>>,
): Promise<void> {
  const isModern = revision === MODERN_REVISION;
  const statusOf = (code = 0): number | undefined => (isModern ? modernStatus[code] : undefined);
  try {
    const reply = await work;
    await answer.addReply(request.id, reply, statusOf(reply.code));
  } catch (cause) {
    const error = asToolgateError(cause);
    if (error.code === 'cancelled') return;
    const elicitation = connectElicitation(error, request, capabilities, isModern);
    if (elicitation) return answer.addReply(request.id, serialise(elicitation));
    const { reply, status } = failureReply(error, request, isModern);
    answer.noteRetry(error);
    await answer.addReply(request.id, serialise(reply), status ?? statusOf(reply.error?.code));
  }
}
