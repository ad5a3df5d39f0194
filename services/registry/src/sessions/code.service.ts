import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { changeRecord, INSTANCE_CHAIN } from '#contracts/audit';
import { ToolgateError } from '#contracts/errors';
import { AuditTrail } from '#infrastructure/audit/audit-trail';
import { Database } from '#infrastructure/postgres/database';
import { MemberEntity } from '../tables/member.entity.js';
import type { UserEntity } from '../tables/user.entity.js';
import { forgetAttempts, takeAttempt } from './attempts.js';
import { FactorSealer } from './factor-sealer.js';
import { isAppCode, recoveryHashOf, stepOf } from './one-time-codes.js';

/** Guesses at codes are counted apart from those at the password, so that a right password gives no new ones. */
export const codesOf = (userId: string): string => `codes of ${userId}`;

/** Checks the codes of second factors. Each works once, on whichever replica. */
@Injectable()
export class CodeService {
  constructor(
    private readonly database: Database,
    private readonly sealer: FactorSealer,
    private readonly audit: AuditTrail,
  ) {}

  /**
   * Passes a user who has no second factor. Call it only once they have given a password or a link, so that a stranger
   * can neither learn who has one nor use up their guesses.
   */
  async check(user: UserEntity, code?: string): Promise<void> {
    if (!user.secondFactorId) return;
    if (!code)
      throw new ToolgateError(
        'second_factor_required',
        'This account has a second factor. Give the code of its authenticator app, or a recovery code, as "code".',
      );
    try {
      await this.database.acrossWorkspaces((manager) => takeAttempt(manager, codesOf(user.id)));
      await this.database.acrossWorkspaces(async (manager) => {
        await (isAppCode(code)
          ? this.spendAppCode(manager, user, code)
          : this.spendRecoveryCode(manager, user, code));
        await forgetAttempts(manager, codesOf(user.id));
      });
    } catch (error) {
      this.audit.count({ workspace: INSTANCE_CHAIN, code: 'second_factor_failed' });
      throw error;
    }
  }

  private async spendAppCode(
    manager: EntityManager,
    { id, secondFactorId }: UserEntity,
    code: string,
  ): Promise<void> {
    const [factor] = await manager.query<{ sealed: string; lastStep: number }[]>(
      `SELECT sealed_factor AS sealed, last_code_step AS "lastStep" FROM registry.accounts
       WHERE id = $1 AND second_factor_id = $2 FOR NO KEY UPDATE`,
      [id, secondFactorId],
    );
    if (!factor) throw wrongCode();
    const secret = this.sealer.openSecret(id, factor.sealed);
    if (!secret)
      throw new ToolgateError(
        'unauthenticated',
        "Your app's codes cannot be checked, since their key in Vault was replaced. Use a recovery code, or ask the operator to reset your second factor.",
      );
    const step = stepOf(secret, code);
    if (step === undefined || step <= factor.lastStep) throw wrongCode();
    await manager.query('UPDATE registry.accounts SET last_code_step = $2 WHERE id = $1', [id, step]);
  }

  private async spendRecoveryCode(
    manager: EntityManager,
    { id, email, secondFactorId }: UserEntity,
    code: string,
  ): Promise<void> {
    const [[spent]] = await manager.query<[{ codesLeft: number }[]]>(
      `UPDATE registry.accounts SET recovery_hashes = array_remove(recovery_hashes, $3)
       WHERE id = $1 AND second_factor_id = $2 AND $3 = ANY(recovery_hashes)
       RETURNING cardinality(recovery_hashes) AS "codesLeft"`,
      [id, secondFactorId, recoveryHashOf(id, code)],
    );
    if (!spent) throw wrongCode();
    const facts = { actor: email, action: 'person.recovery_code_used', subject: email, details: spent };
    for (const { workspace } of await manager.findBy(MemberEntity, { userId: id }))
      this.audit.record(changeRecord({ ...facts, workspace }));
  }
}

function wrongCode(): ToolgateError {
  return new ToolgateError('unauthenticated', 'The code is wrong, or has been used. Each works only once.');
}
