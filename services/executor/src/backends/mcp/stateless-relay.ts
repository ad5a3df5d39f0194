import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { type JsonObject, objectOf } from '#contracts/json';
import { hasExtension, TASKS_EXTENSION, withExtension } from '#contracts/mcp/extensions';
import { MODERN_REVISION, type RpcCall, rpcCodes, rpcError, type RpcReply } from '#contracts/mcp/protocol';
import { CredentialReader } from '#upstream/credentials/credential-reader';
import { quote } from '#upstream/egress/quote';
import { Connector } from '#upstream/mcp/connector';
import { withEnvelope } from '#upstream/mcp/envelope';
import { answerUnattended } from '#upstream/mcp/unattended';
import type { Listener } from '#upstream/mcp/upstream-client';
import type { Execution } from '../../calls/backend.js';
import { type CallContext, CANCELLED } from '../../calls/call-context.js';
import { approvalOf, type ApprovedCall, type Call, SUBSCRIBE } from '../../calls/call.js';
import { withPresentCredential } from '../../calls/present-state.js';
import { RequestStates } from '../../clients/request-states.js';
import { deliverUpdate, RESOURCE_UPDATED } from '../../sessions/resource-updates.js';
import { withoutTasks } from '../../translation/capabilities.js';
import { logThreshold, paramHeaders } from '../../translation/requests.js';

const MAX_ROUNDS = 32;

/** Relays calls to 2026 upstreams, which keep no session. */
@Injectable()
export class StatelessRelay {
  constructor(
    private readonly connector: Connector,
    private readonly credentials: CredentialReader,
    private readonly requestStates: RequestStates,
  ) {}

  async relay(call: ApprovedCall, execution: Execution): Promise<RpcReply> {
    const { context } = execution;
    if (call.method === SUBSCRIBE) return this.subscribe(call, execution);

    let { params } = call;
    for (let round = 1; ; round++) {
      const reply = await this.send(call, { method: call.method, params }, execution, context).catch(
        (error: ToolgateError) => {
          // An earlier round has run.
          throw round > 1 && error.ran === 'no' ? error.withRan('unknown') : error;
        },
      );
      if (reply.result?.resultType !== 'input_required') return reply;
      const { inputRequests, requestState } = reply.result;
      if (call.client.revision === MODERN_REVISION && !context.task) {
        const upstream = typeof requestState === 'string' ? requestState : undefined;
        const receipt = call.isCharged && !call.claim ? randomUUID() : undefined;
        if (upstream === undefined && !call.claim && !receipt) return reply;
        return {
          result: {
            ...reply.result,
            requestState: this.requestStates.seal(call, {
              upstream,
              claim: call.claim ?? undefined,
              receipt,
            }),
          },
        };
      }

      // A legacy client and a task know no round trips: they are asked here, and the request goes upstream again with its answers.
      if (round === MAX_ROUNDS)
        throw new ToolgateError('upstream_invalid', `It asked for input ${MAX_ROUNDS} times in one call.`, {
          ran: 'unknown',
        });
      const answers = await askAll(context, objectOf(inputRequests));
      context.dropReply();
      if (answers.error) return answers;
      params = { ...call.params, inputResponses: inputRequests && answers.result, requestState };
      execution = {
        ...execution,
        credential: await this.credentials.read(withPresentCredential(call), call.caller, approvalOf(call)),
      };
    }
  }

  /** Resolves once the upstream has acknowledged. Updates then flow until either side ends the stream. */
  private subscribe(call: ApprovedCall, execution: Execution): Promise<RpcReply> {
    const { context } = execution;
    const uri = call.target.name;
    const refused = rpcError(
      rpcCodes.methodNotFound,
      `The server "${call.catalogue.label}" does not send updates for this resource.`,
    );
    return new Promise<RpcReply>((resolve, reject) => {
      const onNotification = (notification: RpcCall): Promise<void> | void => {
        if (notification.method === RESOURCE_UPDATED) return deliverUpdate(call, context, notification);
        if (notification.method !== 'notifications/subscriptions/acknowledged') return;
        const { resourceSubscriptions: granted } = objectOf(notification.params?.notifications);
        if (Array.isArray(granted) && granted.includes(uri)) return resolve({ result: {} });
        resolve(refused);
        context.abort(CANCELLED);
      };
      const listen = {
        method: 'subscriptions/listen',
        params: { notifications: { resourceSubscriptions: [uri] } },
      };
      this.send(call, listen, execution, {
        onNotification,
        onQuestion: answerUnattended,
      })
        .then((reply) => resolve(reply.error ? reply : refused), reject)
        .finally(() => context.abort(CANCELLED));
    });
  }

  private async send(
    call: Call,
    request: RpcCall,
    { credential, context, beforeSend, carry, signal = context.signal }: Execution,
    listener: Listener,
  ): Promise<RpcReply> {
    const { client, item, catalogue } = call;
    const owner = {
      readCredential: async () => credential,
      onNotification: () => undefined,
      onQuestion: answerUnattended,
    };
    const others = withoutTasks(client.capabilities);
    const enveloped = withEnvelope(
      request,
      hasExtension(client.capabilities, TASKS_EXTENSION) ? withExtension(others, TASKS_EXTENSION) : others,
      catalogue.has('logging') ? logThreshold(client) : undefined,
    );
    const headers =
      item && paramHeaders((item.shaping?.unshaped ?? item).mirroredParams, request.params?.arguments);
    const options = { credential, signal, listener, headers, beforeSend };
    const reply = await (carry?.(enveloped, options) ??
      this.connector.attach(owner, MODERN_REVISION).request(enveloped, options));

    // These are about what Toolgate sent. The client would take them for faults in its own request.
    const { code, message } = reply.error ?? {};
    if (code !== rpcCodes.headerMismatch && code !== rpcCodes.unsupportedVersion) return reply;
    throw new ToolgateError(
      'upstream_not_mcp',
      `It has changed since it was discovered${quote(message)}. Try again shortly.`,
    );
  }
}

/** The client's answers by key, or the first error. */
async function askAll(context: CallContext, requests: JsonObject): Promise<RpcReply> {
  const result: JsonObject = {};
  for (const [key, request] of Object.entries(requests)) {
    const { method, params } = objectOf(request);
    const answer = await context.onQuestion(
      { method: String(method), params: objectOf(params) },
      context.signal,
    );
    context.signal.throwIfAborted();
    if (answer.error)
      return rpcError(
        rpcCodes.internalError,
        `The server needs ${String(method)}, which failed: ${answer.error.message}`,
      );
    result[key] = answer.result;
  }
  return { result };
}
