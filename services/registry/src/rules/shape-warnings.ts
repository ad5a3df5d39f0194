import { type EntityManager, IsNull, Not } from 'typeorm';
import type { RuleWarning } from '#admin/rule.schema';
import type { Rule } from '#contracts/state';
import { toolShownAs } from '#contracts/tool-shape';
import type { Actor } from '../access/actor.js';
import { ConnectionEntity } from '../tables/connection.entity.js';

const NAMED = /^(?:tool|operation):(.*)$/s;

/** A rule of the whole workspace may be meant for other servers, so one that has a shape's name is not refused. By position. */
export async function shapeWarnings(
  manager: EntityManager,
  { workspace }: Actor,
  rules: Rule[],
): Promise<[number, RuleWarning][]> {
  const wide = [...rules.entries()].filter(
    ([, rule]) => rule.connectionId === null && NAMED.test(rule.target),
  );
  if (wide.length === 0) return [];
  const shaped = await manager.findBy(ConnectionEntity, {
    workspace,
    ownerId: IsNull(),
    toolShapes: Not(IsNull()),
  });
  return wide.flatMap(([at, { target }]): [number, RuleWarning][] => {
    const name = NAMED.exec(target)![1]!;
    const connection = shaped.find((each) => toolShownAs(each, name));
    if (!connection) return [];
    const warning = `On "${connection.label}", "${name}" is only the name under which models are shown "${toolShownAs(connection, name)}". This rule does not match that tool.`;
    return [[at, { warning, suggestedRule: null }]];
  });
}
