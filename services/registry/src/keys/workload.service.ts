import { createHmac } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type EntityManager, type FindOptionsWhere, JsonContains, Not } from 'typeorm';
import type { PageQuery } from '#admin/common.schema';
import type { IdentityView, NewIdentity } from '#admin/workload.schema';
import { ToolgateError } from '#contracts/errors';
import type { Page } from '#contracts/page';
import type { Workload } from '#contracts/state';
import { Database } from '#infrastructure/postgres/database';
import { Settings } from '#infrastructure/settings';
import type { Actor } from '../access/actor.js';
import { ChangeLog, type Written } from '../changes/change-log.js';
import { agentNames } from '../tables/agent.entity.js';
import { keyViews } from '../tables/key-views.js';
import { KeyEntity, keyState, liveKey } from '../tables/key.entity.js';
import { findIds, findOrRefuse, findPage } from '../tables/queries.js';
import { agentOfKind } from './key-bindings.js';
import { blankKey, expiryOf, originOf } from './new-key.js';
import { checkIdentity } from './workload-checks.js';

const MAX_IDENTITIES = 1000;

const liveIn = (workspace: string): FindOptionsWhere<KeyEntity> => ({
  workspace,
  kind: 'workload',
  ...liveKey(),
});
const having = (some: Partial<Workload>): FindOptionsWhere<KeyEntity> => ({ workload: JsonContains(some) });

/** An identity is stored as a key that has no secret, so it is limited, recorded and ended as any key is. */
@Injectable()
export class WorkloadService {
  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly changes: ChangeLog,
  ) {}

  list({ workspace }: Actor, query: PageQuery, agentName?: string): Promise<Page<IdentityView>> {
    return this.database.inWorkspace(workspace, async (manager) => {
      const agent = agentName && { agentId: (await agentNames.find(manager, workspace, agentName)).id };
      const page = await findPage(manager, KeyEntity, { ...liveIn(workspace), ...agent }, query);
      return { ...page, items: await toViews(manager, page.items) };
    });
  }

  /** It looks across workspaces, for one that has the same three values. */
  add(actor: Actor, agentName: string, input: NewIdentity): Promise<IdentityView> {
    const { workspace } = actor;
    checkIdentity(this.settings, workspace, input);
    const { issuer, subject, audience } = input;
    const claims = { issuer, subject, audience };
    const trust = { ca: input.ca ?? null, jwks: input.jwks ? JSON.stringify(input.jwks) : null };
    return this.changes.writeAcross(actor, async (manager) => {
      const { id: agentId } = await agentOfKind(manager, workspace, agentName, 'bound');
      const known = await manager.findOneBy(KeyEntity, { ...liveIn(workspace), ...having(claims) });
      if (known) return changeTrust(manager, actor, known, agentId, trust);
      if ((await manager.countBy(KeyEntity, liveIn(workspace))) >= MAX_IDENTITIES)
        throw new ToolgateError('conflict', `A workspace has at most ${MAX_IDENTITIES} identities.`);

      const ended = { workspace, ...having(claims) };
      const removed = await findIds<KeyEntity>(manager, KeyEntity, ended);
      await manager.delete(KeyEntity, ended);
      const needsWorkspace = await manager.existsBy(KeyEntity, {
        workspace: Not(workspace),
        ...liveKey(),
        ...having({ ...claims, needsWorkspace: false }),
      });
      const key = manager.create(KeyEntity, {
        ...blankKey(actor, 'workload'),
        ...originOf(actor, 'workload'),
        agentId,
        name: subject,
        prefix: '',
        hash: this.hashOf([workspace, claims, trust]),
        expiresAt: expiryOf(actor),
        workload: { ...claims, ...trust, needsWorkspace, registeredAt: new Date().toISOString() },
      });
      return save(manager, key, 'identity.added', removed);
    });
  }

  /** The row stays, so that the tokens which still come are counted against it. */
  async remove(actor: Actor, agentName: string, id: string): Promise<void> {
    await this.changes.write(actor, async (manager) => {
      const { id: agentId } = await agentNames.find(manager, actor.workspace, agentName);
      const where = { ...liveIn(actor.workspace), agentId, id };
      const key = await findOrRefuse(manager, KeyEntity, where, `identity ${id} of this agent`);
      return save(manager, Object.assign(key, { revokedAt: new Date() }), 'identity.removed');
    });
  }

  /**
   * An edge remembers the hash that a token stands for, so an identity that is added again as it was gets the same one.
   * It is keyed so that an edge cannot work it out, and has a prefix so that no bearer token hashes to it.
   */
  private hashOf(parts: unknown[]): string {
    const mac = createHmac('sha256', this.settings.TOOLGATE_BOOTSTRAP_KEY!).update(JSON.stringify(parts));
    return `workload:${mac.digest('hex')}`;
  }
}

/** The workload stays the same caller. Whoever chooses its keys could sign for it, so they become its maker. */
async function changeTrust(
  manager: EntityManager,
  actor: Actor,
  key: KeyEntity,
  agentId: string,
  trust: Pick<Workload, 'ca' | 'jwks'>,
): Promise<Written<IdentityView>> {
  const workload = key.workload!;
  if (key.agentId !== agentId || (workload.ca === trust.ca && workload.jwks === trust.jwks)) {
    const { agent } = (await toViews(manager, [key]))[0]!;
    throw new ToolgateError('conflict', `The agent "${agent}" has this identity already.`);
  }
  const origin = originOf(actor, 'workload');
  Object.assign(key, origin, {
    holderIds: [...new Set([...key.holderIds, ...origin.holderIds])],
    expiresAt: expiryOf(actor),
    workload: { ...workload, ...trust },
  });
  return save(manager, key, 'identity.updated');
}

async function save(
  manager: EntityManager,
  key: KeyEntity,
  action: string,
  removed: string[] = [],
): Promise<Written<IdentityView>> {
  const value = (await toViews(manager, [await manager.save(key)]))[0]!;
  return {
    value,
    change: { keys: [keyState(key)], removed },
    action,
    subject: value.subject,
    details: value,
  };
}

async function toViews(manager: EntityManager, keys: KeyEntity[]): Promise<IdentityView[]> {
  return (await keyViews(manager, keys)).map((view, index) => {
    const { id, agent, madeBy, madeWith, owner, lastUsedAt, stale, createdAt, expiresAt } = view;
    const { issuer, subject, audience, ca, jwks, needsWorkspace } = keys[index]!.workload!;
    return {
      ...{ id, agent: agent!, issuer, subject, audience, ca, needsWorkspace },
      jwks: JSON.parse(jwks ?? 'null') as IdentityView['jwks'],
      ...{ madeBy, madeWith, owner, lastUsedAt, stale, createdAt, expiresAt },
    };
  });
}
