import { Injectable } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { isAccessToken } from '#contracts/access-tokens';
import { ToolgateError } from '#contracts/errors';
import { bearerOf, hashKey } from '#contracts/keys';
import { SMALL_JSON_BYTES } from '#contracts/large-json/outline';
import { callerHeaders } from '#contracts/platform-api';
import type { KeyFacts } from '#contracts/rpc/call-messages';
import { foreignClaimsOf, WORKSPACE_HEADER } from '#contracts/workload-tokens';
import { vouchFor } from '#infrastructure/http/connection-guard';
import { asToolgateError } from '#infrastructure/log';
import type { Tenant } from '#infrastructure/memory-budget';
import { Settings } from '#infrastructure/settings';
import { challengeFor, resourceOf } from '../oauth/protected-resource.js';
import { TokenVerifier } from '../oauth/token-verifier.js';
import { KnownKeys } from './known-keys.js';
import { KnownTokens, type VerifiedToken } from './known-tokens.js';
import { keyOfSdk } from './proxy-key.js';
import { RefusalCounter } from './refusal-counter.js';
import { sendRejection } from './rejection-filter.js';

declare module 'fastify' {
  interface FastifyRequest {
    /** Of the key that was sent, or that the access token stands for. */
    keyHash: string | undefined;
    /** When the workload's token that was sent expires. */
    validUntil: number | undefined;
    /** Whose share of the memory budget it uses. */
    tenant: Tenant;
    /** On /proxy, the header in which the key came. */
    keyHeader: string | undefined;
    /** The WWW-Authenticate header for a 401. */
    challenge(): string;
  }
}

/** The type that Fastify is shown for a proxied body, whose own type it might refuse. */
const UNREAD = 'application/x-toolgate-unread';
const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];

/** The checks that come before a body is read: Host and Origin against DNS rebinding, CORS, and a valid key or token. */
@Injectable()
export class IngressGate {
  private readonly hostnames: Set<string>;
  private readonly origins: Set<string>;
  private readonly isLocal: boolean;
  /** That was admitted. Nearly every request names the same, and need not have it parsed. */
  private lastHost?: string;

  constructor(
    private readonly settings: Settings,
    private readonly tokens: TokenVerifier,
    private readonly keys: KnownKeys,
    private readonly workloads: KnownTokens,
    private readonly refusals: RefusalCounter,
    adapterHost: HttpAdapterHost,
  ) {
    const { hostname } = new URL(settings.TOOLGATE_EDGE_URL);
    const more = settings.TOOLGATE_ALLOWED_HOSTS.map(hostnameOf);
    this.hostnames = new Set([...LOOPBACK_NAMES, hostname, ...more.filter(Boolean)]);
    const urls = [
      settings.TOOLGATE_EDGE_URL,
      settings.TOOLGATE_ADMIN_URL,
      ...settings.TOOLGATE_ALLOWED_ORIGINS,
    ];
    this.origins = new Set(urls.map((url) => new URL(url).origin));
    this.isLocal = LOOPBACK_NAMES.includes(hostname);

    const server = adapterHost.httpAdapter.getInstance<FastifyInstance>();
    server.removeAllContentTypeParsers();
    // A route that wants its body reads it itself, so none is read for a route that is not guarded or does not exist.
    server.addContentTypeParser(['application/json', UNREAD], (_request, _body, done) => done(null));
    server.decorateRequest('keyHash');
    server.decorateRequest('keyHeader');
    server.decorateRequest('validUntil');
    server.decorateRequest('tenant');
    server.decorateRequest('challenge', function (this: FastifyRequest) {
      return challengeFor(settings, this);
    });
    server.addHook('onRequest', (request, reply, next) => {
      const { url: route = '' } = request.routeOptions;
      if (!/^\/(mcp|v1|proxy)/.test(route) && request.method !== 'OPTIONS') next();
      else if (this.admit(request, reply)) this.identify(route, reply, next);
    });
    server.addHook('onResponse', ({ keyHash }, { raw }, next) => {
      if (keyHash) keys.note(keyHash, raw.statusCode);
      next();
    });
  }

