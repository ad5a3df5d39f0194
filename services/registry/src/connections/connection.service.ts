import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type EntityManager, IsNull, Not } from 'typeorm';
import type { PageQuery } from '#admin/common.schema';
import { grantVersion } from '#auth/grant-path';
import { ToolgateError } from '#contracts/errors';
import { type JsonObject, sortedJson } from '#contracts/json';
import { SETTING_HEADER } from '#contracts/mcp/headers';
import { labelFromName, labelSchema } from '#contracts/names';
import type { Page } from '#contracts/page';
import { accessVersion, type ConnectionKind, connectionSchema, plainHeadersOf } from '#contracts/state';
import { Database } from '#infrastructure/postgres/database';
import { type Actor, asOwner, forbidden, isManager, oversees, ownMemberId } from '../access/actor.js';
import { ChangeLog, type Written } from '../changes/change-log.js';
import { Cascade } from '../endings/cascade.js';
import { ClientKeyService } from '../secrets/client-key.service.js';
import { SecretService } from '../secrets/secret.service.js';
import { replaceSecrets } from '../secrets/unused-secrets.js';
import { findManagedConnection, idsHidingShared } from '../tables/connection-queries.js';
import {
  connectionDefaults,
  ConnectionEntity,
  hostedSecretIdsOf,
  secretIdsOf,
} from '../tables/connection.entity.js';
import { ownVersionOf } from '../tables/own-credential.entity.js';
import { findPage } from '../tables/queries.js';
import { refuseMovedProof } from './client-proof.js';
import type { CredentialPlan, StoredCredential } from './credential-plan.js';
import { changesOrigin, changesScope } from './edit-effects.js';
import { vetEvidenceSettings } from './evidence-settings.js';
import { guardExchange } from './exchange-guard.js';
import { vetAssertion, vetAssertionAuthor } from './identity-assertion.js';
import { refuseMovedOwnCredentials } from './moved-own-credentials.js';
import { PersonalLimits } from './personal-limits.js';

const MAX_PERSONAL_CONNECTIONS = 100;

/** A write to a server or an account. */
export interface Draft {
  plan: CredentialPlan;
  settings: Partial<Omit<ConnectionEntity, 'assertIdentity'>> & { assertIdentity?: boolean | null };
  /** Runs in the transaction, on the connection as it was stored, for what depends on that. */
  amend?(manager: EntityManager, connection: ConnectionEntity): Promise<void>;
  /**
   * Runs in the transaction. It throws if the connection must not be saved like this, and else returns the details
   * for the audit log.
   */
  vet(manager: EntityManager, connection: ConnectionEntity): Promise<JsonObject>;
}

