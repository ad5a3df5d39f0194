import { Any, ArrayContains, type EntityManager, type EntityTarget, type FindOptionsWhere } from 'typeorm';
import type { JsonObject } from '#contracts/json';
import {
  type Connection,
  connectionSchema,
  type Inspection,
  inspectionSchema,
  type Key,
} from '#contracts/state';
import type { AuditEntry, Written } from '../changes/change-log.js';
import { replaceSecrets } from '../secrets/unused-secrets.js';
import { AgentEntity } from '../tables/agent.entity.js';
import { ConnectionEntity, hostedSecretIdsOf, secretIdsOf } from '../tables/connection.entity.js';
import { GroupEntity } from '../tables/group.entity.js';
import { inspectionEntry } from '../tables/inspection-views.js';
import { InspectionEntity, serviceOf, serviceSecretIds } from '../tables/inspection.entity.js';
import { InvitationEntity } from '../tables/invitation.entity.js';
import { keyRecords } from '../tables/key-views.js';
import { KeyEntity, keyState, liveKey } from '../tables/key.entity.js';
import { MemberEntity } from '../tables/member.entity.js';
import { OwnCredentialEntity } from '../tables/own-credential.entity.js';
import type { OwnedEntity } from '../tables/owned.entity.js';
import { findIds } from '../tables/queries.js';
import { QuotaEntity } from '../tables/quota.entity.js';
import { RuleEntity } from '../tables/rule.entity.js';
import { endSessions } from '../tables/session-queries.js';
import { SinkEntity } from '../tables/sink.entity.js';
import { SlackLinkEntity } from '../tables/slack.entity.js';
import type { UserEntity } from '../tables/user.entity.js';
import { WebhookEntity } from '../tables/webhook.entity.js';
import { deleteRulesThrough } from './agent-rules.js';
import { findHeir } from './heir.js';

type Where<Entity> = FindOptionsWhere<Entity> | FindOptionsWhere<Entity>[];

type Origin = Pick<FindOptionsWhere<KeyEntity>, 'ownerId' | 'parentId'>;

const withoutCredentials: Partial<ConnectionEntity> = {
  enabled: false,
  urlSecretId: null,
  authType: 'none',
  authHeaderNames: [],
  authSecretId: null,
  clientCertificate: null,
  authGrant: null,
  oauth: null,
};

/**
 * Decides what ends together, within one write. Keys, invitations, webhooks and Slack links record the member and the
 * management key that they came from, and end when those do. Each such ending gets an audit record with its reason.
 *
 * PostgreSQL deletes the rules and quotas of a removed thing by its foreign keys. They are looked up first, since executors must
 * be told their ids.
 */
export class Cascade {
  private readonly changedKeys = new Map<string, Key>();
  private readonly changedConnections: Connection[] = [];
  private readonly changedInspections: Inspection[] = [];
  private readonly removedIds = new Set<string>();
  private readonly entries: AuditEntry[] = [];

  constructor(private readonly manager: EntityManager) {}

  /** Adds all that has ended to the state change and the audit records of a write. */
  addTo<Value>(written: Written<Value>): Written<Value> {
    const { keys = [], connections = [], removed = [] } = written.change;
    const changed = this.changedKeys.values().filter(({ id }) => !this.removedIds.has(id));
    return {
      ...written,
      change: {
        ...written.change,
        keys: [...keys, ...changed],
        connections: [...connections, ...this.changedConnections],
        ...(this.changedInspections.length > 0 && { inspections: this.changedInspections }),
        removed: [...removed, ...this.removedIds],
      },
      also: [...(written.also ?? []), ...this.entries],
    };
  }

  async keyRevoked({ id }: KeyEntity, title: string, successorIds: string[] = []): Promise<void> {
    const reason = `it came from the ${title}, which was revoked`;
    await this.revokeKeys([{ parentId: id }, { id: Any(successorIds) }], reason);
    await this.endAdminWork({ parentId: id }, reason);
  }

