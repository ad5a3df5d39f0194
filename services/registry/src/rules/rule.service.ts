import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { NewRule, RulePatch, RuleQuery, RuleView } from '#admin/rule.schema';
import type { Page } from '#contracts/page';
import type { Rule } from '#contracts/state';
import { Database } from '#infrastructure/postgres/database';
import { EVERY_CONNECTION } from '#policy/written-target';
import { type Actor, forbidden, isManager } from '../access/actor.js';
import { AuditSearchService } from '../audit/audit-search.service.js';
import { ChangeLog, type Unchanged, type Written } from '../changes/change-log.js';
import { findConnection } from '../tables/connection-queries.js';
import { findPage } from '../tables/queries.js';
import { RuleEntity } from '../tables/rule.entity.js';
import { TargetService } from '../targets/target.service.js';
import { buildRule, checked, settingsOf } from './rule-builder.js';
import { warningsAbout } from './rule-warnings.js';
import {
  contentOf,
  deleteRule,
  findRule,
  rulesOfTarget,
  saveRule,
  toViews,
  writable,
} from './rule.repository.js';

/** Conditions cost an executor time, so what one member can add is bounded. */
const MAX_RULES_OF_A_MEMBER = 500;

type WarnedView = Omit<RuleView, 'matchesNothing'>;
type Saved = { rule: RuleEntity; view: WarnedView };

@Injectable()
export class RuleService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
    private readonly targets: TargetService,
    private readonly log: AuditSearchService,
  ) {}

  async list(actor: Actor, query: RuleQuery): Promise<Page<RuleView>> {
    const { items, views, nextCursor } = await this.database.inWorkspace(actor.workspace, async (manager) => {
      const { connection: label } = query;
      const only =
        label === EVERY_CONNECTION
          ? { id: null }
          : label === undefined
            ? undefined
            : await findConnection(manager, actor, label);
      const page = await findPage(manager, RuleEntity, await writable(manager, actor, only), query);
      return { ...page, views: await warnedViews(manager, actor, page.items) };
    });
    const [unmatched, matchesOf] = await Promise.all([
      this.targets.unmatched(actor, items),
      this.log.matches(
        actor,
        items.map(({ id }) => id),
      ),
    ]);
    return {
      items: views.map((view) => ({
        ...view,
        matchesNothing: unmatched.has(view.id),
        ...matchesOf(view.id),
      })),
      nextCursor,
    };
  }

  /** If the same rule exists, that one is the answer, so a request can be repeated. */
  async create(actor: Actor, input: NewRule): Promise<RuleView> {
    // The right to write the rule is checked first, so that somebody without it learns nothing of the catalogue.
    await this.database.inWorkspace(actor.workspace, (manager) => buildRule(manager, actor, input));
    const [matchesNothing] = await this.targets.check(actor, [input]);
    const { view } = await this.save(actor, async (manager) => {
      const rule = manager.create(RuleEntity, await buildRule(manager, actor, input));
      const twin = (await rulesOfTarget(manager, rule)).find((other) => contentOf(other) === contentOf(rule));
      if (twin) return { unchanged: twin };
      if (
        !isManager(actor) &&
        (await manager.countBy(RuleEntity, await writable(manager, actor))) >= MAX_RULES_OF_A_MEMBER
      ) {
        throw forbidden(`A member can have at most ${MAX_RULES_OF_A_MEMBER} rules.`);
      }
      return saveRule(manager, rule, 'rule.created');
    });
    return { ...view, matchesNothing: matchesNothing! };
  }

  /**
   * Saves the rule for "always allow", or for a time. An executor has built it and checked that the actor may write it.
   * It adds nothing to a duplicate that lasts as long, also one that a person wrote, and extends an earlier approval's.
   */
  async adopt(actor: Actor, rule: Rule): Promise<void> {
    await this.changes.write(actor, async (manager) => {
      const { fromApproval, expiresAt } = rule;
      const twins = (await rulesOfTarget(manager, rule)).filter(
        (other) => contentOf({ ...other, fromApproval, expiresAt }) === contentOf(rule),
      );
      const lasting = twins.find((twin) => !twin.expiresAt || (expiresAt && twin.expiresAt >= expiresAt));
      if (lasting) return { unchanged: lasting };
      const earlier = twins.find((twin) => twin.fromApproval);
      return earlier
        ? saveRule(manager, Object.assign(earlier, { expiresAt }), 'rule.updated')
        : saveRule(manager, manager.create(RuleEntity, rule), 'rule.created');
    });
  }

  async update(actor: Actor, id: string, patch: RulePatch): Promise<RuleView> {
    const { rule, view } = await this.save(actor, async (manager) => {
      const rule = await findRule(manager, actor, id);
      const before = contentOf(rule);
      Object.assign(rule, await settingsOf(manager, actor, patch));
      rule.fromApproval &&= rule.effect === 'allow';
      return contentOf(rule) === before
        ? { unchanged: rule }
        : saveRule(manager, await checked(manager, rule, actor), 'rule.updated');
    });
    return { ...view, matchesNothing: (await this.targets.unmatched(actor, [rule])).has(rule.id) };
  }

  remove(actor: Actor, id: string): Promise<void> {
    return this.changes.write(actor, async (manager) =>
      deleteRule(manager, await findRule(manager, actor, id)),
    );
  }

  private save(
    actor: Actor,
    work: (manager: EntityManager) => Promise<Written<RuleEntity> | Unchanged<RuleEntity>>,
  ): Promise<Saved> {
    return this.changes.write<Saved>(actor, async (manager) => {
      const done = await work(manager);
      const rule = 'unchanged' in done ? done.unchanged : done.value;
      const value = { rule, view: (await warnedViews(manager, actor, [rule]))[0]! };
      return 'unchanged' in done ? { unchanged: value } : { ...done, value };
    });
  }
}

async function warnedViews(manager: EntityManager, actor: Actor, rules: RuleEntity[]): Promise<WarnedView[]> {
  const views = await toViews(manager, rules);
  const warnings = await warningsAbout(manager, actor, rules, views);
  return views.map((view, at) => ({ ...view, warning: null, suggestedRule: null, ...warnings.get(at) }));
}