/** Keeps servers and accounts, with their secrets. They share one set of labels. */
@Injectable()
export class ConnectionService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
    private readonly secrets: SecretService,
    private readonly clientKeys: ClientKeyService,
    private readonly limits: PersonalLimits,
  ) {}

  list(actor: Actor, kind: ConnectionKind, query: PageQuery): Promise<Page<ConnectionEntity>> {
    const { workspace } = actor;
    const owners = [...(oversees(actor) ? [IsNull()] : []), ...asOwner(actor)];
    const where = owners.map((ownerId) => ({ workspace, ownerId, kind }));
    return this.database.inWorkspace(workspace, (manager) =>
      findPage(manager, ConnectionEntity, where, query),
    );
  }

  find(actor: Actor, kind: ConnectionKind, label: string): Promise<ConnectionEntity> {
    return this.database.inWorkspace(actor.workspace, (manager) =>
      findManagedConnection(manager, actor, kind, label),
    );
  }

  idsHidingShared({ workspace }: Actor, connections: ConnectionEntity[]): Promise<Set<string>> {
    return this.database.inWorkspace(workspace, (manager) => idsHidingShared(manager, connections));
  }

  create(
    actor: Actor,
    naming: { name: string; label?: string; personal?: boolean },
    draft: Draft,
  ): Promise<ConnectionEntity> {
    const { workspace } = actor;
    const { name, personal, label = labelOf(name) } = naming;
    if (!personal && !isManager(actor))
      throw forbidden('Members can add only personal servers and accounts: give "personal": true.');
    const ownerId = personal ? ownMemberId(actor) : null;
    return this.write(actor, draft, 'created', async (manager) => {
      // Another person's personal label is no obstacle. If a shared connection takes it, its owner's calls still go
      // to their own.
      const rivals = [IsNull(), ...(ownerId ? [ownerId] : [])].map((owner) => ({
        workspace,
        label,
        ownerId: owner,
      }));
      const rival = await manager.findOneBy(ConnectionEntity, rivals);
      if (rival) {
        const what = rival.kind === 'account' ? 'An account' : 'A server';
        throw new ToolgateError('conflict', `${what} with the label "${label}" already exists.`);
      }
      if (ownerId && (await manager.countBy(ConnectionEntity, { ownerId })) >= MAX_PERSONAL_CONNECTIONS)
        throw forbidden(
          `A person can have at most ${MAX_PERSONAL_CONNECTIONS} personal servers and accounts.`,
        );
      return manager.create(ConnectionEntity, {
        ...connectionDefaults,
        id: randomUUID(),
        workspace,
        ownerId,
        name,
        label,
      });
    });
  }

  /** `planned` is the connection for which the draft's credentials were planned. */
  update(actor: Actor, planned: ConnectionEntity, draft: Draft): Promise<ConnectionEntity> {
    return this.write(actor, draft, 'updated', async (manager) => {
      const connection = await findManagedConnection(manager, actor, planned.kind, planned.id);
      if (accessVersion(connection) !== accessVersion(planned))
        throw new ToolgateError(
          'conflict',
          `The ${planned.kind}'s URL, headers or credential were changed meanwhile. Try again.`,
        );
      const { headers = connection.headers } = draft.settings;
      refuseMovedProof(actor, connection, draft.plan, routingOf({ headers }) !== routingOf(connection));
      refuseMovedCredential(actor, connection, draft);
      refuseMovedGrants(actor, connection, draft);
      if (isRerouted(connection, draft.plan.credential, headers))
        await refuseMovedOwnCredentials(manager, actor, { ...connection, ...draft.plan.credential });
      // A tool at another origin may differ despite its name, so its class stops permitting. As a former class it
      // still restricts.
      if (changesOrigin(connection, draft.plan)) {
        connection.formerRiskClasses = { ...connection.formerRiskClasses, ...connection.riskClasses };
        connection.riskClasses = {};
        connection.unconfirmedLabels = connection.labels && Object.keys(connection.labels);
      }
      if (changesScope(connection, draft.plan)) connection.scopeChangedAt = new Date().toISOString();
      return connection;
    });
  }

  async remove(actor: Actor, kind: ConnectionKind, label: string): Promise<void> {
    const secretIds = await this.changes.write(actor, async (manager) => {
      const connection = await findManagedConnection(manager, actor, kind, label);
      const cascade = new Cascade(manager);
      await cascade.removeConnection(connection);
      return cascade.addTo({
        value: [...secretIdsOf(connection), ...hostedSecretIdsOf(connection)],
        change: {},
        action: `${kind}.removed`,
        subject: connection.label,
        details: { id: connection.id },
      });
    });
    await this.secrets.destroyIfUnused(secretIds);
  }

  /** Vault is written first, and outside the transaction, so that a slow Vault holds up no other write. */
  private async write(
    actor: Actor,
    draft: Draft,
    verb: string,
    load: (manager: EntityManager) => Promise<ConnectionEntity>,
  ): Promise<ConnectionEntity> {
    const { credential, authSecret } = draft.plan;
    try {
      await this.stageSecrets(actor.workspace, draft.plan);
      return await this.changes.write(actor, async (manager) => {
        const connection = await load(manager);
        vetEvidenceSettings(actor, connection, draft.settings);
        setAssertion(actor, connection, draft);
        guardExchange(actor, connection, { ...draft.settings, ...credential });
        if (authSecret) connection.authEnteredBy = actor.memberId ?? null;
        await draft.amend?.(manager, connection);
        return this.save(manager, connection, credential, draft, verb);
      });
    } catch (error) {
      await this.secrets.destroyIfUnused(secretIdsOf(credential));
      throw error;
    }
  }

  /** Fills in the ids of the plan's new secrets. */
  private async stageSecrets(workspace: string, plan: CredentialPlan): Promise<void> {
    const { credential, urlSecret, authSecret, certificate } = plan;
    if (urlSecret) credential.urlSecretId = await this.secrets.stage(workspace, urlSecret);
    if (authSecret && 'keyType' in authSecret) {
      const { id, publicKey } = await this.clientKeys.stage(workspace, authSecret);
      Object.assign(credential, { authSecretId: id, oauth: { ...credential.oauth, publicKey } });
    } else if (authSecret) credential.authSecretId = await this.secrets.stage(workspace, authSecret);
    if (certificate) {
      const secretId = await this.secrets.stage(workspace, certificate.secret);
      credential.clientCertificate = { ...certificate.facts, secretId };
    }
  }

  private async save(
    manager: EntityManager,
    connection: ConnectionEntity,
    credential: StoredCredential,
    { settings: { assertIdentity, ...settings }, vet }: Draft,
    verb: string,
  ): Promise<Written<ConnectionEntity>> {
    const secretIds = secretIdsOf({ ...connection, ...credential });
    const credentialChanged = secretIdsOf(connection).join() !== secretIds.join();
    await replaceSecrets(manager, connection.workspace, secretIdsOf(connection), secretIds);
    const before = accessVersion(connection);
    Object.assign(connection, settings, credential);
    const isMoved = accessVersion(connection) !== before;
    await this.limits.admit(manager, connection, { isMoved, enabled: settings.enabled });
    await vetAssertion(manager, connection);
    await manager.save(connection);
    const cascade = new Cascade(manager);
    await cascade.endOwnCredentials(
      { connectionId: connection.id, version: Not(ownVersionOf(connection)) },
      'it would have gone elsewhere after an edit',
    );
    return cascade.addTo({
      value: connection,
      change: { connections: [connectionSchema.parse(connection)] },
      action: `${connection.kind}.${verb}`,
      subject: connection.label,
      details: { credentialChanged, ...(await vet(manager, connection)) },
    });
  }
}

