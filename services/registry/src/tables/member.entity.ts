import { Column, Entity, type EntityManager } from 'typeorm';
import { z } from 'zod';
import type { Member, Pause, Role } from '#contracts/state';
import { Names } from './names.js';
import { OwnedEntity } from './owned.entity.js';
import { findOrRefuse } from './queries.js';

@Entity('members')
export class MemberEntity extends OwnedEntity implements Member {
  @Column('text') email!: string;
  @Column('text') role!: Role;
  /** Set when an invitation is accepted. A person for whom only a platform acts needs none. */
  @Column('uuid', { name: 'account_id', nullable: true }) userId!: string | null;
  @Column('uuid', { array: true }) groupIds!: string[];
  @Column('jsonb') switches!: Record<string, boolean>;
  @Column('boolean') suspended!: boolean;
  /** Only `VerifiedAddresses` writes it. */
  @Column({ type: 'boolean', nullable: true, insert: false, update: false }) emailVerified!: true | null;
  @Column('jsonb', { nullable: true }) pause!: Pause | null;
  /** When the operator last freed this address for another person. Calls before then were somebody else's. */
  @Column('timestamptz', { nullable: true }) heldSince!: Date | null;
  /** The part of `groupIds` that single sign-on gave. Null unless a mapping decides this membership. */
  @Column('uuid', { array: true, nullable: true }) ssoGroupIds!: string[] | null;
}

export const memberNames = new Names(MemberEntity, 'email', 'person');

/** `person` is an email address or an id. */
export function findMember(manager: EntityManager, workspace: string, person: string): Promise<MemberEntity> {
  return z.uuid().safeParse(person).success
    ? findOrRefuse(manager, MemberEntity, { workspace, id: person }, `person ${person}`)
    : memberNames.find(manager, workspace, person.toLowerCase());
}
