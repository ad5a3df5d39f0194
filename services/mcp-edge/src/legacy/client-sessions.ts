import { randomBytes } from 'node:crypto';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { ToolgateError } from '#contracts/errors';
import type { JsonObject } from '#contracts/json';
import type { LogLevel } from '#contracts/mcp/protocol';
import type { ClientSessionChanged } from '#contracts/rpc/call-messages';
import { subjects } from '#contracts/subjects';
import { Bus } from '#infrastructure/nats/bus';
import { ExecutorClient } from '#infrastructure/rpc/executor-client';
import { Sealer } from '#infrastructure/vault/sealer';
import { EdgePeers } from './edge-peers.js';

const MAX_WRITE_TRIES = 100;
/** A session id travels in a header. */
const MAX_CAPABILITIES_LENGTH = 2048;

/** Fixed at the handshake, and carried in the session id itself. */
export interface ClientSession {
  id: string;
  callerId: string;
  revision: string;
  capabilities: JsonObject;
}

/** What a client changes later. Most never do, and then nothing is stored. */
export interface Preferences {
  logLevel?: LogLevel;
  subscriptions?: string[];
  hasEnded?: boolean;
}

export const NO_SUCH_SESSION = 'There is no such session. Initialize a new one.';

/** Sessions of legacy clients. Any edge can serve any of them, and one that is never closed costs nothing. */
@Injectable()
export class ClientSessions implements OnModuleInit {
  private readonly opened = new LRUCache<string, ClientSession>({ max: 5000 });
  private readonly known = new LRUCache<string, Promise<Preferences>>({ max: 5000 });

  constructor(
    private readonly bus: Bus,
    private readonly executor: ExecutorClient,
    private readonly sealer: Sealer,
    private readonly peers: EdgePeers,
  ) {}

  onModuleInit(): void {
    this.bus.subscribe<ClientSessionChanged>(subjects.clientSessionChanged, ({ sessionId }) =>
      this.known.delete(sessionId),
    );
    this.bus.onReconnect(() => this.known.clear());
  }

  /** The value of the Mcp-Session-Id header for a new session. */
  issue(serverLabel: string | undefined, facts: Omit<ClientSession, 'id'>): string {
    const id = randomBytes(16).toString('hex');
    this.known.set(id, Promise.resolve({}));
    return this.sealer.seal(purposeOf(serverLabel), {
      ...facts,
      id,
      capabilities: fitting(facts.capabilities),
    });
  }

  /** Undefined unless Toolgate issued the token for this endpoint. Whose session it is, the executor checks. */
  open(serverLabel: string | undefined, token: string): ClientSession | undefined {
    const cacheKey = `${token} ${purposeOf(serverLabel)}`;
    let session = this.opened.get(cacheKey);
    if (!session && (session = this.sealer.open<ClientSession>(purposeOf(serverLabel), token)))
      this.opened.set(cacheKey, session);
    return session;
  }

  preferences({ id }: ClientSession): Promise<Preferences> {
    let preferences = this.known.get(id);
    if (!preferences) {
      preferences = this.read(id).then(({ value }) => value);
      this.known.set(id, preferences);
      preferences.catch(() => this.known.delete(id));
    }
    return preferences;
  }

  async update(session: ClientSession, change: (before: Preferences) => Preferences): Promise<void> {
    for (let tries = 0; tries < MAX_WRITE_TRIES; tries++) {
      const { value, revision } = await this.read(session.id);
      const after = change(value);
      const write = { sessionId: session.id, revision, body: JSON.stringify(after) };
      if (!(await this.executor.call('executor.writePreferences', write)).isWritten) continue;
      this.announce(session, after.hasEnded ? 'ended' : 'preferences');
      return this.peers.caughtUp();
    }
    throw unavailable();
  }

  announce({ id: sessionId, callerId }: ClientSession, change: ClientSessionChanged['change']): void {
    this.known.delete(sessionId);
    this.bus.publish<ClientSessionChanged>(subjects.clientSessionChanged, {
      sessionId,
      callerId,
      change,
      replica: this.bus.replica,
    });
  }

  private async read(id: string): Promise<{ value: Preferences; revision: number }> {
    if (!this.bus.connected) throw unavailable();
    const { body, revision } = await this.executor.call('executor.readPreferences', { sessionId: id });
    return { value: JSON.parse(body.toString()) as Preferences, revision };
  }
}

function purposeOf(serverLabel = ''): string {
  return `client-session ${serverLabel}`;
}

function unavailable(): ToolgateError {
  return new ToolgateError(
    'unavailable',
    "Toolgate cannot reach the session's state in NATS. Try again shortly.",
  );
}

/** All capabilities if they fit, else those that Toolgate itself acts on. */
function fitting(capabilities: JsonObject): JsonObject {
  const { sampling, elicitation, roots } = capabilities;
  const fits = (candidate: JsonObject): boolean =>
    JSON.stringify(candidate).length <= MAX_CAPABILITIES_LENGTH;
  return [capabilities, { sampling, elicitation, roots }].find(fits) ?? {};
}
