import { Column, Entity } from 'typeorm';
import type { Effect, Rule } from '#contracts/state';
import { IsoTimeColumn } from './iso-time.js';
import { OwnedEntity } from './owned.entity.js';

@Entity('rules')
export class RuleEntity extends OwnedEntity implements Rule {
  @Column('uuid', { nullable: true }) connectionId!: string | null;
  @Column('text') target!: string;
  @Column('text') effect!: Effect;
  @Column('uuid', { nullable: true }) agentId!: string | null;
  @Column('uuid', { nullable: true }) groupId!: string | null;
  @Column('uuid', { nullable: true }) memberId!: string | null;
  @Column('boolean') isOwn!: boolean;
  @Column('text', { nullable: true }) condition!: string | null;
  @Column('text') approver!: Rule['approver'];
  @Column('boolean') fromApproval!: boolean;
  @Column('text', { nullable: true }) name!: string | null;
  @Column('text', { nullable: true }) message!: string | null;
  @IsoTimeColumn() expiresAt!: string | null;
  @Column('text', { nullable: true }) mode!: Rule['mode'];
  @Column('jsonb', { nullable: true }) approvers!: Rule['approvers'];
  @Column('integer', { nullable: true }) holdSeconds!: number | null;
  @Column('integer', { nullable: true }) approvalExpirySeconds!: number | null;
}
