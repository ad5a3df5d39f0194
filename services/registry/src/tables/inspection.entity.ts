import { Column, Entity } from 'typeorm';
import type { HookDetector } from '#contracts/inspections';
import type { Inspection } from '#contracts/state';
import { OwnedEntity } from './owned.entity.js';

/** The columns from `url` on are about its outside service, and null without one. */
@Entity('inspections')
export class InspectionEntity extends OwnedEntity implements Inspection {
  @Column('uuid', { nullable: true }) connectionId!: string | null;
  @Column('text') target!: string;
  @Column('text', { nullable: true }) name!: string | null;
  @Column('text') on!: Inspection['on'];
  @Column('jsonb') detect!: Inspection['detect'];
  @Column('text') action!: Inspection['action'];
  @Column('text') binary!: Inspection['binary'];
  /** The URL is masked, since it may itself be a credential. */
  @Column('text', { nullable: true }) url!: string | null;
  @Column('text', { nullable: true }) madeBy!: string | null;
  /** The management key with which the URL was given. The service ends with it. */
  @Column('uuid', { nullable: true }) parentId!: string | null;
  /** The admin who gave the URL or was last handed it. The service ends with them. */
  @Column('uuid', { nullable: true }) ownerId!: string | null;
}

export function serviceOf({ detect }: Pick<Inspection, 'detect'>): HookDetector | undefined {
  return detect.find((detector) => typeof detector === 'object' && 'secretId' in detector);
}

export function serviceSecretIds(inspection: Pick<Inspection, 'detect'>): string[] {
  const secretId = serviceOf(inspection)?.secretId;
  return secretId ? [secretId] : [];
}
