import { Column, Entity } from 'typeorm';
import type { Webhook } from '#contracts/state';
import { Names } from './names.js';
import { OwnedEntity } from './owned.entity.js';

@Entity('webhooks')
export class WebhookEntity extends OwnedEntity implements Webhook {
  @Column('text') name!: string;
  /** The URL is masked, since some, such as Slack's, are themselves the credential. */
  @Column('text') url!: string;
  @Column('uuid') secretId!: string;
  @Column('text', { array: true }) events!: string[];
  @Column('text') format!: Webhook['format'];
  /** The maker's name, which is kept after they have gone. Null if it was not recorded. */
  @Column('text', { nullable: true }) madeBy!: string | null;
  /** The management key that it was made with, and ends with. */
  @Column('uuid', { nullable: true }) parentId!: string | null;
  /** The admin who made it or was last handed it, and with whom it ends. */
  @Column('uuid', { nullable: true }) ownerId!: string | null;
}

export const webhookNames = new Names(WebhookEntity, 'name', 'webhook');
