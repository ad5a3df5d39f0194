import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import { isAccessToken } from '#contracts/access-tokens';
import { INSTANCE_CHAIN } from '#contracts/audit';
import { ToolgateError } from '#contracts/errors';
import { holdsOperatorsKey } from '#contracts/keys';
import { callerHeaders } from '#contracts/platform-api';
import { AuditTrail } from '#infrastructure/audit/audit-trail';
import { vouchFor } from '#infrastructure/http/connection-guard';
import { HealthController } from '#infrastructure/http/health.controller';
import { Settings } from '#infrastructure/settings';
import { type Actor, forbidden, isManager, READ_ONLY } from '../access/actor.js';
import { isForAuditors, type RouteAccess } from '../access/route-access.js';
import type { AdminRequest } from '../http/admin-request.js';
import { isFromAnotherSite } from '../http/request-origin.js';
import { SESSION_COOKIE } from '../sessions/session-cookie.js';
import { AuthenticationService, SenderRefused } from './authentication.service.js';
import { CredentialChecks } from './credential-checks.js';

/** If the body has taken longer than this, the sender is checked again: a key may have been revoked meanwhile. */
const ADMITTED_MS = 250;

/** Holds every route to the access that it declares. One that declares none is for the admin key alone. */
@Injectable()
export class AccessGuard implements CanActivate {
  private readonly admittedAt = new WeakMap<AdminRequest, number>();

  constructor(
    private readonly settings: Settings,
    private readonly authentication: AuthenticationService,
    private readonly checks: CredentialChecks,
    private readonly audit: AuditTrail,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    if (context.getClass() === HealthController) return true;
    const request = context.switchToHttp().getRequest<AdminRequest>();
    if (performance.now() - (this.admittedAt.get(request) ?? -Infinity) > ADMITTED_MS)
      await this.admit(request, request.routeOptions.config.access ?? 'operator');
    return true;
  }

  /** Throws unless the sender has this access. It needs only the headers. A public route has no actor. */
  async admit(request: AdminRequest, access: RouteAccess): Promise<Actor | undefined> {
    if (Object.values(request.params).some((value) => value.includes('\0'))) {
      throw new ToolgateError('invalid_request', 'The path must not hold NUL.');
    }
    if (this.isForged(request)) throw forbidden('This request comes from another site.');
    if (isAccessToken(String(request.headers[callerHeaders.userToken])))
      throw forbidden("Toolgate's own access tokens are never passed on to a server.");
    if (holdsOperatorsKey(String(request.headers[callerHeaders.userToken])))
      throw forbidden('The admin key and operator keys are never passed on to a server.');
    if (access === 'public') return undefined;

    const actor = await this.authenticate(request);
    const refusal = refusalOf(request, access, actor);
    if (refusal) throw forbidden(refusal);
    request.actor = actor;
    this.admittedAt.set(request, performance.now());
    return actor;
  }

  async authenticate(request: AdminRequest): Promise<Actor> {
    const credential = request.headers.authorization || request.cookies[SESSION_COOKIE];
    const check = (): Promise<Actor> => this.authentication.actorOf(request);
    const actor = await this.checks.run(request.raw, credential, check).catch((error: ToolgateError) => {
      if (error instanceof SenderRefused) request.sender = error.sender;
      if (error.code === 'unauthenticated')
        this.audit.count({ workspace: INSTANCE_CHAIN, code: 'admin_unauthenticated' });
      throw error;
    });
    request.sender = actor;
    vouchFor(request.raw);
    return actor;
  }

  private isForged({ method, headers }: AdminRequest): boolean {
    return (
      method !== 'GET' && method !== 'HEAD' && isFromAnotherSite(headers, this.settings.TOOLGATE_ADMIN_URL)
    );
  }
}

function refusalOf(
  { method, routeOptions }: AdminRequest,
  access: RouteAccess,
  actor: Actor,
): string | undefined {
  if (access === 'operator' && !actor.isOperator) return 'This needs the admin key.';
  if (access === 'signed_in' && !actor.userId) return 'This needs a person who is signed in.';
  if (actor.role === 'auditor') return isForAuditors(method, routeOptions.url) ? undefined : READ_ONLY;
  if (access === 'admin' && actor.role !== 'admin') return "This is for the workspace's admins.";
  return access === 'manager' && !isManager(actor) ? 'This is for admins and power users.' : undefined;
}
