import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { errors, type Interaction, type InteractionResults } from 'oidc-provider';
import { z } from 'zod';
import { type SignIn, signInSchema } from '#admin/sign-in.schema';
import { MCP_SCOPE, mcpResourceNamed } from '#contracts/access-tokens';
import { errorStatus, ToolgateError } from '#contracts/errors';
import { hashKey } from '#contracts/keys';
import { slugSchema } from '#contracts/names';
import { oauthUrlOf, Settings } from '#infrastructure/settings';
import { forbidden } from '../access/actor.js';
import { CodeService } from '../sessions/code.service.js';
import { type PageSession, PageSessionService } from '../sessions/page-session.service.js';
import { PasswordService } from '../sessions/password.service.js';
import { SessionService } from '../sessions/session.service.js';
import { TicketService } from '../sessions/ticket.service.js';
import { SsoService } from '../sso/sso.service.js';
import { AuthorizationServer, GRANTED_SCOPES } from './authorization-server.js';
import { displayName, isDocumentUrl } from './client-metadata.js';
import { alreadyAnswered, consentIdOf, ConsentService } from './consent.service.js';
import { type Asker, codePage, connectedPage, consentPage, signInPage } from './pages.js';
import { isUnread } from './unread-documents.js';

const formSchema = z.discriminatedUnion('action', [
  signInSchema.extend({ action: z.literal('sign-in') }),
  z.object({ action: z.literal('code'), ticket: z.string(), code: signInSchema.shape.code }),
  z.object({ action: z.literal('allow'), workspace: slugSchema, shown: z.string().optional() }),
  z.object({ action: z.enum(['deny', 'sign-out']) }),
]);

type PageRequest = FastifyRequest<{ Params: { uid: string } }>;

/** An authorization request that waits for its person. */
interface Pending {
  uid: string;
  url: string;
  clientId: string;
  resource: string;
  asker: Asker;
  /** What the person has answered. */
  result?: InteractionResults;
}

/** The page of an authorization request: first sign-in, if need be, and then always consent. */
@Injectable()
export class ConsentController {
  private readonly issuer: string;

  constructor(
    private readonly settings: Settings,
    private readonly server: AuthorizationServer,
    private readonly consents: ConsentService,
    private readonly pageSessions: PageSessionService,
    private readonly sessions: SessionService,
    private readonly passwords: PasswordService,
    private readonly codes: CodeService,
    private readonly tickets: TicketService,
    private readonly sso: SsoService,
  ) {
    this.issuer = oauthUrlOf(settings);
  }

  register(pages: FastifyInstance): void {
    pages.get('/interaction/:uid', (request: PageRequest, reply) => this.show(request, reply));
    pages.post('/interaction/:uid', (request: PageRequest, reply) => this.submit(request, reply));
  }

  private async show(request: PageRequest, reply: FastifyReply): Promise<string> {
    const pending = await this.pendingOf(request, reply);
    if (await this.consents.isInUse(consentIdOf(pending.uid))) return connectedPage(pending.asker);
    if (pending.result?.error) throw alreadyAnswered();
    const session = await this.pageSessions.find(request);
    return session ? this.consentPage(pending, session) : this.signInPage(pending);
  }

  private async submit(request: PageRequest, reply: FastifyReply): Promise<FastifyReply> {
    // SameSite does not tell ports or sibling hosts apart.
    const { origin } = request.headers;
    if (origin !== undefined && origin !== new URL(this.issuer).origin)
      throw forbidden('This request comes from another site.');
    const pending = await this.pendingOf(request, reply);
    const { data: form } = formSchema.safeParse(request.body);
    if (!form) throw new ToolgateError('invalid_request', 'The form was not filled in correctly.');

    switch (form.action) {
      case 'sign-in':
      case 'code':
        return this.signIn(pending, form, reply);
      case 'sign-out':
        await this.pageSessions.close(reply);
        return reply.redirect(pending.url, 303);
      case 'deny':
        // It may follow a click on Allow, and is then the person's last word.
        await this.consents.revoke(consentIdOf(pending.uid), 'its person denied the request after all');
        return this.finish(reply, {
          error: 'access_denied',
          error_description: 'The person did not allow it.',
        });
      case 'allow':
        return this.allow(pending, form, reply);
    }
  }

