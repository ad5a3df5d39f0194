import { All, Controller, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { ToolgateError } from '#contracts/errors';
import type { Input } from '#contracts/rpc/operations';
import { CHUNK_BYTES } from '#contracts/rpc/frame';
import { WINDOW_BYTES } from '#contracts/rpc/stream';
import { WaitingRoom } from '#infrastructure/http/waiting-room';
import { asToolgateError } from '#infrastructure/log';
import { MemoryBudget } from '#infrastructure/memory-budget';
import { ExecutorClient } from '#infrastructure/rpc/executor-client';
import { traced } from '#infrastructure/telemetry/tracing';
import { authOf } from '../http/caller-auth.js';
import { whenDisconnected } from '../http/disconnect.js';
import { httpSpan } from '../http/http-span.js';
import { drained, ProxiedBody, writeHead } from './proxy-streams.js';

/** The URL as it came: the router's own reading of it is decoded. */
const PROXY_URL = /^\/proxy\/(?<account>[\w-]{1,63})\/(?<host>[^/?]+)(?<target>.*)$/s;

/** What gathers here if the client stops reading. It is set aside first, since afterwards the request will have run. */
const STREAM_BYTES = WINDOW_BYTES + CHUNK_BYTES;

/** Carries a request to an executor and its answer back, each as fast as the other side takes it. */
@Controller('proxy')
export class ProxyController {
  private readonly room: WaitingRoom;

  constructor(
    private readonly executor: ExecutorClient,
    budget: MemoryBudget,
  ) {
    this.room = new WaitingRoom(budget.parts.streams, 'proxied requests and streams');
  }

  @All('*')
  proxy(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    return traced(
      () => httpSpan(request),
      () => this.carry(request, reply),
    );
  }

  private async carry(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const { raw } = request;
    const parts = PROXY_URL.exec(raw.url!)?.groups as
      Pick<Input<'executor.proxy'>, 'account' | 'host' | 'target'> | undefined;
    if (!parts) throw new ToolgateError('not_found', 'The URL must be /proxy/{account}/{host}/{path}.');
    const gone = new AbortController();
    whenDisconnected(reply.raw, () => gone.abort());
    const body = new ProxiedBody(raw);
    const share = await this.room.enter(request.tenant, STREAM_BYTES, reply.raw);
    try {
      const start = await body.start();
      const input = {
        ...authOf(request),
        ...parts,
        method: request.method,
        headers: headersOf(request),
        hasMore: body.hasMore,
        body: start,
      };
      const last = await this.executor.stream('executor.proxy', input, {
        signal: gone.signal,
        onContinue: (stream) => void body.pump(stream),
        onResponse: (head) => writeHead(reply.hijack().raw, head),
        onMessage: (chunk) => (reply.raw.write(chunk) ? undefined : drained(reply.raw, gone.signal)),
      });
      reply.raw.end(last!.json);
    } catch (error) {
      if (!reply.sent && !gone.signal.aborted) throw asToolgateError(error);
      // The client must not take what it has got for the whole answer.
      reply.hijack().raw.destroy();
    } finally {
      share.release();
    }
  }
}

/** The key goes no further than the edge, in whichever header it came. */
function headersOf({ raw, keyHeader }: FastifyRequest): Record<string, string> {
  const kept = Object.entries(raw.headers).filter(
    ([name]) => ![keyHeader, 'authorization', 'cookie'].includes(name),
  );
  return Object.fromEntries(kept.map(([name, value]) => [name, String(value)]));
}