  /** A key was issued for what the agent reached at the time, so no key keeps the agent once its kind has changed. */
  async agentKindChanged({ id, name, kind, workspace }: AgentEntity): Promise<void> {
    const reason = `the agent ${name} became a ${kind} agent`;
    await this.revokeKeys({ agentId: id }, reason);
    const naming = await this.findLiveKeys({ workspace, agentIds: ArrayContains([id]) });
    const [ofOthersToo, ofThisAlone] = [
      naming.filter(({ agentIds }) => agentIds.length > 1),
      naming.filter(({ agentIds }) => agentIds.length === 1),
    ];
    await this.revokeKeys({ id: Any(ofThisAlone.map((key) => key.id)) }, reason);
    for (const key of ofOthersToo) key.agentIds = key.agentIds.filter((other) => other !== id);
    await this.saveKeys(ofOthersToo);
    await this.record(ofOthersToo, 'key.narrowed', { reason });
  }

  /** A portable agent has keys in other workspaces, so this needs a write across them. */
  async removeAgent(agent: AgentEntity): Promise<void> {
    const { id, name } = agent;
    await this.revokeKeys({ agentId: id }, `the agent ${name} was removed`);
    await this.deleteKeys({ agentId: id });
    await this.deleteWithRules(AgentEntity, id, { agentId: id });
    for (const ruleId of await deleteRulesThrough(this.manager, agent)) this.removedIds.add(ruleId);
  }

  async removeGroup(id: string): Promise<void> {
    await this.deleteWithRules(GroupEntity, id, { groupId: id });
  }

  async removeConnection(connection: ConnectionEntity): Promise<void> {
    const { id, workspace } = connection;
    for (const inspection of await this.manager.findBy(InspectionEntity, { connectionId: id }))
      await this.removeInspection(inspection);
    await this.endOwnCredentials({ connectionId: id }, `${connection.label} was removed`);
    await this.deleteWithRules(ConnectionEntity, id, { connectionId: id });
    await this.manager.query(
      'UPDATE registry.groups SET connection_ids = array_remove(connection_ids, $1) WHERE $1 = ANY(connection_ids)',
      [id],
    );
    await replaceSecrets(this.manager, workspace, secretIdsOf(connection), []);
    await replaceSecrets(this.manager, workspace, hostedSecretIdsOf(connection), [], { isHosted: true });
  }

  /** Resolves to the ids of their secrets. Without a reason it is the person's own doing, which their write records. */
  async endOwnCredentials(where: Where<OwnCredentialEntity>, reason?: string): Promise<string[]> {
    const ended = await this.manager.findBy(OwnCredentialEntity, where);
    for (const { id, workspace, connectionId, memberId, secretIds, isHosted } of ended) {
      await this.manager.delete(OwnCredentialEntity, id);
      await replaceSecrets(this.manager, workspace, Object.values(secretIds), [], { isHosted });
      this.removedIds.add(id);
      if (!reason) continue;
      const { kind, label } = await this.manager.findOneByOrFail(ConnectionEntity, { id: connectionId });
      const { email } = await this.manager.findOneByOrFail(MemberEntity, { id: memberId });
      const details = { person: email, reason };
      this.entries.push({ workspace, action: `${kind}.credential_ended`, subject: label, details });
    }
    return ended.flatMap(({ secretIds }) => Object.values(secretIds));
  }

  async removeWebhook({ id, workspace, secretId }: WebhookEntity): Promise<void> {
    await this.manager.delete(WebhookEntity, id);
    await replaceSecrets(this.manager, workspace, [secretId], []);
    this.removedIds.add(id);
  }

  async removeInspection(inspection: InspectionEntity): Promise<void> {
    await this.manager.delete(InspectionEntity, inspection.id);
    await replaceSecrets(this.manager, inspection.workspace, serviceSecretIds(inspection), []);
    this.removedIds.add(inspection.id);
  }

