import { Column, Entity } from 'typeorm';
import type { Quota } from '#contracts/state';
import { OwnedEntity } from './owned.entity.js';

@Entity('quotas')
export class QuotaEntity extends OwnedEntity implements Quota {
  @Column('uuid', { nullable: true }) connectionId!: string | null;
  @Column('text') target!: string;
  @Column('uuid', { nullable: true }) agentId!: string | null;
  @Column('uuid', { nullable: true }) groupId!: string | null;
  @Column('uuid', { nullable: true }) memberId!: string | null;
  @Column('text', { nullable: true }) per!: Quota['per'];
  @Column('double precision') limit!: number;
  @Column('integer') window!: number;
  @Column('text', { nullable: true }) sum!: string | null;
  @Column('text', { nullable: true }) name!: string | null;
  @Column('text', { nullable: true }) message!: string | null;
  @Column('text', { nullable: true }) mode!: Quota['mode'];
}
