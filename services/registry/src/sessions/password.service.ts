import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { hash, verify } from '@node-rs/argon2';
import { INSTANCE_CHAIN } from '#contracts/audit';
import { ToolgateError } from '#contracts/errors';
import { AuditTrail } from '#infrastructure/audit/audit-trail';
import { Database } from '#infrastructure/postgres/database';
import { forbidden } from '../access/actor.js';
import { SsoEntity } from '../tables/sso.entity.js';
import { UserEntity } from '../tables/user.entity.js';
import { forgetAttempts, takeAttempt, tooManyAttempts } from './attempts.js';

const MIN_PASSWORD_LENGTH = 12;
/** Each check takes 19 MiB and a core for some milliseconds. */
const MAX_CONCURRENT_CHECKS = 16;

/** Hashes and checks passwords (Argon2id), and slows down guessing across replicas. */
@Injectable()
export class PasswordService {
  /** This is checked when no user has the address, so that the time taken does not show which addresses are known. */
  private readonly decoy = hash(randomUUID());
  private checking = 0;

  constructor(
    private readonly database: Database,
    private readonly audit: AuditTrail,
  ) {}

  async hashOfNew(password: string): Promise<string> {
    await this.refuseIfOff();
    if (password.length < MIN_PASSWORD_LENGTH) {
      throw new ToolgateError(
        'invalid_request',
        `A password needs at least ${MIN_PASSWORD_LENGTH} characters.`,
      );
    }
    return hash(password);
  }

  async check(email: string, password: string): Promise<UserEntity> {
    await this.refuseIfOff();
    try {
      if (++this.checking > MAX_CONCURRENT_CHECKS) throw tooManyAttempts(1);
      await this.database.acrossWorkspaces((manager) => takeAttempt(manager, email));
      const user = await this.database.acrossWorkspaces((manager) =>
        manager.findOneBy(UserEntity, { email }),
      );
      const isRight = await verify(user?.passwordHash ?? (await this.decoy), password);
      if (!user || !isRight)
        throw new ToolgateError('unauthenticated', 'The email address or the password is wrong.');
      await this.forgetAttempts(email);
      return user;
    } catch (error) {
      this.audit.count({ workspace: INSTANCE_CHAIN, code: 'sign_in_failed' });
      throw error;
    } finally {
      this.checking--;
    }
  }

  async forgetAttempts(email: string): Promise<void> {
    await this.database.acrossWorkspaces((manager) => forgetAttempts(manager, email));
  }

  private async refuseIfOff(): Promise<void> {
    const isOff = await this.database.acrossWorkspaces((manager) =>
      manager.existsBy(SsoEntity, { passwordSignIn: false }),
    );
    if (isOff) throw forbidden('Passwords are turned off here. Use single sign-on.');
  }
}
