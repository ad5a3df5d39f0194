import { Injectable } from '@nestjs/common';
import { Any } from 'typeorm';
import type { EditPreview, SignIn } from '#admin/connection.schema';
import { takesOwnCredential } from '#auth/auth-modes';
import { SHARED } from '#contracts/catalogue';
import type { Page } from '#contracts/page';
import { Database } from '#infrastructure/postgres/database';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import type { ConnectionEntity } from '../tables/connection.entity.js';
import { MemberEntity } from '../tables/member.entity.js';
import { OwnCredentialEntity, ownVersionOf } from '../tables/own-credential.entity.js';
import type { CredentialPlan } from './credential-plan.js';
import { changesOrigin, dropsCredential, endsGrants } from './edit-effects.js';

/** Says beforehand what editing or removing a connection would cost, and whom. */
@Injectable()
export class LossService {
  constructor(
    private readonly database: Database,
    private readonly rpc: RpcClient,
  ) {}

  /** `program` is what a hosted server would run. */
  async preview(
    connection: ConnectionEntity,
    plan: CredentialPlan,
    program = connection.program,
  ): Promise<EditPreview> {
    const ends = takesOwnCredential(connection)
      ? ownVersionOf({ ...connection, ...plan.credential, program }) !== ownVersionOf(connection)
      : endsGrants(connection, plan);
    return {
      endedSignIns: ends ? (await this.signIns(connection)).items : [],
      dropsCredential: dropsCredential(connection, plan),
      lapsedRisks: changesOrigin(connection, plan) ? Object.keys(connection.riskClasses).length : 0,
    };
  }

  async signIns(connection: ConnectionEntity): Promise<Page<SignIn>> {
    const { workspace, ownerId } = connection;
    const owners = await this.ownersOf(connection);
    if (owners.length === 0) return { items: [], nextCursor: null };
    const ids = owners.flatMap((owner) => (owner === SHARED ? (ownerId ?? []) : owner));
    const people = await this.database.inWorkspace(workspace, (manager) =>
      manager.find(MemberEntity, { where: { id: Any(ids) }, order: { email: 'ASC' } }),
    );
    const shared = owners.includes(SHARED) && !ownerId ? [{ person: null }] : [];
    return { items: [...shared, ...people.map(({ email }) => ({ person: email }))], nextCursor: null };
  }

  private async ownersOf(connection: ConnectionEntity): Promise<string[]> {
    const ref = { workspace: connection.workspace, connectionId: connection.id };
    if (connection.authType === 'oauth') return (await this.rpc.call('executor.listGrantOwners', ref)).owners;
    if (!takesOwnCredential(connection)) return [];
    const entered = await this.database.inWorkspace(ref.workspace, (manager) =>
      manager.findBy(OwnCredentialEntity, ref),
    );
    return entered.map(({ memberId }) => memberId);
  }
}
