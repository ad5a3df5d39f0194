import { type BeforeApplicationShutdown, Injectable, type OnModuleInit } from '@nestjs/common';
import { ownerOf, takesOwnCredential } from '#auth/auth-modes';
import { ToolgateError } from '#contracts/errors';
import type { GrantRef } from '#contracts/grants';
import { digestJson } from '#contracts/json';
import type { ClientSessionChanged } from '#contracts/rpc/call-messages';
import { accessVersion, type Connection, endpointVersion } from '#contracts/state';
import { subjects } from '#contracts/subjects';
import { inBackground } from '#infrastructure/log';
import { Bus } from '#infrastructure/nats/bus';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { Settings } from '#infrastructure/settings';
import { StateFollower } from '#infrastructure/state/state-follower';
import { repeat, type Repetition, SingleFlight, within } from '#infrastructure/timing';
import { CredentialReader } from '#upstream/credentials/credential-reader';
import { Connector } from '#upstream/mcp/connector';
import type { Call } from '../calls/call.js';
import type { Moved } from '../calls/outcome.js';
import { CatalogueCache } from '../catalogues/catalogue-cache.js';
import { Questions } from '../clients/questions.js';
import { featuresOf } from '../translation/capabilities.js';
import { SessionAudience } from './session-audience.js';
import { Lease, SessionLeases } from './session-leases.js';
import { UpstreamSession } from './upstream-session.js';

type Placement = UpstreamSession | Moved;

/** The sessions that this executor holds with legacy upstreams and hosted servers. */
@Injectable()
export class SessionPool implements OnModuleInit, BeforeApplicationShutdown {
  /** By connection, then by key. */
  private readonly sessions = new Map<string, Map<string, UpstreamSession>>();
  private readonly placements = new SingleFlight<Placement>();
  private sweeps?: Repetition;

  constructor(
    private readonly settings: Settings,
    private readonly bus: Bus,
    private readonly rpc: RpcClient,
    private readonly state: StateFollower,
    private readonly leases: SessionLeases,
    private readonly connector: Connector,
    private readonly credentials: CredentialReader,
    private readonly catalogues: CatalogueCache,
    private readonly questions: Questions,
  ) {}

  onModuleInit(): void {
    this.sweeps = repeat('close idle sessions', 1000, () => this.sweep());
    this.state.on('change', ({ connectionIds }) => this.closeOutdated(connectionIds));
    this.catalogues.on('change', (connectionId) => this.closeOutdated([connectionId]));
    this.bus.subscribe<GrantRef>(subjects.grantChanged, (ref) => this.closeOfOwner(ref));
    this.bus.subscribe<ClientSessionChanged>(subjects.clientSessionChanged, (changed) =>
      this.onClientChanged(changed),
    );
  }

  /** Sessions that another replica can take over are left open upstream. */
  async beforeApplicationShutdown(): Promise<void> {
    await this.sweeps?.stop();
    await within(2000, Promise.all(this.all().map(([, session]) => session.abandon())));
  }

  /** The call's session, or the replica that owns it. */
  async sessionFor(call: Call): Promise<Placement> {
    const key = sessionKey(call) + this.ownCredentialIdOf(call);
    const session = this.sessions.get(call.connection.id)?.get(key);
    if (!session) return this.placements.run(key, () => this.place(key, call));
    session.lastUsedAt = Date.now();
    return session;
  }

  private async place(key: string, call: Call): Promise<Placement> {
    const { connection, catalogue } = call;
    const lease = catalogue.protocol.stateful ? await this.leases.claim(key) : undefined;
    if (lease && !(lease instanceof Lease)) return { outcome: 'moved', replica: lease.replica };

    const ofServer = this.sessions.get(connection.id) ?? new Map<string, UpstreamSession>();
    const cap = this.settings.TOOLGATE_MAX_SESSIONS_PER_SERVER;
    if (ofServer.size >= cap) {
      const [idlest] = [...ofServer]
        .filter(([, { isIdle }]) => isIdle)
        .sort(([, one], [, other]) => one.lastUsedAt - other.lastUsedAt);
      if (!idlest) {
        void lease?.release();
        throw new ToolgateError(
          'upstream_busy',
          `All ${cap} sessions with "${connection.label}" are in use (TOOLGATE_MAX_SESSIONS_PER_SERVER).`,
        );
      }
      this.close(...idlest);
    }
    const audience = new SessionAudience(connection, this.catalogues, this.rpc, this.questions);
    const session = new UpstreamSession(call, audience, this.connector, this.credentials, lease);
    this.sessions.set(connection.id, ofServer.set(key, session));
    return session;
  }

