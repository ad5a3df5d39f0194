import type { Msg } from '@nats-io/transport-node';
import { Controller, type OnApplicationBootstrap, type OnModuleInit } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { sizeOf, writeJson } from '#contracts/json-text';
import { bearerOf, hashKey } from '#contracts/keys';
import { SMALL_JSON_BYTES } from '#contracts/large-json/outline';
import {
  callerHeaders,
  type CallView,
  isInboxOf,
  type PlatformOperation,
  platformOperationNames,
  platformSubject,
} from '#contracts/platform-api';
import type { ExecutorStream } from '#contracts/rpc/call-messages';
import type { Input } from '#contracts/rpc/operations';
import { foreignClaimsOf } from '#contracts/workload-tokens';
import { Drain } from '#infrastructure/drain';
import { asToolgateError, log } from '#infrastructure/log';
import { type Shares, withShares } from '#infrastructure/memory-budget';
import { Bus } from '#infrastructure/nats/bus';
import { type IncomingBody, wholeBody } from '#infrastructure/rpc/envelope';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { endWith } from '../calls/replies.js';
import { PlatformService } from '../platform/platform.service.js';
import { WorkloadVerifier } from '../workloads/workload-verifier.js';
import { inSpan } from './request-span.js';

/** The platform API: on the public NATS subjects, where the key is in an Authorization header, and from the edge's /v1. */
@Controller()
export class PlatformController implements OnModuleInit, OnApplicationBootstrap {
  constructor(
    private readonly bus: Bus,
    private readonly rpc: RpcServer,
    private readonly drain: Drain,
    private readonly api: PlatformService,
    private readonly workloads: WorkloadVerifier,
  ) {}

  onModuleInit(): void {
    this.rpc.handleStream('executor.platform', (input, stream, body) =>
      inSpan(input, () => withShares((shares) => this.answerEdge(input, stream, body, shares))),
    );
  }

  onApplicationBootstrap(): void {
    for (const operation of platformOperationNames) {
      const subscription = this.bus.nats.subscribe(platformSubject('*', operation), {
        queue: 'toolgate',
        callback: (error, message) => {
          if (error) return;
          const answering = withShares((shares) => this.answer(operation, message, shares));
          this.drain.waitFor(
            answering.catch((err: unknown) => log.warn({ err }, 'Could not answer a platform')),
          );
        },
      });
      this.drain.closeFirst(subscription);
    }
  }

  private async answerEdge(
    { operation, ...auth }: Input<'executor.platform'>,
    stream: ExecutorStream,
    body: IncomingBody,
    shares: Shares,
  ): Promise<void> {
    const read = async (): Promise<Buffer> => {
      const bytes = await body.read();
      if (body.size > SMALL_JSON_BYTES) void stream.send({ type: 'taken' });
      return bytes;
    };
    // All that an edge says after the request is that its client has gone.
    const reply = await this.api.handle(
      operation,
      auth,
      { ...body, read },
      { whenGone: () => stream.receive(), shares },
    );
    const { status, error } = reply as Partial<CallView>;
    const summary = { status, code: error?.code, retryAfterMs: error?.retryAfterMs };
    shares.giveWayBy(() => stream.abandon());
    await endWith(stream, { type: 'result', summary }, writeJson(reply));
  }

  private async answer(operation: PlatformOperation, message: Msg, shares: Shares): Promise<void> {
    const workspace = message.subject.split('.')[2]!;
    // NATS does not check a reply subject against the sender's rights, so this could be aimed anywhere.
    if (!isInboxOf(workspace, message.reply ?? '')) return;

    const headers = new Map(
      [...(message.headers ?? [])].map(([name, values]) => [name.toLowerCase(), values[0]]),
    );
    const bearer = bearerOf(headers.get('authorization')) ?? '';
    const auth = {
      keyHash: hashKey(bearer),
      agent: headers.get(callerHeaders.agent),
      person: headers.get(callerHeaders.person),
      userToken: headers.get(callerHeaders.userToken),
      traceparent: headers.get('traceparent'),
    };
    const reply = await inSpan(
      auth,
      async () => {
        const { keyHash } = foreignClaimsOf(bearer) ? await this.workloads.verify(bearer, workspace) : auth;
        const body = wholeBody(Buffer.from(message.data));
        return this.api.handle(operation, { ...auth, keyHash }, body, { shares }, workspace);
      },
      operation,
    ).catch((error: unknown) => ({ error: asToolgateError(error) }));
    const json = writeJson(reply);
    const limit = this.bus.nats.info?.max_payload ?? 0;
    if (sizeOf(json) <= limit) return void message.respond(Buffer.concat(json));

    const advice = `The answer is larger than this NATS server's max_payload of ${limit} bytes. Use /v1 on the edge for it.`;
    const error = new ToolgateError('upstream_too_large', advice, {
      ran: operation === 'tools.list' ? 'no' : 'yes',
    });
    message.respond(JSON.stringify({ id: 'id' in reply ? reply.id : undefined, status: 'failed', error }));
  }
}
