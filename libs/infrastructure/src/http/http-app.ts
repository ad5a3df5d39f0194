import type { IncomingMessage } from 'node:http';
import { type IEntryNestModule, NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { ToolgateError } from '#contracts/errors';
import { nestLogger } from '../log.js';
import type { Settings } from '../settings.js';
import { ConnectionGuard } from './connection-guard.js';
import { sendProblem } from './problem.js';

export interface Routing {
  rewriteUrl?: (url: string) => string;
  maxParamLength?: number;
}

/** A Nest app on Fastify that parses no body by itself. However steadily a request comes, it must arrive in `arrivalSeconds`; its answer can take longer. */
export function createHttpApp(
  module: IEntryNestModule,
  settings: Settings,
  bodyLimit: number,
  arrivalSeconds: number,
  { rewriteUrl, maxParamLength = 100 }: Routing = {},
): Promise<NestFastifyApplication> {
  const adapter = new FastifyAdapter({
    bodyLimit,
    skipMiddie: true,
    requestTimeout: arrivalSeconds * 1000,
    http: { connectionsCheckingInterval: 1000 },
    frameworkErrors: (_error: Error, _request: unknown, reply: FastifyReply) =>
      sendProblem(
        reply,
        new ToolgateError('invalid_request', 'The URL has a broken escape, or an overlong part.'),
      ),
    routerOptions: { ignoreTrailingSlash: true, maxParamLength },
    ...(rewriteUrl && { rewriteUrl: ({ url }: IncomingMessage) => rewriteUrl(url!) }),
  });
  const fastify = adapter.getInstance<FastifyInstance>();
  closeUnusedConnectionsAtShutdown(fastify, new ConnectionGuard(fastify.server, settings));
  return NestFactory.create(module, adapter, { logger: nestLogger, abortOnError: false, bodyParser: false });
}

/** Node would wait for a connection that has never sent a byte, for a refused body, and for one whose last call ends later. */
function closeUnusedConnectionsAtShutdown(fastify: FastifyInstance, { open }: ConnectionGuard): void {
  fastify.addHook('preClose', async () => {
    setInterval(() => {
      for (const { socket, isLingering } of open) if (socket.bytesRead === 0 || isLingering) socket.destroy();
      fastify.server.closeIdleConnections();
    }, 100).unref();
  });
}
