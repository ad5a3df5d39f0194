import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { renderSVG } from 'uqr';
import type { Proof, RecoveryCodes, SecondFactorSetup } from '#admin/sign-in.schema';
import { INSTANCE_CHAIN } from '#contracts/audit';
import { ToolgateError } from '#contracts/errors';
import { Database } from '#infrastructure/postgres/database';
import { type Actor, forbidden } from '../access/actor.js';
import { ChangeLog, type Written } from '../changes/change-log.js';
import { forgetAttempts } from '../sessions/attempts.js';
import { CodeService, codesOf } from '../sessions/code.service.js';
import { FactorSealer } from '../sessions/factor-sealer.js';
import { newRecoveryCodes, newTotp, recoveryHashOf, stepOf } from '../sessions/one-time-codes.js';
import { PasswordService } from '../sessions/password.service.js';
import { findMember, MemberEntity } from '../tables/member.entity.js';
import { dropSecondFactor, endSessions } from '../tables/session-queries.js';
import { UserEntity } from '../tables/user.entity.js';

/**
 * Adds and removes second factors. Each change ends the user's other sessions, and a write is refused once its session
 * has ended, so the factor that a request has read is still theirs when it writes.
 */
@Injectable()
export class SecondFactorService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
    private readonly passwords: PasswordService,
    private readonly codes: CodeService,
    private readonly sealer: FactorSealer,
  ) {}

  /** Until it is confirmed the secret belongs to the session, so no other session can confirm it. */
  async begin(actor: Actor, password: string): Promise<SecondFactorSetup> {
    const { id, email, passwordHash, secondFactorId } = await this.userOf(actor);
    if (!passwordHash) throw forbidden('A second factor goes with a password, and this account has none.');
    if (secondFactorId) throw alreadyHasOne();
    await this.passwords.check(email, password);
    const { secret, uri } = newTotp(email);
    await this.database.acrossWorkspaces((manager) =>
      manager.query('UPDATE registry.sessions SET unconfirmed_factor = $2 WHERE hash = $1', [
        actor.sessionHash,
        this.sealer.sealSecret(id, secret),
      ]),
    );
    const image = Buffer.from(renderSVG(uri, { border: 4 })).toString('base64');
    return { secret, uri, qrCode: `data:image/svg+xml;base64,${image}` };
  }

  async confirm(actor: Actor, code: string): Promise<RecoveryCodes> {
    const user = await this.userOf(actor);
    if (user.secondFactorId) throw alreadyHasOne();
    const [session] = await this.database.acrossWorkspaces((manager) =>
      manager.query<{ sealed: string | null }[]>(
        'SELECT unconfirmed_factor AS sealed FROM registry.sessions WHERE hash = $1',
        [actor.sessionHash],
      ),
    );
    const secret = session?.sealed && this.sealer.openSecret(user.id, session.sealed);
    if (!secret) throw new ToolgateError('conflict', 'This session has not begun to set up a second factor.');
    const step = stepOf(secret, code);
    if (step === undefined)
      throw new ToolgateError(
        'invalid_request',
        "code: is not the one that this secret gives now. Check your device's clock.",
      );

    return this.changes.writeAcross(actor, async (manager) => {
      const factorId = randomUUID();
      const [, added] = await manager.query<[unknown, number]>(
        `UPDATE registry.accounts SET second_factor_id = $2, sealed_factor = $3, last_code_step = $4
         WHERE id = $1 AND second_factor_id IS NULL AND password_hash = $5`,
        [user.id, factorId, session.sealed, step, user.passwordHash],
      );
      if (added === 0) throw new ToolgateError('conflict', 'Your account has changed meanwhile. Try again.');
      await keepOnlyThisSession(manager, actor, factorId);
      return recorded(manager, user, 'person.second_factor_added', await storeRecoveryCodes(manager, user));
    });
  }

  async replaceRecoveryCodes(actor: Actor, proof: Proof): Promise<RecoveryCodes> {
    const user = await this.proven(actor, proof);
    return this.changes.writeAcross(actor, async (manager) =>
      recorded(manager, user, 'person.recovery_codes_replaced', await storeRecoveryCodes(manager, user)),
    );
  }

  async remove(actor: Actor, proof: Proof): Promise<void> {
    const user = await this.proven(actor, proof);
    return this.changes.writeAcross(actor, async (manager) => {
      await dropSecondFactor(manager, user.id);
      await keepOnlyThisSession(manager, actor, null);
      return recorded(manager, user, 'person.second_factor_removed', undefined);
    });
  }

  reset(actor: Actor, person: string): Promise<void> {
    return this.changes.writeAcross(actor, async (manager) => {
      const { userId, email } = await findMember(manager, actor.workspace, person);
      const user = userId ? await manager.findOneBy(UserEntity, { id: userId }) : null;
      if (!user?.secondFactorId) throw new ToolgateError('not_found', `${email} has no second factor.`);
      await dropSecondFactor(manager, user.id);
      await endSessions(manager, user.id);
      await forgetAttempts(manager, codesOf(user.id));
      return recorded(manager, user, 'person.second_factor_reset', undefined);
    });
  }

  private userOf({ userId }: Actor): Promise<UserEntity> {
    return this.database.acrossWorkspaces((manager) => manager.findOneByOrFail(UserEntity, { id: userId! }));
  }

  /** A session alone is not enough, since its browser may have been left open. */
  private async proven(actor: Actor, { password, code }: Proof): Promise<UserEntity> {
    const user = await this.userOf(actor);
    if (!user.secondFactorId) throw new ToolgateError('conflict', 'You have no second factor.');
    if (password) await this.passwords.check(user.email, password);
    if (code || !password) await this.codes.check(user, code);
    return user;
  }
}

function alreadyHasOne(): ToolgateError {
  return new ToolgateError('conflict', 'You already have a second factor. Remove it to set up another.');
}

async function keepOnlyThisSession(
  manager: EntityManager,
  { userId, sessionHash }: Actor,
  factorId: string | null,
): Promise<void> {
  await endSessions(manager, userId!, sessionHash);
  await manager.query(
    'UPDATE registry.sessions SET second_factor_id = $2, unconfirmed_factor = NULL WHERE hash = $1',
    [sessionHash, factorId],
  );
}

async function storeRecoveryCodes(manager: EntityManager, { id }: UserEntity): Promise<RecoveryCodes> {
  const recoveryCodes = newRecoveryCodes();
  await manager.query('UPDATE registry.accounts SET recovery_hashes = $2 WHERE id = $1', [
    id,
    recoveryCodes.map((code) => recoveryHashOf(id, code)),
  ]);
  return { recoveryCodes };
}

/** With a record in the instance's audit log, and in that of each of the user's workspaces. */
async function recorded<Value>(
  manager: EntityManager,
  { id, email }: UserEntity,
  action: string,
  value: Value,
): Promise<Written<Value>> {
  const entry = { action, subject: email };
  const members = await manager.findBy(MemberEntity, { userId: id });
  const also = members.map(({ workspace }) => ({ ...entry, workspace }));
  return { ...entry, workspace: INSTANCE_CHAIN, value, change: {}, also };
}
