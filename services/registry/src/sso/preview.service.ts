import { Injectable } from '@nestjs/common';
import { IsNull, Not } from 'typeorm';
import type { SsoPreview } from '#admin/sso.schema';
import { Database } from '#infrastructure/postgres/database';
import { IdentityEntity } from '../tables/identity.entity.js';
import { MemberEntity } from '../tables/member.entity.js';
import { findSso, isSameClient, mappingsFor, roleFrom, type SsoSettings } from '../tables/sso.entity.js';
import { UserEntity } from '../tables/user.entity.js';
import { LossService } from './loss.service.js';

/** Whom new settings of single sign-on, or its end, would concern. It changes nothing. */
@Injectable()
export class PreviewService {
  constructor(
    private readonly database: Database,
    private readonly losses: LossService,
  ) {}

  async of(next: SsoSettings | null): Promise<SsoPreview> {
    const { current, users, identities, members } = await this.database.acrossWorkspaces(async (manager) => ({
      current: await findSso(manager),
      users: await manager.find(UserEntity, { order: { email: 'ASC' } }),
      identities: new Map((await manager.find(IdentityEntity)).map((each) => [each.userId, each])),
      members: await manager.find(MemberEntity, {
        where: { userId: Not(IsNull()) },
        order: { email: 'ASC', workspace: 'ASC' },
      }),
    }));
    const whoIs = (fate: Fate): SsoPreview['suspended'] => {
      const found = members.filter(
        (each) => fateOf(each, identities.get(each.userId!), current, next) === fate,
      );
      return [...Map.groupBy(found, ({ email }) => email)].map(([email, memberships]) => ({
        email,
        workspaces: memberships.map(({ workspace }) => workspace),
      }));
    };
    const memberUserIds = new Set(members.map(({ userId }) => userId));
    const unlinked = users.filter(
      ({ id }) => next && memberUserIds.has(id) && identities.get(id)?.issuer !== next.issuer,
    );
    const endsPasswords = next?.passwordSignIn === false && current?.passwordSignIn !== false;
    return {
      suspended: whoIs('suspended'),
      demoted: whoIs('demoted'),
      signedOut: unlinked.filter(({ id }) => endsPasswords && !identities.has(id)).map(({ email }) => email),
      firstSignIns: (await this.losses.of(unlinked)).filter(
        ({ hasPassword, losses }) => hasPassword || losses.length > 0,
      ),
    };
  }
}

type Fate = 'suspended' | 'demoted' | 'unchanged';

function fateOf(
  { workspace, role, suspended, ssoGroupIds }: MemberEntity,
  identity: IdentityEntity | undefined,
  current: SsoSettings | null,
  next: SsoSettings | null,
): Fate {
  if (!identity || suspended) return 'unchanged';
  if (!isSameClient(current, next)) return 'suspended';
  const [before, after] = [current, next].map((sso) =>
    mappingsFor(sso, identity.groups).filter((mapping) => mapping.workspace === workspace),
  );
  if (after!.length === 0) return ssoGroupIds ? 'suspended' : 'unchanged';
  // An invited admin whom a mapping already matches has kept the role as the last one.
  const isKept = !ssoGroupIds && before!.length > 0;
  return role === 'admin' && roleFrom(after!) !== 'admin' && !isKept ? 'demoted' : 'unchanged';
}