  /**
   * The service must get no more of the workspace's calls, and they must not pass unseen either. So the inspection
   * stays without its URL, and its calls fail until an admin gives one.
   */
  async endOutsideService(inspection: InspectionEntity, reason: string): Promise<AuditEntry> {
    await replaceSecrets(this.manager, inspection.workspace, serviceSecretIds(inspection), []);
    serviceOf(inspection)!.secretId = null;
    await this.manager.save(Object.assign(inspection, { parentId: null, ownerId: null }));
    this.changedInspections.push(inspectionSchema.parse(inspection));
    return inspectionEntry(this.manager, inspection, 'inspection.service_ended', { reason });
  }

  /** Call this after a member has joined or got a role. A suspension ends nothing, since it may be lifted. */
  async memberSaved(member: MemberEntity, handOverTo?: string): Promise<void> {
    const { id, workspace, email, role } = member;
    // Somebody who comes back has a new id, and still knows the keys that were handed over when they left.
    const known = await this.findLiveKeys({ workspace, removedHolders: ArrayContains([email]) });
    for (const key of known) key.holderIds = [...new Set([...key.holderIds, id])];
    await this.saveKeys(known);

    if (role === 'admin' || member.suspended) return;
    const reason = `${email} is no longer an admin`;
    const platformKeys = { ownerId: id, kind: 'platform' } as const;
    if (handOverTo) await this.handOver(platformKeys, member, handOverTo);
    await this.revokeKeys(platformKeys, reason);
    await this.endAdminWork({ ownerId: id }, reason);
  }

  /** Their portable agents have keys in other workspaces, so this needs a write across them. */
  async removeMember(member: MemberEntity, handOverTo?: string): Promise<void> {
    const { id, workspace, email, userId } = member;
    const reason = `${email} was removed`;
    if (handOverTo) await this.handOver({ ownerId: id }, member, handOverTo);
    await this.revokeKeys([{ memberId: id }, { ownerId: id }], reason);
    await this.endAdminWork({ ownerId: id }, reason);
    await this.endInvitations({ workspace, email }, reason);
    await this.endSlackLinks({ memberId: id }, reason);
    await this.endOwnCredentials({ memberId: id }, reason);
    for (const agent of await this.manager.findBy(AgentEntity, { ownerId: id }))
      await this.removeAgent(agent);
    for (const connection of await this.manager.findBy(ConnectionEntity, { ownerId: id }))
      await this.removeConnection(connection);
    await this.deleteKeys({ memberId: id });

    const known = await this.findLiveKeys({ workspace, holderIds: ArrayContains([id]) });
    for (const key of known) key.removedHolders = [...new Set([...key.removedHolders, email])];
    await this.saveKeys(known);
    await this.deleteWithRules(MemberEntity, id, { memberId: id });
    if (userId && !(await this.manager.existsBy(MemberEntity, { userId })))
      await endSessions(this.manager, userId);
  }

  /**
   * Somebody else may sign in as this user from now on, so all access that the earlier person had ends. This needs a
   * write across workspaces. With `keepsAutomation`, their agent, webhook and platform keys and their webhooks stay.
   */
  async userReset(
    { id: userId, email }: Pick<UserEntity, 'id' | 'email'>,
    reason: string,
    { keepsAutomation = false, keepsSessions = false } = {},
  ): Promise<void> {
    for (const id of await findIds(this.manager, MemberEntity, { userId })) {
      if (keepsAutomation) {
        // Their management keys end below, and must not take these with them.
        await this.manager.update(KeyEntity, { ownerId: id }, { parentId: null });
        await this.manager.update(WebhookEntity, { ownerId: id }, { parentId: null });
        await this.manager.update(InspectionEntity, { ownerId: id }, { parentId: null });
        await this.manager.update(SinkEntity, { ownerId: id }, { parentId: null });
      } else {
        await this.revokeKeys({ holderIds: ArrayContains([id]) }, reason);
        await this.endWebhooks({ ownerId: id }, reason);
        await this.endOutsideServices({ ownerId: id }, reason);
        await this.orphanSinks({ ownerId: id }, reason);
      }
      await this.revokeKeys({ memberId: id }, reason);
      // The console makes a new one when it is needed.
      await this.deleteKeys({ memberId: id, kind: 'console' });
      await this.endOwnCredentials({ memberId: id }, reason);
      await this.endInvitations({ ownerId: id }, reason);
      await this.endSlackLinks([{ memberId: id }, { ownerId: id }], reason);
    }
    await this.endInvitations({ email, resetsPassword: true }, reason);
    if (!keepsSessions) await endSessions(this.manager, userId);
  }

