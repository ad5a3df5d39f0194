import { Injectable } from '@nestjs/common';
import { Any } from 'typeorm';
import type { EditPreview, SignIn } from '#admin/connection.schema';
import { SHARED } from '#contracts/catalogue';
import type { Page } from '#contracts/page';
import { Database } from '#infrastructure/postgres/database';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import type { ConnectionEntity } from '../tables/connection.entity.js';
import { MemberEntity } from '../tables/member.entity.js';
import type { CredentialPlan } from './credential-plan.js';
import { changesOrigin, dropsCredential, endsGrants } from './edit-effects.js';

/** Says beforehand what editing or removing a connection would cost, and whom. */
@Injectable()
export class LossService {
  constructor(
    private readonly database: Database,
    private readonly rpc: RpcClient,
  ) {}

  async preview(connection: ConnectionEntity, plan: CredentialPlan): Promise<EditPreview> {
    return {
      endedSignIns: endsGrants(connection, plan) ? (await this.signIns(connection)).items : [],
      dropsCredential: dropsCredential(connection, plan),
      lapsedRisks: changesOrigin(connection, plan) ? Object.keys(connection.riskClasses).length : 0,
    };
  }

  async signIns({ workspace, id, ownerId, authType }: ConnectionEntity): Promise<Page<SignIn>> {
    if (authType !== 'oauth') return { items: [], nextCursor: null };
    const { owners } = await this.rpc.call('executor.listGrantOwners', { workspace, connectionId: id });
    const ids = owners.flatMap((owner) => (owner === SHARED ? (ownerId ?? []) : owner));
    const people = await this.database.inWorkspace(workspace, (manager) =>
      manager.find(MemberEntity, { where: { id: Any(ids) }, order: { email: 'ASC' } }),
    );
    const shared = owners.includes(SHARED) && !ownerId ? [{ person: null }] : [];
    return { items: [...shared, ...people.map(({ email }) => ({ person: email }))], nextCursor: null };
  }
}
