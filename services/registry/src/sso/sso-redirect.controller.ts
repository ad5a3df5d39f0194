import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { INSTANCE_CHAIN } from '#contracts/audit';
import { errorStatus, ToolgateError } from '#contracts/errors';
import { AuditTrail } from '#infrastructure/audit/audit-trail';
import { oauthUrlOf, Settings } from '#infrastructure/settings';
import { Sealer } from '#infrastructure/vault/sealer';
import { forbidden } from '../access/actor.js';
import { FORWARDED, forwardedUrl, loopbackAlias } from '../http/loopback-alias.js';
import { PAGE_HEADERS } from '../http/page-layout.js';
import { consoleLink, signInErrorPage } from '../http/sign-in-error-page.js';
import { PageSessionService } from '../sessions/page-session.service.js';
import { cookieFor } from '../sessions/session-cookie.js';
import type { SsoEntity } from '../tables/sso.entity.js';
import type { UserEntity } from '../tables/user.entity.js';
import {
  type Checks,
  failAsProvider,
  IdentityProviderClient,
  type Profile,
} from './identity-provider-client.js';
import { IdentityService, type SignInTokens } from './identity.service.js';
import { firstSignInPage, testResultPage } from './pages.js';
import { signOnTokensOf } from './sign-on-tokens.js';
import { SsoTestService } from './sso-test.service.js';
import { SsoService } from './sso.service.js';
import { STEP_SECONDS, StepRepository } from './step.repository.js';

/** The place to return to cannot be another site, since it is appended to one of Toolgate's own URLs. */
const targetSchema = z.union([
  z.object({ interaction: z.string().regex(/^[\w-]{1,100}$/) }),
  z.object({ console: z.string().regex(/^\/[\x21-\x7e]{0,1000}$/) }),
]);

type Target = z.infer<typeof targetSchema>;

/** Kept in a sealed cookie, so that it is bound to the browser and any replica can finish it. */
interface PendingSignIn {
  checks: Checks;
  target: Target;
  /** Names the provider, so that one's code is never sent to another. */
  secretId: string;
  expiresAt: number;
}

/** A first sign-in that waits for the person to accept what it ends. */
interface Unconfirmed extends SignInTokens {
  profile: Profile;
  target: Target;
}

/** Each sign-in has a cookie of its own, so that two tabs do not undo each other. */
const cookieNameOf = (state: string): string => `toolgate_sso_${state.slice(0, 8)}`;
const queryOf = ({ url }: FastifyRequest): URLSearchParams => new URL(url, 'http://localhost').searchParams;
const stateOf = (request: FastifyRequest): string => queryOf(request).get('state') ?? '';
const expired = (): ToolgateError =>
  new ToolgateError('expired', 'This sign-in has expired, or was begun in another browser.');

/** The browser's way to the identity provider and back. */
@Injectable()
export class SsoRedirectController {
  constructor(
    private readonly settings: Settings,
    private readonly sealer: Sealer,
    private readonly sso: SsoService,
    private readonly provider: IdentityProviderClient,
    private readonly identities: IdentityService,
    private readonly tests: SsoTestService,
    private readonly steps: StepRepository,
    private readonly sessions: PageSessionService,
    private readonly audit: AuditTrail,
  ) {}

  register(pages: FastifyInstance): void {
    void pages.register(async (routes) => {
      routes.setErrorHandler((error, request, reply) => this.showError(error, request, reply));
      routes.get('/sso/start', (request, reply) => this.start(request, reply));
      routes.get('/sso/callback', (request, reply) =>
        this.finish(request, reply).catch((error: unknown) => {
          this.audit.count({ workspace: INSTANCE_CHAIN, code: 'sign_in_failed' });
          throw error;
        }),
      );
      routes.get('/sso/confirm', (request, reply) => this.confirm(request, reply));
      routes.post('/sso/confirm', (request, reply) => this.confirm(request, reply));
      routes.get('/sso/test', async (request) =>
        testResultPage(
          await this.tests.result(queryOf(request).get('id') ?? ''),
          consoleLink(this.settings.TOOLGATE_ADMIN_URL),
        ),
      );
    });
  }

  private async start(
    { query, headers, url: path }: FastifyRequest,
    reply: FastifyReply,
  ): Promise<FastifyReply> {
    const { data: target } = targetSchema.safeParse(query);
    if (!target) throw new ToolgateError('invalid_request', 'This link does not say where to return to.');
    const sso = await this.sso.require();
    const { redirectUri, base } = this.urlsOf(target);
    // The cookie must be set under the name to which the provider sends the browser back.
    if (loopbackAlias(headers.host, redirectUri) && !(FORWARDED in (query as object)))
      return reply.redirect(forwardedUrl(`${base}start`, path), 303);
    const { url, checks } = await this.provider.begin(sso, redirectUri).catch(failAsProvider);
    const expiresAt = Date.now() + STEP_SECONDS * 1000;
    const pending: PendingSignIn = { checks, target, secretId: sso.secretId, expiresAt };
    const name = cookieNameOf(checks.expectedState);
    return reply
      .setCookie(name, this.sealer.seal(name, pending), { ...cookieFor(base), maxAge: STEP_SECONDS })
      .redirect(url.href, 303);
  }

