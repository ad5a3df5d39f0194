import { Column, Entity, IsNull } from 'typeorm';
import type { BaseConnection, ConnectionKind, Effect } from '#contracts/state';
import { Names } from './names.js';
import { OwnedEntity } from './owned.entity.js';

type DroppedAuth = Pick<BaseConnection, 'authType' | 'oauth'> & { authHeaderNames: string[] };

/** What keeps a personal connection disabled against its owner's will. */
export interface Stop {
  reason: string;
  byAdmin: boolean;
  /** What `enabled` goes back to when the stop ends. */
  wasEnabled: boolean;
}

@Entity('connections')
export class ConnectionEntity extends OwnedEntity implements BaseConnection {
  @Column('text') kind!: ConnectionKind;
  @Column('uuid', { nullable: true }) ownerId!: string | null;
  @Column('text') label!: string;
  @Column('text') name!: string;
  @Column('text') description!: string;
  @Column('text', { nullable: true }) providerId!: string | null;
  @Column('text', { nullable: true }) tenant!: string | null;
  @Column('text') url!: string;
  @Column('uuid', { nullable: true }) urlSecretId!: string | null;
  @Column('jsonb', { nullable: true }) headers!: BaseConnection['headers'];
  @Column('jsonb', { nullable: true }) program!: BaseConnection['program'];
  @Column('text') authType!: BaseConnection['authType'];
  @Column('text', { array: true }) authHeaderNames!: string[];
  @Column('uuid', { nullable: true }) authSecretId!: string | null;
  @Column('text', { nullable: true }) authGrant!: BaseConnection['authGrant'];
  /** The member who entered the credential. Null for the admin key, and where it is not known. */
  @Column('uuid', { nullable: true }) authEnteredBy!: string | null;
  @Column('jsonb', { nullable: true }) oauth!: BaseConnection['oauth'];
  @Column('jsonb', { nullable: true }) clientCertificate!: BaseConnection['clientCertificate'];
  @Column('text', { nullable: true }) scopeChangedAt!: string | null;
  /** How it authenticated before its credential was taken from it, without any secret. */
  @Column('jsonb', { nullable: true }) droppedAuth!: DroppedAuth | null;
  @Column('boolean', { nullable: true }) assertIdentity!: true | null;
  @Column('boolean') enabled!: boolean;
  @Column('jsonb', { nullable: true }) stop!: Stop | null;
  @Column('text') availability!: BaseConnection['availability'];
  @Column('text', { array: true, nullable: true }) allowedTools!: string[] | null;
  @Column('json', { nullable: true }) toolShapes!: BaseConnection['toolShapes'];
  @Column('jsonb', { nullable: true }) listedOperations!: BaseConnection['listedOperations'];
  @Column('text', { nullable: true }) defaultEffect!: Effect | null;
  @Column('jsonb') riskClasses!: BaseConnection['riskClasses'];
  @Column('jsonb') formerRiskClasses!: BaseConnection['formerRiskClasses'];
  @Column('jsonb', { nullable: true }) labels!: BaseConnection['labels'];
  @Column('text', { array: true, nullable: true }) unconfirmedLabels!: string[] | null;
  @Column('text') acceptChanges!: BaseConnection['acceptChanges'];
  @Column('text') sessionMode!: BaseConnection['sessionMode'];
  @Column('integer', { nullable: true }) callTimeoutSeconds!: number | null;
  @Column('integer', { nullable: true }) maxConcurrentCalls!: number | null;
  @Column('integer', { nullable: true }) rateLimitPerSecond!: number | null;
  @Column('boolean', { nullable: true }) auditArguments!: boolean | null;
  @Column('boolean', { nullable: true }) auditResults!: boolean | null;
}

export const connectionDefaults = {
  kind: 'server',
  description: '',
  providerId: null,
  tenant: null,
  headers: null,
  program: null,
  clientCertificate: null,
  authGrant: null,
  scopeChangedAt: null,
  droppedAuth: null,
  assertIdentity: null,
  enabled: true,
  stop: null,
  availability: 'granted',
  allowedTools: null,
  toolShapes: null,
  listedOperations: null,
  defaultEffect: null,
  riskClasses: {},
  formerRiskClasses: {},
  labels: null,
  unconfirmedLabels: null,
  acceptChanges: 'manual',
  sessionMode: 'caller',
  callTimeoutSeconds: null,
  maxConcurrentCalls: null,
  rateLimitPerSecond: null,
  auditArguments: null,
  auditResults: null,
} as const;

export const sharedNames = {
  server: new Names(ConnectionEntity, 'label', 'shared server', { ownerId: IsNull(), kind: 'server' }),
  account: new Names(ConnectionEntity, 'label', 'shared account', { ownerId: IsNull(), kind: 'account' }),
  any: new Names(ConnectionEntity, 'label', 'shared server or account', { ownerId: IsNull() }),
};

export function lacksCredential({ droppedAuth }: ConnectionEntity): boolean {
  return droppedAuth !== null;
}

export function secretIdsOf({
  urlSecretId,
  authSecretId,
  clientCertificate,
}: Pick<BaseConnection, 'urlSecretId' | 'authSecretId'> &
  Partial<Pick<BaseConnection, 'clientCertificate'>>): (string | null)[] {
  return [urlSecretId, authSecretId, clientCertificate?.secretId ?? null];
}

export function hostedSecretIdsOf({ program }: Pick<BaseConnection, 'program'>): string[] {
  return Object.values(program?.secrets ?? {}).map(({ secretId }) => secretId);
}
