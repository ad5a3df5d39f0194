import { Any, type EntityManager, IsNull } from 'typeorm';
import type { NewRule, RuleWarning } from '#admin/rule.schema';
import type { Proposal } from '#contracts/decisions';
import { type Rule, rulesKeyOf } from '#contracts/state';
import { isConditionalAllow, restrictsNothing } from '#policy/conditional-allow';
import { EndpointMap } from '#policy/http/endpoint-map';
import { isListable } from '#policy/listed-targets';
import type { Policy } from '#policy/matching';
import { underProposal } from '#policy/proposal';
import { EVERY_CONNECTION } from '#policy/written-target';
import type { Actor } from '../access/actor.js';
import { ConnectionEntity } from '../tables/connection.entity.js';
import { findProvider } from '../tables/provider.entity.js';
import { RuleEntity } from '../tables/rule.entity.js';
import { WorkspaceEntity } from '../tables/workspace.entity.js';
import { knownTo } from '../targets/target.service.js';
import { labelWarnings } from './label-warnings.js';
import { shapeWarnings } from './shape-warnings.js';

const RESTRICTS_NOTHING =
  'This rule restricts nothing: calls that do not meet its condition are allowed too, by the default or another rule. ' +
  'To allow only those that meet it, add a rule that blocks or reviews the others.';

/** Stands for the connections that an allow of the whole workspace reaches. */
const ANY_CONNECTION = { id: '', kind: 'server', riskClasses: {} } as ConnectionEntity;

/**
 * Warns of each rule that does not do what it seems to, by its position: under today's policy, or under a proposal.
 * `written` has the same rules as the API writes them.
 */
export async function warningsAbout(
  manager: EntityManager,
  actor: Actor,
  rules: Rule[],
  written: NewRule[],
  proposal?: Proposal,
): Promise<Map<number, RuleWarning>> {
  const warnings = new Map([
    ...(await shapeWarnings(manager, actor, rules)),
    ...(await labelWarnings(manager, actor, rules)),
  ]);
  const doubtful = Map.groupBy(
    [...rules.entries()].filter(([, rule]) => isConditionalAllow(rule)),
    ([, rule]) => rule.connectionId,
  );
  if (doubtful.size === 0) return warnings;

  const workspace = await manager.findOneByOrFail(WorkspaceEntity, { id: actor.workspace });
  const connections = await manager.findBy(ConnectionEntity, {
    id: Any([...doubtful.keys()].filter((id) => id !== null)),
  });
  const wide = await manager.findBy(RuleEntity, { workspace: workspace.id, connectionId: IsNull() });
  for (const connection of [
    ...(await knownTo(manager, actor, connections)),
    ...(doubtful.has(null) ? [ANY_CONNECTION] : []),
  ]) {
    const { id, providerId } = connection;
    const ofConnection = id ? await manager.findBy(RuleEntity, { connectionId: id }) : [];
    const byKey = Map.groupBy([...ofConnection, ...wide], rulesKeyOf);
    const today: Policy = { workspace, connection, rulesFor: (key) => byKey.get(key) ?? [] };
    const policy = proposal ? underProposal(today, proposal) : today;
    const map = providerId
      ? EndpointMap.of(await findProvider(manager, workspace.id, providerId))
      : undefined;
    const reference = id ? await referenceOf(manager, actor, connection) : EVERY_CONNECTION;
    for (const [at, rule] of doubtful.get(id || null)!) {
      if (warnings.has(at) || !restrictsNothing(rule, policy, map?.named(rule.target))) continue;
      const { target, agent, group, person, own } = written[at]!;
      const suggestedRule: NewRule = {
        connection: reference,
        target: rule.target.startsWith('risk:') ? rule.target : target,
        effect: 'block',
        ...(own ? { own } : { agent, group, person }),
        when: `!(${rule.condition})`,
        ...(isListable(rule.target) && { force: true }),
      };
      warnings.set(at, { warning: RESTRICTS_NOTHING, suggestedRule });
    }
  }
  return warnings;
}

/** The connection's label, or its id if the actor has two connections with that label. */
async function referenceOf(
  manager: EntityManager,
  { workspace, memberId }: Actor,
  { id, label }: ConnectionEntity,
): Promise<string> {
  const where = [IsNull(), ...(memberId ? [memberId] : [])].map((ownerId) => ({ workspace, label, ownerId }));
  return (await manager.countBy(ConnectionEntity, where)) > 1 ? id : label;
}
