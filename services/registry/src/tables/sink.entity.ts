import { Column, Entity } from 'typeorm';
import type { SinkView } from '#admin/sink.schema';
import { type Sink, sinkSchema } from '#contracts/state';
import { Names } from './names.js';
import { OwnedEntity } from './owned.entity.js';

@Entity('sinks')
export class SinkEntity extends OwnedEntity {
  @Column('text') name!: string;
  @Column('text') type!: Sink['type'];
  /** Masked. */
  @Column('text') url!: string;
  /** The URL and the headers are two secrets, since the registry cannot read one back to change a part of it. */
  @Column('uuid') urlSecretId!: string;
  @Column('text', { array: true }) headerNames!: string[];
  @Column('uuid', { nullable: true }) headersSecretId!: string | null;
  @Column('text') from!: SinkView['from'];
  @Column('text') madeBy!: string;
  /** The management key with which its destination was last set or adopted. */
  @Column('uuid', { nullable: true }) parentId!: string | null;
  /** The admin who did that. */
  @Column('uuid', { nullable: true }) ownerId!: string | null;
  /** How that key or that admin's access has ended. */
  @Column('text', { nullable: true }) orphaned!: string | null;
}

export const sinkNames = new Names(SinkEntity, 'name', 'sink');

export function sinkState(sink: SinkEntity): Sink {
  return sinkSchema.parse({ ...sink, since: sink.from === 'now' ? sink.createdAt.toISOString() : null });
}