  /** The personal connections of these members stay, switched off and without their credentials. */
  async clearPersonalCredentials(members: MemberEntity[]): Promise<void> {
    const ownerId = Any(members.map(({ id }) => id));
    for (const connection of await this.manager.findBy(ConnectionEntity, { ownerId })) {
      await replaceSecrets(this.manager, connection.workspace, secretIdsOf(connection), []);
      const { authType, authHeaderNames, oauth, urlSecretId } = connection;
      if (authType !== 'none' || urlSecretId) connection.droppedAuth = { authType, authHeaderNames, oauth };
      await this.manager.save(Object.assign(connection, withoutCredentials));
      this.changedConnections.push(connectionSchema.parse(connection));
    }
  }

  async endInvitations(where: Where<InvitationEntity>, reason: string): Promise<void> {
    const invitations = await this.manager.findBy(InvitationEntity, where);
    if (invitations.length === 0) return;
    await this.manager.delete(InvitationEntity, { id: Any(invitations.map(({ id }) => id)) });
    for (const { id, workspace, email, expiresAt } of invitations) {
      if (expiresAt > new Date())
        this.entries.push({ workspace, action: 'invitation.ended', subject: email, details: { id, reason } });
    }
  }

  async endSlackLinks(where: Where<SlackLinkEntity>, reason: string): Promise<AuditEntry[]> {
    const entries: AuditEntry[] = [];
    for (const { id, workspace, memberId, teamId, userId } of await this.manager.findBy(
      SlackLinkEntity,
      where,
    )) {
      await this.manager.delete(SlackLinkEntity, id);
      if (!userId) continue;
      const { email } = await this.manager.findOneByOrFail(MemberEntity, { id: memberId });
      entries.push({
        workspace,
        action: 'slack.unlinked',
        subject: email,
        details: { teamId, userId, reason },
      });
    }
    this.entries.push(...entries);
    return entries;
  }

  private async endOutsideServices(origin: Origin, reason: string): Promise<void> {
    for (const inspection of await this.manager.findBy(InspectionEntity, origin))
      this.entries.push(await this.endOutsideService(inspection, reason));
  }

  private async endWebhooks(where: Where<WebhookEntity>, reason: string): Promise<void> {
    for (const webhook of await this.manager.findBy(WebhookEntity, where)) {
      await this.removeWebhook(webhook);
      this.entries.push(webhookEntry(webhook, 'webhook.ended', { reason }));
    }
  }

  /** A sink goes on, since the log must not stop when somebody leaves. It is flagged until an admin adopts it. */
  private async orphanSinks(origin: Origin, reason: string): Promise<void> {
    for (const { id, workspace, name, url } of await this.manager.findBy(SinkEntity, origin)) {
      await this.manager.update(SinkEntity, id, { ownerId: null, parentId: null, orphaned: reason });
      this.entries.push({ workspace, action: 'sink.orphaned', subject: name, details: { id, url, reason } });
    }
  }

  /** Ends the invitations, webhooks and Slack links that came from an admin or from a management key. */
  private async endAdminWork(origin: Origin, reason: string): Promise<void> {
    await this.endInvitations(origin, reason);
    await this.endWebhooks(origin, reason);
    await this.endOutsideServices(origin, reason);
    await this.endSlackLinks(origin, reason);
    await this.orphanSinks(origin, reason);
  }

  private async deleteWithRules(
    entity: EntityTarget<OwnedEntity>,
    id: string,
    rules: FindOptionsWhere<RuleEntity> & FindOptionsWhere<QuotaEntity>,
  ): Promise<void> {
    this.removedIds.add(id);
    for (const ruleId of await findIds(this.manager, RuleEntity, rules)) this.removedIds.add(ruleId);
    for (const quotaId of await findIds<QuotaEntity>(this.manager, QuotaEntity, rules))
      this.removedIds.add(quotaId);
    await this.manager.delete(entity, id);
  }

