import { Injectable } from '@nestjs/common';
import { type EntityManager, IsNull, QueryFailedError } from 'typeorm';
import { ToolgateError } from '#contracts/errors';
import type { JsonObject } from '#contracts/json';
import { generateKey, hashKey } from '#contracts/keys';
import { Database } from '#infrastructure/postgres/database';
import { forbidden, isReadOnly, secondFactorNotice } from '../access/actor.js';
import { ChangeLog } from '../changes/change-log.js';
import type { PageSession } from '../sessions/page-session.service.js';
import { KeyEntity, keyState } from '../tables/key.entity.js';
import { MemberEntity } from '../tables/member.entity.js';
import { needsSecondFactor } from '../tables/session-queries.js';
import { lifetimes } from './lifetimes.js';

const UNIQUE_VIOLATION = '23505';

interface NewConsent {
  /** The id comes from `consentIdOf`. */
  id: string;
  workspace: string;
  /** The client's name. */
  name: string;
  address: string;
  publisher?: string;
  details: JsonObject;
}

/** A UUID that follows from the authorization request, so that PostgreSQL admits only one consent for it. */
export function consentIdOf(requestId: string): string {
  return hashKey(`consent ${requestId}`).replace(/(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}

export function alreadyAnswered(): ToolgateError {
  return new ToolgateError('expired', 'This request has already been answered.');
}

/**
 * When a person authorises a client, Toolgate creates an internal key of the kind `oauth` for it. Revoking that key
 * signs the client out.
 */
@Injectable()
export class ConsentService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
  ) {}

  /** A repeat by the same person for the same workspace gets the same consent, and records nothing. */
  async give(session: PageSession, consent: NewConsent): Promise<KeyEntity> {
    try {
      return await this.create(session, consent);
    } catch (error) {
      if (!(error instanceof QueryFailedError && 'code' in error && error.code === UNIQUE_VIOLATION))
        throw error;
    }
    const { id, workspace } = consent;
    return this.database.inWorkspace(workspace, async (manager) => {
      const memberId = (await memberOf(manager, session, workspace)).id;
      const given = await manager.findOneBy(KeyEntity, { id, memberId, revokedAt: IsNull() });
      if (!given) throw alreadyAnswered();
      return given;
    });
  }

  /** Whether its client has redeemed a code for it. */
  async isInUse(id: string): Promise<boolean> {
    const tokens = await this.database.acrossWorkspaces((manager) =>
      manager.query<object[]>(
        `SELECT FROM registry.oauth_records JOIN registry.keys ON id = key_id
         WHERE id = $1 AND revoked_at IS NULL AND model = 'RefreshToken' LIMIT 1`,
        [id],
      ),
    );
    return tokens.length > 0;
  }

  find(id: string): Promise<KeyEntity | null> {
    return this.database.acrossWorkspaces((manager) =>
      manager.findOneBy(KeyEntity, { id, kind: 'oauth', revokedAt: IsNull() }),
    );
  }

  async revoke(id: string, reason: string): Promise<void> {
    const found = await this.find(id);
    if (!found) return;
    await this.changes.write({ workspace: found.workspace, name: 'toolgate' }, async (manager) => {
      await manager.update(KeyEntity, { id, revokedAt: IsNull() }, { revokedAt: new Date() });
      const keys = (await manager.findBy(KeyEntity, { id })).map(keyState);
      const subject = describe(found.name, await manager.findOneBy(MemberEntity, { id: found.memberId! }));
      return { value: undefined, change: { keys }, action: 'key.revoked', subject, details: { id, reason } };
    });
  }

  /** Revokes the consents of clients that can never get a token again, so that they are not listed as connected. */
  async revokeAbandoned(): Promise<void> {
    const abandoned = await this.database.acrossWorkspaces((manager) =>
      manager.query<{ id: string }[]>(
        `SELECT id FROM registry.keys WHERE kind = 'oauth' AND revoked_at IS NULL
         AND created_at < now() - make_interval(secs => $1)
         AND NOT EXISTS (SELECT FROM registry.oauth_records WHERE key_id = id AND model = 'RefreshToken')`,
        [lifetimes.interaction + lifetimes.code],
      ),
    );
    for (const { id } of abandoned) await this.revoke(id, 'its client has stopped using it');
  }

  private create(
    session: PageSession,
    { id, workspace, name, address, publisher, details }: NewConsent,
  ): Promise<KeyEntity> {
    const { email } = session.user;
    return this.changes.write({ workspace, name: email }, async (manager) => {
      const member = await memberOf(manager, session, workspace);
      const key = manager.create(KeyEntity, {
        id,
        workspace,
        kind: 'oauth',
        name,
        address,
        publisher,
        memberId: member.id,
        madeBy: email,
        parentId: null,
        ownerId: null,
        holderIds: [member.id],
        hash: hashKey(generateKey('oauth')),
        prefix: '',
        expiresAt: new Date(Date.now() + lifetimes.consent * 1000),
        revokedAt: null,
        agentId: null,
        agentIds: [],
        groupIds: [],
        canDecide: false,
        allowTools: false,
      });
      await manager.insert(KeyEntity, key);
      return {
        value: key,
        change: { keys: [keyState(key)] },
        action: 'client.authorized',
        subject: describe(name, member),
        details: { id, name, ...details },
      };
    });
  }
}

/** Under the lock of a write, a password reset has either ended the session already, or will find the new consent. */
async function memberOf(
  manager: EntityManager,
  { user, hash }: PageSession,
  workspace: string,
): Promise<MemberEntity> {
  const sessions = await manager.query<object[]>('SELECT FROM registry.sessions WHERE hash = $1', [hash]);
  if (sessions.length === 0) throw new ToolgateError('unauthenticated', 'You have been signed out.');
  const member = await manager.findOneBy(MemberEntity, {
    workspace,
    userId: user.id,
    suspended: false,
  });
  if (!member) throw forbidden('You are not a member of that workspace.');
  if (isReadOnly(member)) throw forbidden('You are an auditor of that workspace, and call no tools there.');
  if (await needsSecondFactor(manager, hash, member)) throw forbidden(secondFactorNotice(workspace));
  return member;
}

function describe(client: string, member: MemberEntity | null): string {
  return `the client "${client}" of ${member?.email ?? 'a removed person'}`;
}
