import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { AgentPatch, AgentView, NewAgent } from '#admin/agent.schema';
import type { PageQuery } from '#admin/common.schema';
import { ToolgateError } from '#contracts/errors';
import type { Page } from '#contracts/page';
import type { ConnectionKind } from '#contracts/state';
import { Database } from '#infrastructure/postgres/database';
import { type Actor, forbidden, ownMemberId } from '../access/actor.js';
import { ChangeLog, type Written } from '../changes/change-log.js';
import { Cascade } from '../endings/cascade.js';
import { AgentEntity, agentNames, agentStates } from '../tables/agent.entity.js';
import { AssignmentEntity } from '../tables/assignment.entity.js';
import {
  assignmentReader,
  reassignedIds,
  saveAssignmentExpiries,
  unassignedLabels,
} from '../tables/assignments.js';
import { sharedNames } from '../tables/connection.entity.js';
import { expiryReader } from '../tables/expiry.entity.js';
import { groupNames } from '../tables/group.entity.js';
import { memberNames } from '../tables/member.entity.js';
import { actionAfter, pauseAfter, pauseView } from '../tables/pauses.js';
import { findPage } from '../tables/queries.js';

const nobody = { everyone: false, groupIds: [], memberIds: [] };

@Injectable()
export class AgentService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
  ) {}

  list({ workspace }: Actor, query: PageQuery): Promise<Page<AgentView>> {
    return this.database.inWorkspace(workspace, async (manager) => {
      const page = await findPage(manager, AgentEntity, { workspace }, query);
      return { ...page, items: await toViews(manager, page.items) };
    });
  }

  get({ workspace }: Actor, name: string): Promise<AgentView> {
    return this.database.inWorkspace(
      workspace,
      async (manager) => (await toViews(manager, [await agentNames.find(manager, workspace, name)]))[0]!,
    );
  }

  create(actor: Actor, { name, kind, ...settings }: NewAgent): Promise<AgentView> {
    const { workspace } = actor;
    const ownerId = kind === 'portable' ? ownMemberId(actor) : null;
    return this.changes.write(actor, async (manager) => {
      await agentNames.refuseTaken(manager, workspace, name);
      const agent = manager.create(AgentEntity, {
        id: randomUUID(),
        workspace,
        name,
        kind,
        ownerId,
        ...nobody,
        pause: null,
        toolMode: 'all',
        rateLimitPerSecond: null,
        holdSeconds: null,
        approvalExpirySeconds: null,
      });
      return save(manager, agent, settings, 'agent.created');
    });
  }

  update(actor: Actor, name: string, patch: AgentPatch): Promise<AgentView> {
    return this.changes.write(actor, async (manager) => {
      const agent = await findChangeable(manager, actor, name);
      if (patch.kind && agent.kind === 'portable') {
        throw new ToolgateError(
          'conflict',
          'A portable agent may have keys in other workspaces, so its kind cannot change.',
        );
      }
      const kindBefore = agent.kind;
      const written = await save(manager, agent, patch, 'agent.updated');
      const cascade = new Cascade(manager);
      if (agent.kind !== kindBefore) await cascade.agentKindChanged(agent);
      return cascade.addTo(written);
    });
  }

  assign(actor: Actor, name: string, kind: ConnectionKind, label: string): Promise<AgentView> {
    return this.reassign(actor, name, kind, label, (others) => [...others, label]);
  }

  unassign(actor: Actor, name: string, kind: ConnectionKind, label: string): Promise<AgentView> {
    return this.reassign(actor, name, kind, label, (others) => others);
  }

  remove(actor: Actor, name: string): Promise<void> {
    return this.changes.writeAcross(actor, async (manager) => {
      const agent = await findChangeable(manager, actor, name);
      const cascade = new Cascade(manager);
      await cascade.removeAgent(agent);
      return cascade.addTo({
        value: undefined,
        change: {},
        action: 'agent.removed',
        subject: name,
        details: { id: agent.id },
      });
    });
  }

  /** `labelsOf` gets the labels of the agent's other connections of this kind, and returns the new list. */
  private reassign(
    actor: Actor,
    name: string,
    kind: ConnectionKind,
    label: string,
    labelsOf: (others: string[]) => string[],
  ): Promise<AgentView> {
    const [names, field] =
      kind === 'account'
        ? [sharedNames.account, 'accounts' as const]
        : [sharedNames.server, 'servers' as const];
    return this.changes.write(actor, async (manager) => {
      const agent = await findChangeable(manager, actor, name);
      await names.find(manager, actor.workspace, label);
      const others = (await toViews(manager, [agent]))[0]![field].filter((other) => other !== label);
      return save(manager, agent, { [field]: labelsOf(others) }, 'agent.updated');
    });
  }
}