  /** Also ends the keys, invitations and webhooks that were made with these keys, at any depth. */
  private async revokeKeys(where: Where<KeyEntity>, reason: string): Promise<void> {
    // Expired ones too: a rotation can pass lasting keys to one that expires sooner.
    const roots = await this.manager.find(KeyEntity, { where, select: { id: true } });
    if (roots.length === 0) return;
    const tree = await this.manager.query<{ id: string }[]>(
      `WITH RECURSIVE tree (id) AS (
         SELECT unnest($1::uuid[]) UNION SELECT child.id FROM registry.keys child JOIN tree ON child.parent_id = tree.id
       ) SELECT id FROM tree`,
      [roots.map(({ id }) => id)],
    );
    const ids = Any(tree.map(({ id }) => id));
    const [keys, revokedAt] = [await this.findLiveKeys({ id: ids }), new Date()];
    await this.manager.update(KeyEntity, { id: Any(keys.map(({ id }) => id)) }, { revokedAt });
    for (const key of keys) this.changedKeys.set(key.id, keyState({ ...key, revokedAt }));
    await this.record(keys, 'key.revoked', { reason });
    await this.endAdminWork({ parentId: ids }, reason);
  }

  /** Gives those of a member's keys that match, and all their webhooks, to another person. */
  private async handOver(where: Where<KeyEntity>, from: MemberEntity, person: string): Promise<void> {
    const keys = await this.findLiveKeys(where);
    const webhooks = await this.manager.findBy(WebhookEntity, { ownerId: from.id });
    const inspections = await this.manager.findBy(InspectionEntity, { ownerId: from.id });
    const heir = await findHeir(this.manager, from, person, keys, webhooks, inspections);
    // The management key that made them is the leaver's, and must not take them with it.
    for (const key of keys)
      Object.assign(key, {
        ownerId: heir.id,
        parentId: null,
        holderIds: [...new Set([...key.holderIds, heir.id])],
      });
    await this.saveKeys(keys);
    const details = { from: from.email, to: heir.email };
    await this.record(keys, 'key.handed_over', details);
    await this.manager.update(WebhookEntity, { ownerId: from.id }, { ownerId: heir.id, parentId: null });
    this.entries.push(...webhooks.map((webhook) => webhookEntry(webhook, 'webhook.handed_over', details)));
    for (const inspection of inspections) {
      await this.manager.save(Object.assign(inspection, { ownerId: heir.id, parentId: null }));
      this.entries.push(await inspectionEntry(this.manager, inspection, 'inspection.handed_over', details));
    }
  }

  private findLiveKeys(where: Where<KeyEntity>): Promise<KeyEntity[]> {
    return this.manager.find(KeyEntity, {
      where: [where].flat().map((some) => ({ ...some, ...liveKey() })),
      order: { position: 'ASC' },
    });
  }

  private async saveKeys(keys: KeyEntity[]): Promise<void> {
    for (const key of await this.manager.save(keys)) this.changedKeys.set(key.id, keyState(key));
  }

  private async deleteKeys(where: FindOptionsWhere<KeyEntity>): Promise<void> {
    for (const id of await findIds(this.manager, KeyEntity, where)) this.removedIds.add(id);
    await this.manager.delete(KeyEntity, where);
  }

  private async record(keys: KeyEntity[], action: string, details: JsonObject): Promise<void> {
    const records = await keyRecords(this.manager, keys);
    for (const [index, { subject, details: own }] of records.entries())
      this.entries.push({
        workspace: keys[index]!.workspace,
        action,
        subject,
        details: { ...own, ...details },
      });
  }
}

export function webhookEntry(
  { id, workspace, name, url }: WebhookEntity,
  action: string,
  details: JsonObject,
): AuditEntry {
  return { workspace, action, subject: name, details: { id, url, ...details } };
}
