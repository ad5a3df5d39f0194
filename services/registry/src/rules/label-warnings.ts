import { type EntityManager, IsNull, Not } from 'typeorm';
import type { RuleWarning } from '#admin/rule.schema';
import { BUILT_IN_LABELS, unionOf } from '#contracts/marks';
import type { Rule } from '#contracts/state';
import { conditionOf } from '#policy/condition';
import { nearestName } from '#policy/spelling';
import { type Actor, asOwner } from '../access/actor.js';
import { ConnectionEntity } from '../tables/connection.entity.js';
import { ProviderEntity } from '../tables/provider.entity.js';
import { knownTo } from '../targets/target.service.js';

/** Warns of each rule that asks for a label which nothing has, by its position. */
export async function labelWarnings(
  manager: EntityManager,
  actor: Actor,
  rules: Rule[],
): Promise<Map<number, RuleWarning>> {
  const named = rules.map((rule) =>
    /\b(labels|seen)\b/.test(rule.condition ?? '')
      ? conditionOf(rule).namedLabels.filter((label) => !BUILT_IN_LABELS.includes(label))
      : [],
  );
  const warnings = new Map<number, RuleWarning>();
  if (named.flat().length === 0) return warnings;

  const known = await labelsKnownTo(manager, actor);
  for (const [at, labels] of named.entries()) {
    const unknown = labels.find((label) => !known.includes(label));
    if (unknown === undefined) continue;
    const nearest = nearestName(unknown, known);
    const hint = nearest ? ` Did you mean "${nearest}"?` : '';
    const warning = `Its condition asks for the label ${JSON.stringify(unknown)}, which no tool or scope has.${hint}`;
    warnings.set(at, { warning, suggestedRule: null });
  }
  return warnings;
}

async function labelsKnownTo(manager: EntityManager, actor: Actor): Promise<string[]> {
  const { workspace } = actor;
  const where = [IsNull(), ...asOwner(actor)].map((ownerId) => ({
    workspace,
    ownerId,
    labels: Not(IsNull()),
  }));
  const connections = await knownTo(manager, actor, await manager.findBy(ConnectionEntity, where));
  const providers = await manager.findBy(ProviderEntity, { workspace });
  return unionOf(
    BUILT_IN_LABELS,
    ...connections.map(({ labels }) => Object.values(labels!).flat()),
    ...providers.map(({ definition }) =>
      Object.values(definition.scopes).flatMap(({ labels = [] }) => labels),
    ),
  );
}
