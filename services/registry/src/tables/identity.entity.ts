import { Column, Entity, PrimaryColumn } from 'typeorm';

/** Who a user is at the identity provider, and what the provider last said of them. */
@Entity('identities')
export class IdentityEntity {
  @PrimaryColumn('uuid', { name: 'account_id' }) userId!: string;
  /** Null once the operator has unlinked it. */
  @Column('text', { nullable: true }) issuer!: string | null;
  @Column('text') subject!: string;
  @Column('text', { array: true }) groups!: string[];
  /** The provider's refresh token, with which it is asked again. */
  @Column('text', { nullable: true }) sealedToken!: string | null;
  /** The provider's latest access and ID token, for token exchange. */
  @Column('text', { nullable: true }) sealedSignOn!: string | null;
  /** The provider has refused them, or has not confirmed them for too long. */
  @Column('boolean') lapsed!: boolean;
  @Column('timestamptz') confirmedAt!: Date;
  @Column('timestamptz', { nullable: true }) checkAt!: Date | null;
}

export function tokenPurposeOf(userId: string): string {
  return `sso refresh ${userId}`;
}