  private async signIn(
    pending: Pending,
    form: SignIn | { ticket: string; code?: string },
    reply: FastifyReply,
  ): Promise<FastifyReply> {
    /** Set while only the code is missing. */
    let ticket: string | undefined;
    try {
      const user =
        'ticket' in form
          ? await this.tickets.userOf(pending.uid, form.ticket)
          : await this.passwords.check(form.email, form.password);
      ticket = 'ticket' in form ? form.ticket : this.tickets.issue(pending.uid, user);
      await this.codes.check(user, form.code);
      ticket = undefined;
      await this.pageSessions.open(reply, user, 'password');
    } catch (error) {
      if (!(error instanceof ToolgateError)) throw error;
      const { code, message } = error;
      if (code === 'second_factor_required') return reply.send(codePage(ticket!));
      const email = 'email' in form ? form.email : '';
      return reply
        .status(errorStatus[code])
        .send(ticket ? codePage(ticket, message) : await this.signInPage(pending, { email, message }));
    }
    return reply.redirect(pending.url, 303);
  }

  /** A repeat finds the consent that the first click gave, and leads to another code for it. */
  private async allow(
    pending: Pending,
    { workspace, shown }: { workspace: string; shown?: string },
    reply: FastifyReply,
  ): Promise<FastifyReply> {
    const { uid, clientId, resource, asker, result } = pending;
    const session = await this.pageSessions.find(reply.request);
    if (!session) return reply.redirect(pending.url, 303);
    if (shown !== markOf(pending, session)) {
      const alert = `The sign-in has changed since that page was shown, so nothing was allowed. You are now ${session.user.email}.`;
      return reply.status(409).send(await this.consentPage(pending, session, alert));
    }

    const id = consentIdOf(uid);
    if (result && (result.error || !(await this.consents.find(id)))) throw alreadyAnswered();
    const { name, publisher, redirectUri } = asker;
    const address = `${redirectUri.protocol}//${redirectUri.host}`;
    const details = { clientId, resource, redirectsTo: address };
    const key = await this.consents.give(session, { id, workspace, name, address, publisher, details });
    // The client has its tokens, and may have stopped listening for a code.
    if (await this.consents.isInUse(id)) return reply.send(connectedPage(asker));

    // Tokens name the membership, so that a client cannot follow a person from one workspace to another.
    const accountId = key.memberId!;
    const grant = Object.assign(new this.server.provider.Grant({ accountId, clientId }), { jti: id });
    grant.addOIDCScope(GRANTED_SCOPES);
    grant.addResourceScope(resource, MCP_SCOPE);
    return this.finish(reply, { login: { accountId }, consent: { grantId: await grant.save() } });
  }

  private async finish(reply: FastifyReply, result: InteractionResults): Promise<FastifyReply> {
    return reply.redirect(
      await this.server.provider.interactionResult(reply.request.raw, reply.raw, result),
      303,
    );
  }

  private async consentPage(pending: Pending, session: PageSession, alert?: string): Promise<string> {
    return consentPage(
      pending.asker,
      await this.sessions.view(session.user.id, session.hash),
      markOf(pending, session),
      this.settings.TOOLGATE_ADMIN_URL,
      alert,
    );
  }

  private async signInPage(
    { uid, asker }: Pending,
    failed?: Parameters<typeof signInPage>[3],
  ): Promise<string> {
    return signInPage(asker, await this.sso.methods(), `${this.issuer}/sso/start?interaction=${uid}`, failed);
  }

  /** Only the browser that began the request has its cookie, so nobody can be sent a link to a consent page. */
  private async pendingOf(request: PageRequest, reply: FastifyReply): Promise<Pending> {
    const { provider } = this.server;
    const expired = new ToolgateError(
      'expired',
      'This request has expired, or was begun in another browser.',
    );
    const explain = (error: unknown): never => {
      throw error instanceof errors.OIDCProviderError ? expired : error;
    };
    const { uid, params, result }: Interaction = await provider
      .interactionDetails(request.raw, reply.raw)
      .catch(explain);
    const given = params as Record<'client_id' | 'redirect_uri' | 'resource', string>;
    const client = await provider.Client.find(given.client_id).catch(explain);
    // The request may have begun while the client's document was out of reach.
    if (!client?.redirectUriAllowed(given.redirect_uri) || uid !== request.params.uid) throw expired;
    const { clientId, clientName } = client;
    const asker = {
      name: displayName(clientName),
      publisher: isDocumentUrl(clientId) && !isUnread(client) ? new URL(clientId).host : undefined,
      redirectUri: new URL(given.redirect_uri),
      label: mcpResourceNamed(this.settings.TOOLGATE_EDGE_URL, given.resource)?.label,
    };
    return {
      uid,
      url: `${this.issuer}/interaction/${uid}`,
      clientId,
      resource: given.resource,
      asker,
      result,
    };
  }
}

/** Ties a consent page to the sign-in that it names. Another tab can change who is signed in meanwhile. */
function markOf({ uid }: Pending, { hash }: PageSession): string {
  return hashKey(`${uid} ${hash}`);
}
