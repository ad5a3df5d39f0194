import { Column, Entity, type FindOptionsWhere, IsNull, MoreThan, Or } from 'typeorm';
import { type Key, keySchema, type Workload } from '#contracts/state';
import { OwnedEntity } from './owned.entity.js';

@Entity('keys')
export class KeyEntity extends OwnedEntity {
  @Column('text') kind!: Key['kind'];
  @Column('text') name!: string;
  @Column('uuid', { nullable: true }) agentId!: string | null;
  @Column('uuid', { nullable: true }) memberId!: string | null;
  @Column('uuid', { array: true }) agentIds!: string[];
  @Column('uuid', { array: true }) groupIds!: string[];
  @Column('boolean') canDecide!: boolean;
  @Column('boolean') allowTools!: boolean;
  @Column('text') hash!: string;
  /** The first characters, by which a person recognises the key. */
  @Column('text') prefix!: string;
  @Column('timestamptz', { nullable: true }) expiresAt!: Date | null;
  @Column('timestamptz', { nullable: true }) revokedAt!: Date | null;
  /** The maker's name, which is kept after they have gone. Null if it was not recorded. */
  @Column('text', { nullable: true }) madeBy!: string | null;
  /** The management key that it was made with, and ends with. */
  @Column('uuid', { nullable: true }) parentId!: string | null;
  /** The member who made it or was last handed it, and with whom it ends. Null for a key in a person's name. */
  @Column('uuid', { nullable: true }) ownerId!: string | null;
  /** Everybody who has had the key's secret: member ids, or the operator. */
  @Column('text', { array: true, default: '{}' }) holderIds!: string[];
  /** The addresses of holders who have been removed, so that they count as holders again if they come back. */
  @Column('text', { array: true, default: '{}' }) removedHolders!: string[];
  /** Only `KeyUseService` writes this, so that saving a key cannot put an older time back. */
  @Column({ type: 'timestamptz', nullable: true, update: false }) lastUsedAt!: Date | null;
  /** Of an authorised client: the origin to which its access was sent, and the host of its metadata document. */
  @Column('text', { nullable: true }) address!: string | null;
  @Column('text', { nullable: true }) publisher!: string | null;
  @Column('jsonb', { nullable: true }) workload!: Workload | null;
  @Column('uuid', { nullable: true }) firstId!: string | null;
  @Column('uuid', { nullable: true }) replacedBy!: string | null;
  @Column('boolean', { default: false }) rotatedItself!: boolean;
}

/** The condition for keys that are neither revoked nor expired. */
export function liveKey(): FindOptionsWhere<KeyEntity> {
  return { revokedAt: IsNull(), expiresAt: Or(IsNull(), MoreThan(new Date())) };
}

export function keyState(key: KeyEntity): Key {
  return keySchema.parse({
    ...key,
    expiresAt: key.expiresAt?.toISOString() ?? null,
    revokedAt: key.revokedAt?.toISOString() ?? null,
  });
}
