import { Controller, Get, Req, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { errorStatus, ToolgateError } from '#contracts/errors';
import { CALLBACK_PATH, callbackSchema, redirectUri, refOfState } from '#contracts/grants';
import { slugSchema } from '#contracts/names';
import { asToolgateError } from '#infrastructure/log';
import { Settings } from '#infrastructure/settings';
import { type Actor, isManager } from '../access/actor.js';
import { AuthenticationService } from '../authentication/authentication.service.js';
import type { AdminRequest } from '../http/admin-request.js';
import { atHost, FORWARDED, forwardedUrl, loopbackAlias } from '../http/loopback-alias.js';
import { Operation } from '../http/operation-decorator.js';
import { html, page, PAGE_HEADERS, type WayOn } from '../http/page-layout.js';
import type { ConnectionEntity } from '../tables/connection.entity.js';
import { type Finished, GrantService } from './grant.service.js';

/** Its page stands alone, since a flow that was started with the admin key ends in a browser that is not signed in. */
@Controller()
export class CallbackController {
  constructor(
    private readonly settings: Settings,
    private readonly authentication: AuthenticationService,
    private readonly grants: GrantService,
  ) {}

  @Get(CALLBACK_PATH)
  @Operation(
    'public',
    "The page to which an upstream's authorization server sends the browser back",
    undefined,
    200,
  )
  async callback(@Req() request: AdminRequest, @Res() reply: FastifyReply): Promise<void> {
    const { TOOLGATE_ADMIN_URL: adminUrl } = this.settings;
    const alias = loopbackAlias(request.headers.host, adminUrl);
    const linkTo = (label: string, path: string): WayOn => ({
      label,
      href: alias ? atHost(adminUrl + path, alias) : adminUrl + path,
    });
    try {
      const { outcome, visitor } = await this.finish(request);
      if ('forwardTo' in outcome) {
        const url = forwardedUrl(atHost(redirectUri(this.settings), outcome.forwardTo), request.url);
        return void (await reply.headers(PAGE_HEADERS).redirect(url, 303));
      }
      const { connection, isRepeat } = outcome;
      const content = html`<p>Toolgate can now reach ${connection.name}. You can close this page.</p>`;
      // An answer is redeemed only once, which the status tells a program. The person is connected all the same.
      await reply
        .status(isRepeat ? errorStatus.invalid_request : 200)
        .headers(PAGE_HEADERS)
        .send(page('Connected', content, linkTo('Open the console', consolePathOf(connection, visitor))));
    } catch (cause) {
      const { code, message } = asToolgateError(cause);
      const retryPath = retryPathOf(request.query);
      const waysOn = [
        ...(retryPath ? [linkTo('Try again', retryPath)] : []),
        linkTo('Open the console', '/'),
      ];
      const content = html`<p role="alert">${message}</p>
        <p>This attempt has changed nothing. An earlier sign-in, if there is one, stays as it was.</p>`;
      await reply
        .status(errorStatus[code])
        .headers(PAGE_HEADERS)
        .send(page('Not connected', content, ...waysOn));
    }
  }

  private async finish({
    query,
    headers,
    cookies,
  }: AdminRequest): Promise<{ outcome: Finished; visitor?: Actor }> {
    const callback = callbackSchema.safeParse(query);
    if (!callback.success || callback.data.state.includes('\0'))
      throw new ToolgateError('invalid_request', 'This is not the answer of an authorization server.');
    const params = { workspace: callback.data.state.split('.')[0]! };
    const visitor = await this.authentication
      .actorOf({ headers, cookies, params })
      .catch((error: ToolgateError) => {
        if (error.code !== 'unauthenticated' && error.code !== 'not_found') throw error;
        return undefined;
      });
    return {
      outcome: await this.grants.finish(callback.data, visitor, FORWARDED in (query as object)),
      visitor,
    };
  }
}

function consolePathOf(connection: ConnectionEntity, visitor?: Actor): string {
  const isManaged = !visitor || isManager(visitor) || connection.ownerId !== null;
  const place = isManaged ? `${connection.kind}s/${connection.label}` : 'capabilities';
  return `/workspaces/${connection.workspace}/${place}`;
}

/** It is made from the request alone, so a stranger learns nothing by it. */
function retryPathOf(query: unknown): string | undefined {
  const ref = refOfState(callbackSchema.safeParse(query).data?.state ?? '');
  if (!ref || !slugSchema.safeParse(ref.workspace).success) return undefined;
  return `/workspaces/${ref.workspace}/connect/${ref.connectionId}`;
}
