import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { hashKey } from '#contracts/keys';
import { Database } from '#infrastructure/postgres/database';
import { Sealer } from '#infrastructure/vault/sealer';
import { UserEntity } from '../tables/user.entity.js';

const LIFETIME_MS = 5 * 60_000;

interface Ticket {
  userId: string;
  passwordMark: string;
  expiresAt: number;
}

/**
 * A ticket says that a person has just given their password. The page that asks for their code carries it, so that it
 * need not carry the password.
 */
@Injectable()
export class TicketService {
  constructor(
    private readonly database: Database,
    private readonly sealer: Sealer,
  ) {}

  issue(pageId: string, user: UserEntity): string {
    const ticket: Ticket = {
      userId: user.id,
      passwordMark: markOf(user),
      expiresAt: Date.now() + LIFETIME_MS,
    };
    return this.sealer.seal(purposeOf(pageId), ticket);
  }

  async userOf(pageId: string, sealed: string): Promise<UserEntity> {
    const ticket = this.sealer.open<Ticket>(purposeOf(pageId), sealed);
    if (ticket && ticket.expiresAt > Date.now()) {
      const user = await this.database.acrossWorkspaces((manager) =>
        manager.findOneBy(UserEntity, { id: ticket.userId }),
      );
      if (user && markOf(user) === ticket.passwordMark) return user;
    }
    throw new ToolgateError('unauthenticated', 'That sign-in has run out. Give your password again.');
  }
}

const purposeOf = (pageId: string): string => `password given on ${pageId}`;
const markOf = ({ passwordHash, secondFactorId }: UserEntity): string =>
  hashKey(`${passwordHash} ${secondFactorId}`);
