import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Any, type EntityManager, type FindOptionsWhere, IsNull } from 'typeorm';
import type { NewRule, RulePatch, RuleQuery, RuleView } from '#admin/rule.schema';
import { ToolgateError } from '#contracts/errors';
import type { Page } from '#contracts/page';
import { type Rule, ruleSchema } from '#contracts/state';
import { Database } from '#infrastructure/postgres/database';
import { Condition } from '#policy/condition';
import { showTarget } from '#policy/written-target';
import { type Actor, forbidden, isManager, ownMemberId } from '../access/actor.js';
import { ChangeLog, type Written } from '../changes/change-log.js';
import { agentNames } from '../tables/agent.entity.js';
import { findConnection } from '../tables/connection-queries.js';
import { ConnectionEntity, sharedNames } from '../tables/connection.entity.js';
import { groupNames } from '../tables/group.entity.js';
import { findMember, memberNames } from '../tables/member.entity.js';
import { findIds, findOrRefuse, findPage } from '../tables/queries.js';
import { RuleEntity } from '../tables/rule.entity.js';
import { TargetService } from '../targets/target.service.js';
import { parseTarget } from '../targets/written-targets.js';

/** Conditions cost an executor time, so what one member can add is bounded. */
const MAX_RULES_OF_A_MEMBER = 500;

/** What is stored of a rule, as the API and the audit log show it. */
type StoredView = Omit<RuleView, 'matchesNothing'>;

/** Ends a write that has nothing to do, so that it leaves no record. */
class AlreadySaved extends Error {}

@Injectable()
export class RuleService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
    private readonly targets: TargetService,
  ) {}

  async list(actor: Actor, query: RuleQuery): Promise<Page<RuleView>> {
    const { items, views, nextCursor } = await this.database.inWorkspace(actor.workspace, async (manager) => {
      const only =
        query.connection === undefined ? undefined : await findConnection(manager, actor, query.connection);
      const page = await findPage(manager, RuleEntity, await writable(manager, actor, only), query);
      return { ...page, views: await toViews(manager, page.items) };
    });
    const unmatched = await this.targets.unmatched(actor, items);
    return { items: views.map((view) => ({ ...view, matchesNothing: unmatched.has(view.id) })), nextCursor };
  }

  async create(actor: Actor, input: NewRule): Promise<RuleView> {
    // The right to write the rule is checked first, so that somebody without it learns nothing of the catalogue.
    await this.database.inWorkspace(actor.workspace, (manager) => buildRule(manager, actor, input));
    const [matchesNothing] = await this.targets.check(actor, [input]);
    const view = await this.changes.write(actor, async (manager) => {
      if (
        !isManager(actor) &&
        (await manager.countBy(RuleEntity, await writable(manager, actor))) >= MAX_RULES_OF_A_MEMBER
      ) {
        throw forbidden(`A member can have at most ${MAX_RULES_OF_A_MEMBER} rules.`);
      }
      return save(
        manager,
        manager.create(RuleEntity, await buildRule(manager, actor, input)),
        'rule.created',
      );
    });
    return { ...view, matchesNothing: matchesNothing! };
  }

  /**
   * Saves the rule for "always allow". An executor has built it and checked that the actor may write it. A duplicate
   * is ignored.
   */
  async adopt(actor: Actor, rule: Rule): Promise<void> {
    const { connectionId, target, effect, agentId, groupId, memberId, isOwn } = rule;
    const same = {
      connectionId,
      target,
      effect,
      isOwn,
      condition: rule.condition ?? IsNull(),
      agentId: agentId ?? IsNull(),
      groupId: groupId ?? IsNull(),
      memberId: memberId ?? IsNull(),
    };
    try {
      await this.changes.write(actor, async (manager) => {
        if (await manager.existsBy(RuleEntity, same)) throw new AlreadySaved();
        return save(manager, manager.create(RuleEntity, rule), 'rule.created');
      });
    } catch (error) {
      if (!(error instanceof AlreadySaved)) throw error;
    }
  }

  async update(actor: Actor, id: string, { when, ...patch }: RulePatch): Promise<RuleView> {
    const { rule, view } = await this.changes.write(actor, async (manager) => {
      const rule = Object.assign(
        await findRule(manager, actor, id),
        patch,
        when !== undefined && { condition: when },
      );
      rule.fromApproval &&= rule.effect === 'allow';
      const written = await save(manager, checked(rule), 'rule.updated');
      return { ...written, value: { rule, view: written.value } };
    });
    return { ...view, matchesNothing: (await this.targets.unmatched(actor, [rule])).has(rule.id) };
  }

  remove(actor: Actor, id: string): Promise<void> {
    return this.changes.write(actor, async (manager) => {
      const rule = await findRule(manager, actor, id);
      const [details] = await toViews(manager, [rule]);
      await manager.delete(RuleEntity, rule.id);
      return {
        value: undefined,
        change: { removed: [rule.id] },
        action: 'rule.removed',
        subject: ruleTitle(details!),
        details,
      };
    });
  }
}

