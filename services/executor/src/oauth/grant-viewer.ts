import { Injectable } from '@nestjs/common';
import { authModeOf, isPerPerson, takesOwnCredential } from '#auth/auth-modes';
import { grantVersion } from '#auth/grant-path';
import type { CallHealth } from '#contracts/call-health';
import { type ConnectionRef, SHARED } from '#contracts/catalogue';
import { type GrantRef, type GrantView, predatesScope } from '#contracts/grants';
import type { Connection } from '#contracts/state';
import { StateFollower } from '#infrastructure/state/state-follower';
import { within } from '#infrastructure/timing';
import { CLIENT } from '../health/health-recorder.js';
import { StandingRepository } from '../health/standing.repository.js';
import { OAuthStore } from './oauth-store.js';
import { OwnCredentialService } from './own-credential.service.js';

/** The executor has calls to serve while it reads Vault for a list. */
const READ_AT_ONCE = 8;
/** What calls have shown is still worth telling while Vault is slow or down. */
const VAULT_PATIENCE_MS = 1500;

/** Tells how grants stand, together with what calls have shown. */
@Injectable()
export class GrantViewer {
  constructor(
    private readonly state: StateFollower,
    private readonly store: OAuthStore,
    private readonly standings: StandingRepository,
    private readonly own: OwnCredentialService,
  ) {}

  /** Whether the owner has something left to do. Of an OAuth grant, that takes no query. */
  async stored(ref: GrantRef): Promise<GrantView> {
    return this.stateOf(await this.store.connection(ref), ref.owner);
  }

  async view(ref: GrantRef): Promise<GrantView> {
    const connection = await this.store.connection(ref);
    const view = await this.stateOf(connection, ref.owner);
    if (view.status !== 'connected') return view;
    const standingOf = await this.standings.find(ref.workspace, [connection], [ref.owner, CLIENT]);
    const fault = standingOf(connection, CLIENT).fault ?? standingOf(connection, ref.owner).fault;
    const isRefusal = fault?.kind === 'refused' || fault?.code === 'upstream_unauthorized';
    return { ...view, refusal: isRefusal ? fault.message : undefined };
  }

  async owners(ref: ConnectionRef): Promise<{ owners: string[] }> {
    const connection = await this.store.connection(ref);
    if (authModeOf(connection).signIn !== 'required') return { owners: [] };
    const present = (await this.store.grantsOf([connection.id])).filter(
      ({ version, owner }) =>
        version === grantVersion(connection) && isPerPerson(connection) === (owner !== SHARED),
    );
    return { owners: present.map(({ owner }) => owner) };
  }

  async health(workspace: string, connectionIds: string[]): Promise<Record<string, CallHealth>> {
    const index = await this.state.current(workspace);
    const connections = connectionIds
      .flatMap((id) => index.connections.get(id) ?? [])
      .filter((connection) => connection.workspace === workspace);
    const [standingOf, grants] = await Promise.all([
      this.standings.find(workspace, connections, [SHARED, CLIENT]),
      this.sharedStatuses(connections),
    ]);
    const healthOf = (connection: Connection): CallHealth => {
      const { worked, fault, streak } = standingOf(connection, SHARED);
      const client = standingOf(connection, CLIENT);
      return {
        // One person's sign-in shows only in the client's standing.
        hasWorked: (worked ?? client.worked) !== undefined,
        fault: fault && { ...fault, at: streak!.at },
        clientFault: client.fault,
        grant: grants.get(connection.id),
      };
    };
    return Object.fromEntries(connections.map((connection) => [connection.id, healthOf(connection)]));
  }

  private async sharedStatuses(connections: Connection[]): Promise<Map<string, GrantView['status']>> {
    const due = connections.filter((each) => authModeOf(each).signIn === 'required' && !isPerPerson(each));
    const statuses = new Map<string, GrantView['status']>();
    const readDue = async (): Promise<void> => {
      for (let next = due.pop(); next; next = due.pop())
        statuses.set(next.id, (await this.stateOf(next, SHARED)).status);
    };
    await within(VAULT_PATIENCE_MS, Promise.allSettled(Array.from({ length: READ_AT_ONCE }, readDue)));
    due.length = 0;
    return statuses;
  }

  private async stateOf(connection: Connection, owner: string): Promise<GrantView> {
    if (takesOwnCredential(connection)) return this.own.view(connection, owner);
    const grant = await this.store.find('grant', connection, owner);
    if (!grant) return { status: 'not_connected', scope: null, wantedScope: null, connectedAt: null };
    const { refusal, scope = null, wantedScope = null, connectedAt } = grant;
    const isDead = refusal || predatesScope(connection, connectedAt);
    const status = isDead ? 'needs_reconnect' : wantedScope ? 'needs_scope' : 'connected';
    return { status, scope, wantedScope, connectedAt };
  }
}