/** A portable agent works in its owner's other workspaces, over which this one's managers have no say. */
async function findChangeable(manager: EntityManager, actor: Actor, name: string): Promise<AgentEntity> {
  const agent = await agentNames.find(manager, actor.workspace, name);
  if (agent.ownerId && agent.ownerId !== actor.memberId && !actor.isOperator)
    throw forbidden(`"${name}" is another person's portable agent. Only they can change or remove it.`);
  return agent;
}

async function save(
  manager: EntityManager,
  agent: AgentEntity,
  { servers, accounts, until, groups, people, paused, pauseReason, ...settings }: AgentPatch,
  action: string,
): Promise<Written<AgentView>> {
  const { id: agentId, workspace, pause } = agent;
  agent.pause = pauseAfter(pause, { paused, pauseReason });
  if (settings.kind === 'bound') Object.assign(agent, nobody);
  if (groups) agent.groupIds = await groupNames.idsOf(manager, workspace, groups);
  if (people) agent.memberIds = await memberNames.idsOf(manager, workspace, people);
  await manager.save(Object.assign(agent, settings));
  if (agent.kind !== 'base' && (agent.everyone || agent.groupIds.length + agent.memberIds.length > 0)) {
    throw new ToolgateError(
      'invalid_request',
      `"everyone", "groups" and "people" say who may act through a base agent, and this one is ${agent.kind}.`,
    );
  }
  let unassigned: string[] = [];
  if (servers || accounts || until) {
    const [before] = await agentStates(manager, [agent]);
    const connectionIds = await reassignedIds(manager, workspace, before!.connectionIds, {
      servers,
      accounts,
    });
    unassigned = await unassignedLabels(manager, before!.connectionIds, connectionIds);
    await saveAssignmentExpiries(manager, agent, connectionIds, until);
    await manager.delete(AssignmentEntity, { agentId });
    await manager.insert(
      AssignmentEntity,
      connectionIds.map((connectionId) => ({ workspace, agentId, connectionId })),
    );
  }
  const value = (await toViews(manager, [agent]))[0]!;
  if (agent.kind !== 'bound' && value.servers.length + value.accounts.length > 0) {
    throw new ToolgateError(
      'invalid_request',
      `Servers and accounts can be mapped only to a bound agent, and this one is ${agent.kind}.`,
    );
  }
  return {
    value,
    change: { agents: await agentStates(manager, [agent]) },
    action: actionAfter(action, pause, agent.pause),
    subject: agent.name,
    details: { ...value, unassigned },
  };
}

async function toViews(manager: EntityManager, agents: AgentEntity[]): Promise<AgentView[]> {
  const states = await agentStates(manager, agents);
  const assignmentsOf = await assignmentReader(
    manager,
    states.flatMap(({ connectionIds }) => connectionIds),
  );
  const groups = await groupNames.lookUp(
    manager,
    agents.flatMap(({ groupIds }) => groupIds),
  );
  const people = await memberNames.lookUp(
    manager,
    agents.flatMap(({ ownerId, memberIds }) => [ownerId, ...memberIds]),
  );
  const untilOf = await expiryReader(manager, agents, sharedNames.any);
  return states.map(({ workspace, connectionIds, groupIds, memberIds, pause, ...shown }, index) => ({
    ...shown,
    ...pauseView(pause),
    until: untilOf(shown.id),
    groups: groups.all(groupIds),
    people: people.all(memberIds),
    owner: people.one(agents[index]!.ownerId),
    ...assignmentsOf(connectionIds),
    createdAt: agents[index]!.createdAt.toISOString(),
  }));
}