  private sweep(): void {
    const idleSince = Date.now() - this.settings.TOOLGATE_SESSION_IDLE_SECONDS * 1000;
    for (const [key, session] of this.all()) {
      const { connection, caller } = session.origin;
      const hasLostReach =
        connection.sessionMode !== 'shared' &&
        !caller.continued()?.reaches(this.state.index.connections.get(connection.id) ?? connection);
      const hasEnded = hasLostReach || !key.endsWith(this.ownCredentialIdOf(session.origin));
      if (hasEnded || (session.isIdle && session.lastUsedAt < idleSince)) this.close(key, session);
      else if (session.lease?.isDueForRenewal) inBackground('renew a lease', this.renew(key, session));
    }
  }

  /** A session ends with the credential that its person had entered. A hosted process even holds that. */
  private ownCredentialIdOf({ connection, caller }: Pick<Call, 'connection' | 'caller'>): string {
    if (!takesOwnCredential(connection)) return '';
    return this.state.index.ownCredentialOf(connection, caller.memberId)?.id ?? 'none';
  }

  private async renew(key: string, session: UpstreamSession): Promise<void> {
    if (!(await session.lease!.renew())) this.close(key, session);
  }

  /** A new grant may be another account's, which must not find the old one's session. */
  private closeOfOwner({ connectionId, owner }: GrantRef): void {
    for (const [key, session] of this.sessions.get(connectionId) ?? []) {
      const { connection, caller } = session.origin;
      if (ownerOf(connection, caller.memberId) === owner) this.close(key, session);
    }
  }

  private closeOutdated(connectionIds: Iterable<string>): void {
    for (const id of connectionIds) {
      const now = this.state.index.connections.get(id);

      for (const [key, session] of this.sessions.get(id) ?? []) {
        const { connection: then, protocol, caller } = session.origin;
        const transport =
          (now && this.catalogues.peek(now, caller)?.head.protocol.transport) ?? protocol.transport;
        const isSame =
          now?.enabled && now.sessionMode === then.sessionMode && accessVersion(now) === accessVersion(then);
        // A server that has gained 2026 is no reason to drop state; calls stop coming, and the session idles out.
        const hasMoved = transport !== 'stateless' && transport !== protocol.transport;
        if (!isSame || hasMoved) this.close(key, session);
      }
    }
  }

  private onClientChanged({ sessionId, callerId, change }: ClientSessionChanged): void {
    if (change !== 'ended' && change !== 'roots') return;
    for (const [key, session] of this.all()) {
      const { connection, caller, clientSessionId } = session.origin;
      const isOwn = connection.sessionMode === 'client_session' && clientSessionId === sessionId;
      if (change === 'ended' && isOwn) this.close(key, session);
      else if (
        change === 'roots' &&
        (isOwn || (connection.sessionMode === 'caller' && caller.id === callerId))
      ) {
        inBackground(
          'pass on a change of roots',
          session.notify({ method: 'notifications/roots/list_changed' }),
        );
      }
    }
  }

  private close(key: string, session: UpstreamSession): void {
    const { id } = session.origin.connection;
    const ofServer = this.sessions.get(id);
    if (ofServer?.get(key) === session) ofServer.delete(key);
    if (ofServer?.size === 0) this.sessions.delete(id);
    inBackground('close an upstream session', session.close());
  }

  private all(): [string, UpstreamSession][] {
    return [...this.sessions.values()].flatMap((ofServer) => [...ofServer]);
  }
}

/**
 * Capabilities are fixed when a session opens, and an upstream may act on them. So a caller whose clients
 * differ in what they can do has a session for each kind.
 */
function sessionKey({ connection, caller, client, catalogue }: Call): string {
  const { transport } = catalogue.protocol;
  // A process speaks one era.
  const server = `${serverKey(connection)} ${connection.program ? transport : ''}`;
  if (connection.sessionMode === 'shared') return `${server};`;
  const clientSession = connection.sessionMode === 'client_session' ? client.session?.id : undefined;
  // In 2026 each request brings its own.
  const features = transport === 'stateless' ? [] : featuresOf(client.capabilities);
  return `${server} ${caller.id} ${clientSession} ${features.join()};`;
}

const serverKeys = new WeakMap<Connection, string>();

/** Changes with all that a session depends on, of its connection. */
function serverKey(connection: Connection): string {
  let key = serverKeys.get(connection);
  if (!key) {
    const { id, url, urlSecretId, authType, authSecretId, oauth, sessionMode, clientCertificate } =
      connection;
    const access = [
      id,
      url,
      urlSecretId,
      authType,
      authSecretId,
      oauth,
      sessionMode,
      clientCertificate?.secretId,
    ];
    key = digestJson([
      access,
      endpointVersion(connection),
      connection.program && accessVersion(connection),
    ]).slice(0, 32);
    serverKeys.set(connection, key);
  }
  return key;
}
