import { Column, Entity, PrimaryColumn } from 'typeorm';

/** A person who signs in. What they may do in each workspace is in their membership there. */
@Entity('accounts')
export class UserEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('text') email!: string;
  @Column('text') name!: string;
  @Column('text', { nullable: true }) passwordHash!: string | null;
  /** The password was set after a sign-in by the operator's link, so no workspace's admin has chosen it. */
  @Column('boolean', { default: false }) isVouchedFor!: boolean;
  /** New for each second factor. Saving a user does not write it, so that it cannot put an older one back. */
  @Column({ type: 'uuid', nullable: true, insert: false, update: false }) secondFactorId!: string | null;
}
