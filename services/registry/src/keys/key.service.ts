import { Injectable } from '@nestjs/common';
import { type EntityManager, type FindOptionsWhere, IsNull, Not } from 'typeorm';
import type { PageQuery } from '#admin/common.schema';
import type { IssuedKey, KeyView, NewKey, RotatedKey, Rotation } from '#admin/key.schema';
import type { Page } from '#contracts/page';
import { Database } from '#infrastructure/postgres/database';
import { mayActThrough } from '#policy/reach';
import { type Actor, asAsker, forbidden, isManager, isReadOnly, READ_ONLY } from '../access/actor.js';
import { ChangeLog, type Written } from '../changes/change-log.js';
import { Cascade } from '../endings/cascade.js';
import { AgentEntity, agentNames, agentStates } from '../tables/agent.entity.js';
import { keyRecords, keyTitle, keyViews } from '../tables/key-views.js';
import { KeyEntity, keyState } from '../tables/key.entity.js';
import { MemberEntity } from '../tables/member.entity.js';
import { findOrRefuse, findPage } from '../tables/queries.js';
import { bindingsOf } from './key-bindings.js';
import { rotateKey, selfMadeSuccessors } from './key-rotation.js';
import { blankKey, expiryOf, newSecret, originOf } from './new-key.js';

@Injectable()
export class KeyService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
  ) {}

  list(actor: Actor, query: PageQuery, agentName?: string): Promise<Page<KeyView>> {
    return this.database.inWorkspace(actor.workspace, async (manager) => {
      const agent = agentName && {
        agentId: (await agentNames.find(manager, actor.workspace, agentName)).id,
        workload: IsNull(),
      };
      const where = manageable(asAsker(actor));
      const page = await findPage(
        manager,
        KeyEntity,
        where.map((some) => ({ ...some, ...agent })),
        query,
      );
      return { ...page, items: await keyViews(manager, page.items) };
    });
  }

  issue(actor: Actor, input: NewKey): Promise<IssuedKey> {
    const work = (manager: EntityManager): Promise<Written<IssuedKey>> => issueKey(manager, actor, input);
    // The agent may be a portable one from another workspace.
    return input.kind === 'personal' && input.agent
      ? this.changes.writeAcross(actor, work)
      : this.changes.write(actor, work);
  }

  /** Its agent may be a portable one from another workspace. */
  rotate(actor: Actor, id: string, { overlapSeconds }: Rotation): Promise<RotatedKey> {
    return this.changes.writeAcross(actor, async (manager) =>
      rotateKey(manager, actor, await findManaged(manager, actor, id), overlapSeconds),
    );
  }

  /**
   * What was made with the key ends too, and so does what it rotated itself into, since a thief could have done that.
   * A successor that asks is only ending the overlap.
   */
  revoke(actor: Actor, id: string): Promise<void> {
    return this.changes.write(actor, async (manager) => {
      const key = await findManaged(manager, actor, id);
      key.revokedAt ??= new Date();
      const record = (await keyRecords(manager, [await manager.save(key)]))[0]!;
      const cascade = new Cascade(manager);
      const successors = await selfMadeSuccessors(manager, key);
      const endsOverlap = successors.some((successor) => successor === actor.keyId);
      await cascade.keyRevoked(key, record.subject, endsOverlap ? [] : successors);
      const change = { keys: [keyState(key)] };
      return cascade.addTo({ value: undefined, change, action: 'key.revoked', ...record });
    });
  }
}

async function findManaged(manager: EntityManager, actor: Actor, id: string): Promise<KeyEntity> {
  if (isReadOnly(actor) && !(await manager.existsBy(KeyEntity, { id, memberId: actor.memberId! })))
    throw forbidden(READ_ONLY);
  return findOrRefuse(
    manager,
    KeyEntity,
    manageable(actor).map((some) => ({ ...some, id })),
    `key ${id} that you manage`,
  );
}

async function issueKey(manager: EntityManager, actor: Actor, input: NewKey): Promise<Written<IssuedKey>> {
  const { key, ...secret } = newSecret(input.kind);
  const bindings = await bindingsOf(manager, actor, input);
  const stored = manager.create(KeyEntity, {
    ...blankKey(actor, input.kind),
    ...secret,
    name: input.name,
    expiresAt: expiryOf(actor, input.expiresAt),
    ...bindings,
    ...originOf(actor, input.kind, bindings.memberId),
  });
  const view = (await keyViews(manager, [await manager.save(stored)]))[0]!;
  const opened = actor.isOperator ? await openAgentTo(manager, stored) : [];
  return {
    value: { ...view, key },
    change: { keys: [keyState(stored)], agents: await agentStates(manager, opened) },
    action: 'key.issued',
    subject: keyTitle(view),
    details: view,
    also: opened.map(({ name }) => ({
      action: 'agent.updated',
      subject: name,
      details: { addedPerson: view.person },
    })),
  };
}

/** By making a person's key through a base agent, the operator chooses them for it. Gives the agent if it changed. */
async function openAgentTo(manager: EntityManager, { agentId, memberId }: KeyEntity): Promise<AgentEntity[]> {
  if (!agentId || !memberId) return [];
  const agent = await manager.findOneByOrFail(AgentEntity, { id: agentId });
  if (mayActThrough(agent, await manager.findOneByOrFail(MemberEntity, { id: memberId }))) return [];
  agent.memberIds = [...agent.memberIds, memberId];
  return [await manager.save(agent)];
}

/** Admins manage every key, power users those of agents, and everybody their own. */
function manageable(actor: Actor): FindOptionsWhere<KeyEntity>[] {
  const { workspace, role, memberId } = actor;
  const kind = Not('console' as const);
  if (role === 'admin') return [{ workspace, kind }];
  const ofAgents = (['agent', 'webhook', 'workload'] as const).map((each) => ({ workspace, kind: each }));
  return [{ workspace, kind, memberId: memberId! }, ...(isManager(actor) ? ofAgents : [])];
}
