import { Injectable } from '@nestjs/common';
import { Any, ArrayOverlap, type EntityManager, IsNull, MoreThan, Not } from 'typeorm';
import type { SsoPreview } from '#admin/sso.schema';
import { Database } from '#infrastructure/postgres/database';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { ConnectionEntity } from '../tables/connection.entity.js';
import { IdentityEntity } from '../tables/identity.entity.js';
import { InspectionEntity } from '../tables/inspection.entity.js';
import { InvitationEntity } from '../tables/invitation.entity.js';
import { keyTitle, keyViews } from '../tables/key-views.js';
import { KeyEntity, liveKey } from '../tables/key.entity.js';
import { MemberEntity } from '../tables/member.entity.js';
import { OwnCredentialEntity } from '../tables/own-credential.entity.js';
import type { UserEntity } from '../tables/user.entity.js';
import { WebhookEntity } from '../tables/webhook.entity.js';

export type FirstSignIn = SsoPreview['firstSignIns'][number];

type Loss = [memberId: string, what: string];

/** Says in words what `UserHandoverService` would take from users at their first single sign-on. */
@Injectable()
export class LossService {
  constructor(
    private readonly database: Database,
    private readonly rpc: RpcClient,
  ) {}

  async of(users: UserEntity[]): Promise<FirstSignIn[]> {
    const members = await this.database.acrossWorkspaces((manager) =>
      manager.findBy(MemberEntity, { userId: Any(users.map(({ id }) => id)) }),
    );
    const losses = Map.groupBy(members.length > 0 ? await this.lossesOf(members) : [], ([id]) => id);
    const memberships = Map.groupBy(members, ({ userId }) => userId);
    return users.map(({ id, email, passwordHash }) => ({
      email,
      hasPassword: Boolean(passwordHash),
      losses: (memberships.get(id) ?? []).flatMap((member, _index, all) =>
        (losses.get(member.id) ?? []).map(([, what]) =>
          all.length > 1 ? `${what}, in ${member.workspace}` : what,
        ),
      ),
    }));
  }

  private async lossesOf(members: MemberEntity[]): Promise<Loss[]> {
    const memberIds = members.map(({ id }) => id);
    const signIns = await this.rpc.call('executor.grantsOfPeople', { memberIds });
    return this.database.acrossWorkspaces(async (manager) => {
      const entered = await manager.findBy(OwnCredentialEntity, { memberId: Any(memberIds) });
      const grants = [
        ...signIns.grants,
        ...entered.map(({ memberId, connectionId }) => ({ owner: memberId, connectionId })),
      ];
      const ownerId = Any(memberIds);
      const personal = await manager.findBy(ConnectionEntity, { ownerId });
      const signedInTo = await manager.findBy(ConnectionEntity, {
        id: Any(grants.map(({ connectionId }) => connectionId)),
        ownerId: IsNull(),
      });
      const labels = new Map(signedInTo.map(({ id, label }) => [id, label]));
      const invitations = await manager.findBy(InvitationEntity, {
        ownerId,
        expiresAt: MoreThan(new Date()),
      });
      return [
        ...(await keysAndWebhooksOf(manager, members)),
        ...personal.map(({ ownerId, kind, label }): Loss => [
          ownerId!,
          `The personal ${kind} "${label}" is switched off, and loses any credentials`,
        ]),
        ...grants
          .filter(({ connectionId }) => labels.has(connectionId))
          .map(({ owner, connectionId }): Loss => [
            owner,
            `The sign-in to "${labels.get(connectionId)}" ends`,
          ]),
        ...invitations.map(({ ownerId, email }): Loss => [ownerId!, `The invitation of ${email} ends`]),
      ];
    });
  }
}

/** Somebody who comes from an earlier provider loses only the keys in their own name. */
async function keysAndWebhooksOf(manager: EntityManager, members: MemberEntity[]): Promise<Loss[]> {
  const earlier = await manager.findBy(IdentityEntity, {
    userId: Any(members.map(({ userId }) => userId!)),
    issuer: Not(IsNull()),
  });
  const verified = new Set(earlier.map(({ userId }) => userId));
  const losingAll = new Set(members.filter(({ userId }) => !verified.has(userId!)).map(({ id }) => id));
  const live = { ...liveKey(), kind: Not('console' as const) };
  const keys = await manager.find(KeyEntity, {
    where: [
      { ...live, memberId: Any(members.map(({ id }) => id)) },
      { ...live, holderIds: ArrayOverlap([...losingAll]) },
    ],
    order: { position: 'ASC' },
  });
  const views = await keyViews(manager, keys);
  const webhooks = await manager.findBy(WebhookEntity, { ownerId: Any([...losingAll]) });
  const inspections = await manager.findBy(InspectionEntity, { ownerId: Any([...losingAll]) });
  return [
    ...keys.flatMap(({ memberId, holderIds }, index) =>
      [...new Set([...(memberId ? [memberId] : []), ...holderIds.filter((id) => losingAll.has(id))])].map(
        (id): Loss => [id, `The ${keyTitle({ ...views[index]!, person: null })} is revoked`],
      ),
    ),
    ...webhooks.map(({ ownerId, url }): Loss => [ownerId!, `The webhook to ${url} is removed`]),
    ...inspections.map(({ ownerId, url }): Loss => [
      ownerId!,
      `The outside service at ${url} ends, and the calls that it inspects fail`,
    ]),
  ];
}