/** The rule that some input stands for, if this person may write it. */
export async function buildRule(manager: EntityManager, actor: Actor, input: NewRule): Promise<Rule> {
  const { workspace } = actor;
  const { agent, group, person, own = false } = input;
  const connection = await findConnection(manager, actor, input.connection);
  const subjects = [agent, group, person].filter((name) => typeof name === 'string');
  if (subjects.length + Number(own) > 1)
    throw new ToolgateError('invalid_request', 'Give at most one of agent, group, person and own.');
  if (!connection.ownerId && !own && !isManager(actor)) {
    throw forbidden(
      'The rules of a shared server or account are written by admins and power users. With "own": true you can tighten them for yourself.',
    );
  }
  return checked({
    id: randomUUID(),
    workspace,
    connectionId: connection.id,
    target: await parseTarget(manager, connection, input.target),
    effect: input.effect,
    agentId: typeof agent === 'string' ? (await agentNames.find(manager, workspace, agent)).id : null,
    groupId: typeof group === 'string' ? (await groupNames.find(manager, workspace, group)).id : null,
    memberId: own
      ? ownMemberId(actor)
      : typeof person === 'string'
        ? (await findMember(manager, workspace, person)).id
        : null,
    isOwn: own,
    condition: input.when ?? null,
    approver: input.approver ?? 'any',
    fromApproval: input.fromApproval ?? false,
  });
}

function checked<Checked extends Rule>(rule: Checked): Checked {
  if (rule.condition !== null) new Condition(rule.condition);
  if (rule.approver === 'other' && rule.effect !== 'review') {
    throw new ToolgateError('invalid_request', 'approver: only a rule with the effect "review" has one.');
  }
  if (rule.fromApproval && rule.effect !== 'allow')
    throw new ToolgateError('invalid_request', 'fromApproval: only a rule with the effect "allow" has it.');
  return rule;
}

/** A person sees and changes their own rules and those of their personal servers; a manager also the shared servers'. */
async function writable(
  manager: EntityManager,
  actor: Actor,
  only?: { id: string },
): Promise<FindOptionsWhere<RuleEntity>[]> {
  const { workspace, memberId } = actor;
  const owners = [...(memberId ? [memberId] : []), ...(isManager(actor) ? [IsNull()] : [])];
  const some = only && { id: only.id };
  const connectionIds = await findIds(
    manager,
    ConnectionEntity,
    owners.map((ownerId) => ({ workspace, ownerId, ...some })),
  );
  const own = { workspace, isOwn: true, memberId, ...(only && { connectionId: only.id }) };
  return [{ workspace, isOwn: false, connectionId: Any(connectionIds) }, ...(memberId ? [own] : [])];
}

async function findRule(manager: EntityManager, actor: Actor, id: string): Promise<RuleEntity> {
  const what = `rule ${id} that you can change`;
  const { connectionId } = await findOrRefuse(manager, RuleEntity, { workspace: actor.workspace, id }, what);
  const where = (await writable(manager, actor, { id: connectionId })).map((some) => ({ ...some, id }));
  return findOrRefuse(manager, RuleEntity, where, what);
}

async function save(manager: EntityManager, rule: RuleEntity, action: string): Promise<Written<StoredView>> {
  const [value] = await toViews(manager, [await manager.save(rule)]);
  return {
    value: value!,
    change: { rules: [ruleSchema.parse(rule)] },
    action,
    subject: ruleTitle(value!),
    details: value,
  };
}

/** For the audit log, as in `review send on mail for support-bot`. */
function ruleTitle({ effect, target, connection, agent, group, person }: StoredView): string {
  const audience = agent ?? person ?? (group && `the group ${group}`);
  return `${effect} ${target} on ${connection}${audience ? ` for ${audience}` : ''}`;
}

async function toViews(manager: EntityManager, rules: RuleEntity[]): Promise<StoredView[]> {
  const labels = await sharedNames.any.lookUp(
    manager,
    rules.map((rule) => rule.connectionId),
  );
  const agents = await agentNames.lookUp(
    manager,
    rules.map((rule) => rule.agentId),
  );
  const groups = await groupNames.lookUp(
    manager,
    rules.map((rule) => rule.groupId),
  );
  const people = await memberNames.lookUp(
    manager,
    rules.map((rule) => rule.memberId),
  );
  return rules.map((rule) => ({
    id: rule.id,
    connection: labels.one(rule.connectionId)!,
    target: showTarget(rule.target, labels.one(rule.connectionId)!),
    effect: rule.effect,
    agent: agents.one(rule.agentId),
    group: groups.one(rule.groupId),
    person: people.one(rule.memberId),
    own: rule.isOwn,
    when: rule.condition,
    approver: rule.approver,
    fromApproval: rule.fromApproval,
    createdAt: rule.createdAt.toISOString(),
  }));
}