  private async finish(request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    const query = queryOf(request);
    const resultId = await this.tests.finish(query);
    if (resultId) return reply.redirect(`test?id=${resultId}`, 303);

    const { sso, checks, target } = await this.requirePending(request);
    const callback = new URL(`${this.urlsOf(target).redirectUri}?${query}`);
    const tokens = await this.provider.finish(sso, callback, checks).catch(failAsProvider);
    const profile = await this.provider.profileOf(sso, tokens).catch(failAsProvider);
    const kept = { refreshToken: tokens.refresh_token, signOn: signOnTokensOf(tokens) };
    // That it replaces a password is said on the sign-in form, so that alone needs no page.
    if (!(await this.identities.firstSignIn(sso, profile))?.losses.length)
      return this.openSession(reply, await this.identities.signIn(sso, profile, kept), target);
    const state = checks.expectedState;
    await this.steps.save(`first ${state}`, { profile, target, ...kept } satisfies Unconfirmed);
    return reply.redirect(`confirm?state=${state}`, 303);
  }

  /** A GET shows what a first sign-in ends, and a POST goes on with it. */
  private async confirm(request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    const unconfirmed = await this.steps.find<Unconfirmed>(`first ${stateOf(request)}`);
    if (!unconfirmed) throw expired();
    const { profile, target, ...kept } = unconfirmed;
    const { base, returnTo } = this.urlsOf(target);
    // After a first click the browser has a session in place of the sign-in's cookie.
    if (!this.pendingOf(request) && (await this.sessions.find(request))) return reply.redirect(returnTo, 303);
    const { sso } = await this.requirePending(request);
    if (request.method !== 'POST') {
      const first = await this.identities.firstSignIn(sso, profile);
      return first ? reply.send(firstSignInPage(first, returnTo)) : reply.redirect(returnTo, 303);
    }
    // SameSite does not tell ports or sibling hosts apart.
    const { origin } = request.headers;
    if (origin !== undefined && origin !== new URL(base).origin)
      throw forbidden('This request comes from another site.');
    return this.openSession(reply, await this.identities.confirmFirstSignIn(sso, profile, kept), target);
  }

  private async openSession(reply: FastifyReply, user: UserEntity, target: Target): Promise<FastifyReply> {
    const { base, returnTo } = this.urlsOf(target);
    await this.sessions.open(
      reply,
      user,
      'sso',
      'console' in target ? this.settings.TOOLGATE_ADMIN_URL : undefined,
    );
    return reply.clearCookie(cookieNameOf(stateOf(reply.request)), cookieFor(base)).redirect(returnTo, 303);
  }

  /** Without a target it is left to the general error page. */
  private showError(error: unknown, request: FastifyRequest, reply: FastifyReply): FastifyReply {
    const target = this.pendingOf(request)?.target ?? targetSchema.safeParse(request.query).data;
    if (!target || !(error instanceof ToolgateError)) throw error;
    const { base, returnTo } = this.urlsOf(target);
    return reply
      .status(errorStatus[error.code])
      .headers(PAGE_HEADERS)
      .send(
        signInErrorPage(
          error.message,
          'If this happens again, tell an admin of your workspace what it says.',
          { label: 'Try again', href: `${base}start?${new URLSearchParams(target)}` },
          { label: 'Back to signing in', href: returnTo },
        ),
      );
  }

  private pendingOf(request: FastifyRequest): PendingSignIn | undefined {
    const state = stateOf(request);
    const name = cookieNameOf(state);
    const pending = this.sealer.open<PendingSignIn>(name, request.cookies[name] ?? '');
    return pending?.target && pending.checks.expectedState === state ? pending : undefined;
  }

  private async requirePending(request: FastifyRequest): Promise<PendingSignIn & { sso: SsoEntity }> {
    const pending = this.pendingOf(request);
    if (!pending || pending.expiresAt < Date.now()) throw expired();
    const sso = await this.sso.require();
    if (pending.secretId !== sso.secretId) throw expired();
    return { ...pending, sso };
  }

  /** `base` is where these pages lie, on the site that the person came from. */
  private urlsOf(target: Target): { redirectUri: string; base: string; returnTo: string } {
    const [redirectUri, returnTo] =
      'console' in target
        ? [this.sso.redirectUris.console, this.settings.TOOLGATE_ADMIN_URL + target.console]
        : [this.sso.redirectUris.client, `${oauthUrlOf(this.settings)}/interaction/${target.interaction}`];
    return { redirectUri, base: new URL('.', redirectUri).href, returnTo };
  }
}