/**
 * Another path on the same host can be another party's server, so moving a credential there is as good as reading it.
 * A header can name the backend to which a server passes it on.
 */
function refuseMovedCredential(
  { role, memberId }: Actor,
  connection: ConnectionEntity,
  { plan: { credential, authSecret }, settings: { headers = connection.headers } }: Draft,
): void {
  const isKept = !authSecret && credential.authSecretId !== null;
  const isMoved = isRerouted(connection, credential, headers);
  const isTheirs = memberId === (connection.ownerId ?? connection.authEnteredBy);
  if (isKept && isMoved && role !== 'admin' && !isTheirs)
    throw new ToolgateError(
      'credential_required',
      'Only an admin, or whoever entered the credential, can keep it for another URL or other headers. Give the credential again.',
    );
}

/** Grants outlast an edit of the headers, and are not the editor's to give again. */
function refuseMovedGrants(
  { role, memberId }: Actor,
  connection: ConnectionEntity,
  { plan: { credential }, settings: { headers = connection.headers } }: Draft,
): void {
  if (role === 'admin' || memberId === connection.ownerId || connection.authType !== 'oauth') return;
  if (routingOf({ headers }) === routingOf(connection)) return;
  if (grantVersion({ ...connection, ...credential }) === grantVersion(connection))
    throw forbidden(
      'Only an admin can edit these headers of a server that people connect by OAuth, since their tokens go with them.',
    );
}

/** The state has null while it is off, which a replica of an earlier release can read. */
function setAssertion(
  actor: Actor,
  connection: ConnectionEntity,
  { plan: { credential }, settings }: Draft,
): void {
  const assertIdentity = (settings.assertIdentity ?? connection.assertIdentity) || null;
  const { headers = connection.headers } = settings;
  vetAssertionAuthor(
    actor,
    connection,
    { ...credential, assertIdentity },
    isRerouted(connection, credential, headers),
  );
  connection.assertIdentity = assertIdentity;
}

function isRerouted(
  connection: ConnectionEntity,
  { url, urlSecretId }: StoredCredential,
  headers: ConnectionEntity['headers'],
): boolean {
  return (
    url !== connection.url ||
    urlSecretId !== connection.urlSecretId ||
    routingOf({ headers }) !== routingOf(connection)
  );
}

function routingOf(connection: Pick<ConnectionEntity, 'headers'>): string {
  const headers = Object.entries(plainHeadersOf(connection) ?? {});
  return sortedJson(Object.fromEntries(headers.filter(([name]) => !SETTING_HEADER.test(name))));
}

function labelOf(name: string): string {
  const label = labelSchema.safeParse(labelFromName(name));
  if (!label.success)
    throw new ToolgateError('invalid_request', `No label can be made from "${name}". Give a label.`);
  return label.data;
}
