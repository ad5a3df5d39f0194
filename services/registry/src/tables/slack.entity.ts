import { Column, Entity } from 'typeorm';
import type { SlackApp } from '#contracts/state';
import { OwnedEntity } from './owned.entity.js';

@Entity('slack_apps')
export class SlackAppEntity extends OwnedEntity implements SlackApp {
  @Column('uuid') secretId!: string;
  @Column('text') botId!: string;
  @Column('text') teamId!: string;
  @Column('text') team!: string;
  @Column('text') channel!: string;
  @Column('text') savedBy!: string;
}

/** The Slack user who decides as a person. A code that waits to be sent is a row too, so that it ends as a link would. */
@Entity('slack_links')
export class SlackLinkEntity extends OwnedEntity {
  @Column('uuid') memberId!: string;
  @Column('text') teamId!: string;
  /** Exactly one of these two is set. */
  @Column('text', { nullable: true }) userId!: string | null;
  @Column('text', { nullable: true }) codeHash!: string | null;
  @Column('text', { nullable: true }) vouchedBy!: string | null;
  /** The admin on whose word it was made, and with whom it ends. */
  @Column('uuid', { nullable: true }) ownerId!: string | null;
  /** The management key that it was made with, and ends with. */
  @Column('uuid', { nullable: true }) parentId!: string | null;
}
