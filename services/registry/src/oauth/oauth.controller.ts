import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { errorStatus } from '#contracts/errors';
import { fromHttpError } from '#infrastructure/http/http-error';
import { oauthUrlOf, Settings } from '#infrastructure/settings';
import { PAGE_HEADERS } from '../http/page-layout.js';
import { SsoRedirectController } from '../sso/sso-redirect.controller.js';
import { AuthorizationServer } from './authorization-server.js';
import { ConsentController } from './consent.controller.js';
import { errorPage } from './pages.js';
import { RegistrationLimiter } from './registration-limiter.js';

const PREFIX = '/oauth';
const METADATA = ['/.well-known/oauth-authorization-server', '/.well-known/openid-configuration'];
const ENDPOINTS = ['/authorize', '/authorize/:uid', '/token', '/revoke', '/jwks', ...METADATA];
const MAX_FORM_BYTES = 16 * 1024;

/** Everything that a client and its person need. A proxy can expose these paths without the admin API. */
@Injectable()
export class OAuthController {
  constructor(
    private readonly settings: Settings,
    private readonly server: AuthorizationServer,
    private readonly limiter: RegistrationLimiter,
    private readonly consent: ConsentController,
    private readonly sso: SsoRedirectController,
  ) {}

  async register(fastify: FastifyInstance): Promise<void> {
    await fastify.register(async (routes) => this.serveProtocol(routes));
    await fastify.register(async (routes) => this.servePages(routes), { prefix: PREFIX });
  }

  private serveProtocol(routes: FastifyInstance): void {
    // The provider reads bodies itself.
    routes.removeAllContentTypeParsers();
    routes.addContentTypeParser('*', (_request, _body, done) => done(null));
    const pass = (
      request: FastifyRequest,
      reply: FastifyReply,
      url = request.url.slice(PREFIX.length),
    ): Promise<void> => this.server.handle(request.raw, reply.hijack().raw, url);

    for (const path of ENDPOINTS) routes.all(PREFIX + path, (request, reply) => pass(request, reply));
    // RFC 8414 puts the issuer's path after the well-known one.
    const issuerPath = new URL(oauthUrlOf(this.settings)).pathname.replace(/\/$/, '');
    for (const path of METADATA)
      routes.all(path + issuerPath, (request, reply) => pass(request, reply, path));
    routes.all(`${PREFIX}/register`, async (request, reply) => {
      if (request.method !== 'POST' || (await this.limiter.admits(request.raw))) return pass(request, reply);
      return reply.status(429).headers({ 'retry-after': 60, 'access-control-allow-origin': '*' }).send({
        error: 'too_many_requests',
        error_description: 'Too many registrations from this address (TOOLGATE_REGISTRATIONS_PER_MINUTE).',
      });
    });
  }

  private servePages(routes: FastifyInstance): void {
    routes.removeAllContentTypeParsers();
    routes.addContentTypeParser(
      'application/x-www-form-urlencoded',
      { parseAs: 'string', bodyLimit: MAX_FORM_BYTES },
      (_request, body, done) => done(null, Object.fromEntries(new URLSearchParams(body as string))),
    );
    routes.addHook('onRequest', async (_request, reply) => void reply.headers(PAGE_HEADERS));
    routes.setErrorHandler((cause, _request, reply) => {
      const { code, message } = fromHttpError(cause, `${MAX_FORM_BYTES} bytes`);
      return reply
        .status(errorStatus[code])
        .headers(PAGE_HEADERS)
        .send(errorPage(message, this.settings.TOOLGATE_ADMIN_URL));
    });
    this.consent.register(routes);
    this.sso.register(routes);
  }
}