  /** Answers the request itself unless it may pass. */
  private admit({ headers, method, url }: FastifyRequest, reply: FastifyReply): boolean {
    const { host = '', origin } = headers;
    if (host !== this.lastHost && !this.hostnames.has(hostnameOf(host))) {
      return this.refuse(
        reply,
        new ToolgateError(
          'forbidden',
          'This Host is not served here (TOOLGATE_EDGE_URL, TOOLGATE_ALLOWED_HOSTS).',
        ),
      );
    }
    this.lastHost = host;
    if (origin !== undefined) {
      if (
        !this.origins.has(origin) &&
        !(this.isLocal && LOOPBACK_NAMES.includes(URL.parse(origin)?.hostname ?? ''))
      ) {
        return this.refuse(
          reply,
          new ToolgateError('forbidden', 'This Origin is not allowed (TOOLGATE_ALLOWED_ORIGINS).'),
        );
      }
      reply.raw.setHeader('access-control-allow-origin', origin).setHeader('vary', 'origin');
      reply.raw.setHeader(
        'access-control-expose-headers',
        'mcp-session-id, www-authenticate, retry-after, link, toolgate-error',
      );
    }
    if (method === 'OPTIONS' && (!url.startsWith('/proxy/') || 'access-control-request-method' in headers)) {
      reply.header('access-control-allow-methods', 'GET, POST, PUT, PATCH, DELETE');
      reply
        .header('access-control-allow-headers', headers['access-control-request-headers'] ?? '')
        .status(204)
        .send();
      return false;
    }
    return true;
  }

  /** Not async, so that a known key waits for nothing. */
  private identify(route: string, reply: FastifyReply, next: () => void): void {
    const { request } = reply;
    let bearer = bearerOf(request.headers.authorization);
    if (route.startsWith('/proxy')) {
      const found = bearer ? undefined : keyOfSdk(request.headers);
      [bearer, request.keyHeader] = [bearer ?? found?.key, found?.header];
      request.headers = { 'content-type': UNREAD };
    }
    const pass = (keyHash: string): void => this.checkKey(keyHash, reply, next);
    const userToken = request.headers[callerHeaders.userToken] as string | undefined;
    if (!bearer) {
      const advice = 'Sign in, or send a Toolgate key as "Authorization: Bearer KEY".';
      this.refuse(reply, new ToolgateError('unauthenticated', advice));
    } else if (userToken && isAccessToken(userToken)) {
      // An executor would refuse it too, but this way it does not even cross NATS.
      this.refuse(
        reply,
        new ToolgateError('not_bound', "The person's token must not be one of Toolgate's own."),
      );
    } else if (!bearer.includes('.')) {
      // A JWT has dots, and a key has none.
      pass(hashKey(bearer));
    } else if (foreignClaimsOf(bearer)) {
      this.checkWorkload(bearer, reply, pass);
    } else {
      this.tokens
        .keyHashOf(bearer, resourceOf(this.settings, request))
        .then(pass, (error: unknown) => this.refuse(reply, asToolgateError(error)));
    }
  }

  private checkWorkload(token: string, reply: FastifyReply, pass: (keyHash: string) => void): void {
    const { request, raw } = reply;
    const workspace = (request.raw.headers[WORKSPACE_HEADER] as string | undefined) || undefined;
    const accept = ({ keyHash, expiresAt }: VerifiedToken): void => {
      request.validUntil = expiresAt;
      raw.once('close', () => raw.statusCode === 401 && this.workloads.forget(token, workspace));
      pass(keyHash);
    };
    const known = this.workloads.recall(token, workspace);
    if (known) accept(known);
    else
      this.workloads
        .verify(token, workspace)
        .then(accept, (error: unknown) => sendRejection(reply, asToolgateError(error)));
  }

  /** Beside a large body one more message is cheap, and a key that has just been revoked should not get it read. */
  private checkKey(keyHash: string, reply: FastifyReply, next: () => void): void {
    const { request } = reply;
    const { headers } = request.raw;
    const pass = ({ workspace, isPlatform }: KeyFacts): void => {
      request.keyHash = keyHash;
      request.tenant = [
        workspace,
        isPlatform ? `${keyHash} ${String(headers[callerHeaders.agent])}` : keyHash,
      ];
      vouchFor(request.raw);
      next();
    };
    const known =
      Number(headers['content-length']) > SMALL_JSON_BYTES ? undefined : this.keys.recall(keyHash);
    if (known) pass(known);
    else
      this.keys.check(keyHash).then(pass, (error: unknown) => sendRejection(reply, asToolgateError(error)));
  }

  private refuse(reply: FastifyReply, error: ToolgateError): false {
    this.refusals.count(error.code);
    sendRejection(reply, error);
    return false;
  }
}

function hostnameOf(host: string): string {
  return URL.parse(`http://${host}`)?.hostname ?? '';
}
