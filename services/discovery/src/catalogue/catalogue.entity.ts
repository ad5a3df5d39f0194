import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Failure } from '#contracts/errors';

@Entity('catalogues')
export class CatalogueEntity {
  @PrimaryColumn('uuid') connectionId!: string;
  /** The member whose catalogue this is, or SHARED. */
  @PrimaryColumn('text', { name: 'holder' }) owner!: string;
  @Column('text') workspace!: string;
  /** The registry revision that the two versions come from. A replica that is behind changes nothing. */
  @Column('bigint') revision!: number;
  @Column('text') endpointVersion!: string;
  @Column('text') accessVersion!: string;

  @Column('text', { nullable: true, select: false }) body!: string | null;
  /** The accepted definitions of tools. In the SHARED row, those of the whole server. */
  @Column('text', { nullable: true, select: false }) accepted!: string | null;
  /** In the SHARED row, the ids of the definitions that a manager accepted when told of their hidden text. */
  @Column('text', { array: true }) acceptedHidden!: string[];
  @Column('integer') pendingChanges!: number;
  @Column('timestamptz', { nullable: true }) changedAt!: Date | null;
  @Column('text', { nullable: true }) digest!: string | null;
  @Column('text', { nullable: true }) toolsDigest!: string | null;
  /** The last `toolsDigest` that went out as an event: the outbox for `tool-catalog-changed`. */
  @Column('text', { nullable: true }) announcedDigest!: string | null;
  @Column('integer', { nullable: true }) toolCount!: number | null;
  @Column('text', { nullable: true }) protocolVersion!: string | null;
  @Column('boolean') sendsChanges!: boolean;

  @Column('timestamptz', { nullable: true }) discoveredAt!: Date | null;
  /** When the last attempt that has ended began. */
  @Column('timestamptz', { nullable: true }) checkedAt!: Date | null;
  @Column('json', { nullable: true }) failure!: Failure | null;
  /** When an attempt last worked after one had failed. */
  @Column('timestamptz', { nullable: true }) recoveredAt!: Date | null;
  @Column('integer') failures!: number;
  @Column('json', { nullable: true }) circuitFailure!: Failure | null;
  @Column('timestamptz') refreshAt!: Date;
}
