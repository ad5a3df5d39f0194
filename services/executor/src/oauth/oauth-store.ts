import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { grantVersion, type OAuthSecretKind, oauthSecretPath } from '#auth/grant-path';
import { ToolgateError } from '#contracts/errors';
import type { GrantRef } from '#contracts/grants';
import type { Connection } from '#contracts/state';
import { Database } from '#infrastructure/postgres/database';
import { StateFollower } from '#infrastructure/state/state-follower';
import { Vault } from '#infrastructure/vault/vault';
import { SecretReader } from '#upstream/secrets/secret-reader';
import type { ExchangedTokens } from '#upstream/oauth/exchange-reader';
import type { Grant, Issuance } from '#upstream/oauth/grant';
import { GrantLocks } from './grant-locks.js';

const STORE_TRIES = 600;
const STORE_PAUSE_MS = 1000;

/** A sign-in that is about to begin. */
export interface Authorization extends Issuance {
  /** Where the person's browser goes. */
  url: string;
  /** With Composio, the id of the account that it has made. */
  codeVerifier: string;
}

/** A sign-in at an authorization server that has not come back yet. */
export interface Flow extends Authorization {
  /** Of the settings that it asks with. */
  settingsDigest: string;
  stateHash: string;
  expiresAt: number;
  /** The member whose browser must bring the answer. */
  startedBy?: string;
  /** The name of loopback at which that browser is signed in, if it is not the admin URL's. */
  sessionHost?: string;
}

/** The client that a connection uses, and the issuer that it belongs to. */
interface Registration {
  issuer: string;
  borrowedFrom?: string;
  redirectUri: string;
  client: Issuance['client'];
}

interface Secrets extends Record<OAuthSecretKind, object> {
  grant: Grant;
  flow: Flow;
  client: Registration;
  exchange: ExchangedTokens;
}

/** What Postgres knows of a secret: enough to find it when its connection or person has gone. */
export interface Entry extends GrantRef {
  path: string;
  kind: OAuthSecretKind;
  version: string;
  isPersonal: boolean;
}

/** Grants, flows and clients. Their content is in Vault alone. */
@Injectable()
export class OAuthStore {
  constructor(
    private readonly vault: Vault,
    private readonly reader: SecretReader,
    private readonly database: Database,
    private readonly state: StateFollower,
    private readonly locks: GrantLocks,
  ) {}

  async connection({ workspace, connectionId }: Omit<GrantRef, 'owner'>): Promise<Connection> {
    const connection = (await this.state.current(workspace)).connections.get(connectionId);
    if (connection?.workspace !== workspace)
      throw new ToolgateError('not_found', 'The server no longer exists.');
    return connection;
  }

  locked<Value>({ connectionId, owner }: GrantRef, work: () => Promise<Value>): Promise<Value> {
    return this.locks.hold(`${connectionId} ${owner}`, work);
  }

  /** Starting a sign-in can take seconds, during which the grant's own lock must stay free for a refresh. */
  lockedForStart<Value>({ connectionId, owner }: GrantRef, work: () => Promise<Value>): Promise<Value> {
    return this.locks.hold(`start ${connectionId} ${owner}`, work);
  }

  find<Kind extends OAuthSecretKind>(
    kind: Kind,
    connection: Connection,
    owner: string,
  ): Promise<Secrets[Kind] | undefined> {
    return this.vault.find(oauthSecretPath(kind, connection, owner));
  }

  /** The entry comes first, so that no secret is ever left without one. */
  async put<Kind extends OAuthSecretKind>(
    kind: Kind,
    connection: Connection,
    owner: string,
    secret: Secrets[Kind],
  ): Promise<void> {
    const { workspace, id, ownerId } = connection;
    const path = oauthSecretPath(kind, connection, owner);
    await this.database.inWorkspace(workspace, (manager) =>
      manager.query(
        `INSERT INTO executor.oauth_secrets VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
         ON CONFLICT (path) DO UPDATE SET revision = excluded.revision`,
        [
          path,
          kind,
          workspace,
          id,
          owner,
          grantVersion(connection),
          this.state.index.revision,
          ownerId !== null,
        ],
      ),
    );
    await this.write(path, secret);
  }

  /** Sits out an outage of Vault: the grant may hold the only refresh token that is still good. */
  async updateGrant(connection: Connection, owner: string, grant: Grant): Promise<void> {
    for (let tries = 1; ; tries++) {
      try {
        return await this.write(oauthSecretPath('grant', connection, owner), grant);
      } catch (error) {
        if (tries === STORE_TRIES) throw error;
        await delay(STORE_PAUSE_MS, undefined, { ref: false });
      }
    }
  }

  /** Of a secret that has its entry. */
  write(path: string, secret: object): Promise<void> {
    return this.vault.write(path, secret).finally(() => this.reader.forgetTokens(path));
  }

  drop(kind: OAuthSecretKind, connection: Connection, owner: string): Promise<void> {
    return this.destroy({ workspace: connection.workspace, path: oauthSecretPath(kind, connection, owner) });
  }

  async destroy({ workspace, path }: Pick<Entry, 'workspace' | 'path'>): Promise<void> {
    await this.vault.destroy(path).finally(() => this.reader.forgetTokens(path));
    await this.database.inWorkspace(workspace, (manager) =>
      manager.query('DELETE FROM executor.oauth_secrets WHERE path = $1', [path]),
    );
  }

  /** Those that this replica's state is recent enough to judge. */
  entries(): Promise<Entry[]> {
    return this.select('revision <= $1', this.state.index.revision);
  }

  async grantsHeldBy(memberIds: string[]): Promise<Omit<GrantRef, 'workspace'>[]> {
    const entries = await this.select("kind = 'grant' AND holder = ANY($1)", memberIds);
    return entries.map(({ connectionId, owner }) => ({ connectionId, owner }));
  }

  entriesOf(memberId: string): Promise<Entry[]> {
    return this.select('holder = $1', memberId);
  }

  grantsOf(connectionIds: string[]): Promise<Entry[]> {
    return this.select("kind = 'grant' AND connection_id = ANY($1)", connectionIds);
  }

  private select(condition: string, value: string | number | string[]): Promise<Entry[]> {
    return this.database.acrossWorkspaces((manager) =>
      manager.query<Entry[]>(
        `SELECT path, kind, workspace, connection_id AS "connectionId", holder AS owner, version, is_personal AS "isPersonal"
         FROM executor.oauth_secrets WHERE ${condition}`,
        [value],
      ),
    );
  }
}
