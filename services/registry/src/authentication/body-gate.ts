import type { IncomingMessage } from 'node:http';
import { Socket } from 'node:net';
import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { NO_SHARE, type Share } from '#infrastructure/fair-limiter';
import { type BodyLimit, readBody, type RequestBody } from '#infrastructure/http/request-body';
import { WaitingRoom } from '#infrastructure/http/waiting-room';
import { MemoryBudget } from '#infrastructure/memory-budget';
import type { Actor } from '../access/actor.js';
import type { AdminRequest } from '../http/admin-request.js';
import { parseBody } from '../http/json-body.js';
import { AccessGuard } from './access-guard.js';

export const ANONYMOUS_BODY_BYTES = 16 * 1024;
const ANONYMOUS_BODY: BodyLimit = {
  bytes: ANONYMOUS_BODY_BYTES,
  note: ', the limit without a sign-in or key',
};
const BODY: BodyLimit = { bytes: 1024 * 1024, note: '' };
/** With room for the escapes of a document that comes as a string. */
const DOCUMENT: BodyLimit = { bytes: 64 * BODY.bytes, note: '' };
/** The routes that take a whole API description. They get its bytes, and have it parsed on another thread. */
const DOCUMENT_ROUTE = /^(POST|PUT) \/api\/v1\/workspaces\/:workspace\/providers(\/import|\/:id)?$/;
/** Beside the bytes there are their text, the parsed value and the validated one. */
const MEMORY_PER_BYTE = 8;

interface Intake {
  reply: FastifyReply;
  actor?: Actor;
  body?: RequestBody;
}

/** Finds out who sends a body before it is read, and reads it within what that sender may send and hold. */
@Injectable()
export class BodyGate {
  private readonly intakes = new WeakMap<FastifyRequest, Intake>();
  private readonly room: WaitingRoom;

  constructor(
    private readonly guard: AccessGuard,
    budget: MemoryBudget,
  ) {
    this.room = new WaitingRoom(budget.parts.requests, 'large requests');
  }

  /** Every body is taken for JSON, whatever its content type says: `curl -d` labels it a form. */
  register(server: FastifyInstance): void {
    server.addHook('preParsing', async (request, reply) => {
      if (request.method === 'GET' || request.method === 'HEAD') return;
      this.intakes.set(request, { reply, actor: await this.actorOf(request as AdminRequest) });
    });
    server.removeAllContentTypeParsers();
    server.addContentTypeParser('*', async (request: FastifyRequest) =>
      request.is404 ? undefined : this.read(request),
    );
    server.addHook('preValidation', async (request) => {
      request.body ??= {};
    });
    // Not when the connection closes, since the handler goes on after that.
    server.addHook('onSend', async (request) => this.intakes.get(request)?.body?.release());
  }

  private async actorOf(request: AdminRequest): Promise<Actor | undefined> {
    const { access } = request.routeOptions.config;
    if (access) return this.guard.admit(request, access);
    // GraphQL also has fields that need no sign-in, so a small request is left to the guard of each field.
    const { 'content-length': length, authorization, cookie } = request.headers;
    if (request.routeOptions.url !== '/graphql' || Number(length) <= ANONYMOUS_BODY_BYTES) return undefined;
    if (length) return this.guard.authenticate(request);
    return authorization || cookie ? this.guard.authenticate(request).catch(() => undefined) : undefined;
  }

  private async read(request: FastifyRequest): Promise<unknown> {
    const intake = this.intakes.get(request)!;
    const isDocument = DOCUMENT_ROUTE.test(`${request.method} ${request.routeOptions.url}`);
    const limit = !intake.actor ? ANONYMOUS_BODY : isDocument ? DOCUMENT : BODY;
    intake.body = await readBody(request.raw, limit, (bytes) => this.findRoom(request.raw, intake, bytes));
    return isDocument ? intake.body.bytes : parseBody(intake.body.bytes, request);
  }

  private async findRoom(
    { socket }: IncomingMessage,
    { actor, reply }: Intake,
    bytes: number,
  ): Promise<Share> {
    // A field of a GraphQL request would wait for the room that the request itself holds.
    if (!(socket instanceof Socket)) return NO_SHARE;
    const share = await this.room.enter([actor!.workspace, actor!.name], bytes * MEMORY_PER_BYTE, reply.raw);
    return { ...share, shrinkTo: (size) => share.shrinkTo(size * MEMORY_PER_BYTE) };
  }
}
