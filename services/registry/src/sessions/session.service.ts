import { randomBytes } from 'node:crypto';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { SessionView } from '#admin/sign-in.schema';
import { changeRecord } from '#contracts/audit';
import { ToolgateError } from '#contracts/errors';
import { hashKey } from '#contracts/keys';
import { subjects } from '#contracts/subjects';
import { inBackground } from '#infrastructure/log';
import { Database } from '#infrastructure/postgres/database';
import { repeat, type Repetition } from '#infrastructure/timing';
import { forbidden } from '../access/actor.js';
import { OutboxRelay } from '../changes/outbox-relay.js';
import { MemberEntity } from '../tables/member.entity.js';
import {
  endSessions,
  findSignedIn,
  maySetPassword,
  needsSecondFactor,
  type SignedIn,
} from '../tables/session-queries.js';
import { UserEntity } from '../tables/user.entity.js';
import { SESSION_SECONDS } from './session-cookie.js';

/** A link counts as a password, except the operator's recovery link, which works while passwords are off. */
export type SignInMethod = 'password' | 'sso' | 'link' | 'recovery';

/** The sessions of people who have signed in. Only a hash of each token is stored. */
@Injectable()
export class SessionService implements OnApplicationBootstrap, OnModuleDestroy {
  private sweeps?: Repetition;

  constructor(
    private readonly database: Database,
    private readonly relay: OutboxRelay,
  ) {}

  onApplicationBootstrap(): void {
    const sweep = `DELETE FROM registry.sessions WHERE expires_at < now();
      DELETE FROM registry.sign_in_attempts WHERE last_at < now() - interval '1 day'`;
    this.sweeps = repeat('forget old sessions', 600_000, () =>
      this.database.acrossWorkspaces((manager) => manager.query(sweep)),
    );
  }

  async onModuleDestroy(): Promise<void> {
    await this.sweeps?.stop();
  }

  /**
   * Pass `user` as it was read when the person proved who they are, which includes `CodeService.check`. If the password
   * or the second factor has changed since, they are refused. `parentId` is the operator key whose link they used.
   */
  async open(
    user: UserEntity,
    method: SignInMethod = 'password',
    parentId: string | null = null,
  ): Promise<string> {
    const token = randomBytes(32).toString('base64url');
    await this.recording(user, 'person.signed_in', async (manager) => {
      await lockUnchanged(manager, user);
      await manager.query(
        `INSERT INTO registry.sessions (hash, account_id, expires_at, by_sso, is_recovery, by_link, second_factor_id, parent_id)
         VALUES ($1, $2, now() + make_interval(secs => $3), $4, $5, $6, $7, $8)`,
        [
          hashKey(token),
          user.id,
          SESSION_SECONDS,
          method === 'sso',
          method === 'recovery',
          method === 'link',
          user.secondFactorId ?? null,
          parentId,
        ],
      );
    });
    return token;
  }

  async close(token: string): Promise<void> {
    await this.database.acrossWorkspaces((manager) =>
      manager.query('DELETE FROM registry.sessions WHERE hash = $1', [hashKey(token)]),
    );
  }

  /** Whoever knew the old password is signed out. */
  setPassword(user: UserEntity, sessionHash: string, passwordHash: string): Promise<void> {
    return this.recording(user, 'person.password_changed', async (manager) => {
      await lockUnchanged(manager, user);
      // A new second factor may have ended the session meanwhile, and the next one would then skip its code.
      if (!(await findSignedIn(manager, sessionHash)))
        throw new ToolgateError('unauthenticated', 'You have been signed out.');
      await manager.save(Object.assign(user, { passwordHash }));
      await endSessions(manager, user.id);
    });
  }

  /** For a person whom the operator's link has signed in. They have no password, or may have forgotten it. */
  async setPasswordAfterLink(userId: string, sessionHash: string, passwordHash: string): Promise<UserEntity> {
    const user = await this.database.acrossWorkspaces((manager) =>
      manager.findOneByOrFail(UserEntity, { id: userId }),
    );
    await this.recording(user, 'person.password_changed', async (manager) => {
      await lockUnchanged(manager, user);
      if (!(await maySetPassword(manager, sessionHash)))
        throw forbidden(
          user.passwordHash
            ? 'Give your present password too.'
            : 'This account uses single sign-on, so it cannot have a password.',
        );
      await manager.save(Object.assign(user, { passwordHash, isVouchedFor: true }));
      await endSessions(manager, userId);
    });
    return user;
  }

  userOf(token: string): Promise<SignedIn | undefined> {
    return this.database.acrossWorkspaces((manager) => findSignedIn(manager, hashKey(token)));
  }

  view(userId: string, sessionHash: string): Promise<SessionView> {
    return this.database.acrossWorkspaces(async (manager) => {
      const { email, name, passwordHash, secondFactorId } = await manager.findOneByOrFail(UserEntity, {
        id: userId,
      });
      const all = await manager.query<(SessionView['workspaces'][number] & { suspended: boolean })[]>(
        `SELECT w.id, w.name, role, suspended FROM registry.workspaces w JOIN registry.members ON workspace = w.id
         WHERE account_id = $1 ORDER BY w.position`,
        [userId],
      );
      const [{ count }] = await manager.query<[{ count: number }]>(
        'SELECT cardinality(recovery_hashes) AS count FROM registry.accounts WHERE id = $1',
        [userId],
      );
      const needsSecondFactorIn: string[] = [];
      for (const { id, role, suspended } of secondFactorId ? [] : all)
        if (!suspended && (await needsSecondFactor(manager, sessionHash, { workspace: id, role })))
          needsSecondFactorIn.push(id);
      return {
        email,
        name,
        hasPassword: passwordHash !== null,
        canSetPassword: await maySetPassword(manager, sessionHash),
        hasSecondFactor: secondFactorId !== null,
        recoveryCodesLeft: count,
        needsSecondFactorIn,
        workspaces: all.flatMap(({ suspended, ...workspace }) => (suspended ? [] : [workspace])),
        suspendedIn: all.flatMap(({ suspended, id, name }) => (suspended ? [{ id, name }] : [])),
      };
    });
  }

  /** Commits some work with an audit record in each of the person's workspaces. */
  private async recording(
    { id, email }: UserEntity,
    action: string,
    work: (manager: EntityManager) => Promise<unknown>,
  ): Promise<void> {
    await this.database.acrossWorkspaces(async (manager) => {
      await work(manager);
      for (const { workspace } of await manager.findBy(MemberEntity, { userId: id })) {
        await this.relay.outbox.post(manager, workspace, [
          [subjects.audit, [changeRecord({ workspace, actor: email, action, subject: email })]],
        ]);
      }
    });
    inBackground('publish audit records', this.relay.publishAudit());
  }
}

async function lockUnchanged(
  manager: EntityManager,
  { id, passwordHash, secondFactorId }: UserEntity,
): Promise<void> {
  const rows = await manager.query<unknown[]>(
    `SELECT FROM registry.accounts WHERE id = $1 AND password_hash IS NOT DISTINCT FROM $2
       AND second_factor_id IS NOT DISTINCT FROM $3 FOR NO KEY UPDATE`,
    [id, passwordHash, secondFactorId ?? null],
  );
  if (rows.length === 0)
    throw new ToolgateError(
      'unauthenticated',
      'The password or the second factor has just been changed. Sign in again.',
    );
}
