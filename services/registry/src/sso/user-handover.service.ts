import { Injectable } from '@nestjs/common';
import { INSTANCE_CHAIN } from '#contracts/audit';
import { Database } from '#infrastructure/postgres/database';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { ChangeLog } from '../changes/change-log.js';
import { Cascade } from '../endings/cascade.js';
import { MemberEntity } from '../tables/member.entity.js';
import type { UserEntity } from '../tables/user.entity.js';

/** When another person may come to sign in as a user, neither of the two may be left with the other's credentials. */
@Injectable()
export class UserHandoverService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
    private readonly rpc: RpcClient,
  ) {}

  /** Ends all that a password reset ends, and also takes away the user's upstream grants and stored credentials. */
  async clear(
    user: UserEntity,
    authorName: string,
    reason: string,
    options?: { keepsAutomation: boolean; keepsSessions: boolean },
  ): Promise<void> {
    const members = await this.database.acrossWorkspaces((manager) =>
      manager.findBy(MemberEntity, { userId: user.id }),
    );
    if (members.length === 0) return;
    await this.changes.writeAcross({ workspace: INSTANCE_CHAIN, name: authorName }, async (manager) => {
      const cascade = new Cascade(manager);
      await cascade.userReset(user, reason, options);
      await cascade.clearPersonalCredentials(members);
      const entry = { action: 'person.credentials_revoked', subject: user.email, details: { reason } };
      return cascade.addTo({
        ...entry,
        value: undefined,
        change: {},
        also: members.map(({ workspace }) => ({ ...entry, workspace })),
      });
    });
    for (const { id: memberId, workspace } of members)
      await this.rpc.call('executor.disconnectPerson', { workspace, memberId });
  }
}
