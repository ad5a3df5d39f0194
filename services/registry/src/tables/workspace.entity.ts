import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { PersonalConnections } from '#admin/personal-connection.schema';
import type { Effect, Pause } from '#contracts/state';
import { ListedEntity } from './owned.entity.js';

@Entity('workspaces')
export class WorkspaceEntity extends ListedEntity {
  @PrimaryColumn('text') id!: string;
  @Column('text') name!: string;
  @Column('text') defaultEffect!: Effect;
  @Column('boolean') auditArguments!: boolean;
  @Column('boolean', { nullable: true }) auditResults!: true | null;
  @Column('boolean') sharePersonalArguments!: boolean;
  @Column('boolean') requireSecondFactor!: boolean;
  @Column('text', { array: true }) tokenForwardingOrigins!: string[];
  @Column('integer', { nullable: true }) markQuietSeconds!: number | null;
  @Column('jsonb', { nullable: true }) pause!: Pause | null;
  @Column('text') personalConnections!: PersonalConnections;
  @Column('uuid', { array: true }) personalGroupIds!: string[];
  @Column('text', { array: true }) personalHosts!: string[];
}
