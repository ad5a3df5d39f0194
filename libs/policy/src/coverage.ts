import { type BaseConnection, type Risk, type Rule, TEMPLATE } from '#contracts/state';
import { riskOf } from './reach.js';
import { isPlainUri, type NamedTarget, operationTarget, partsOf, ruleTarget, type Target } from './target.js';
import { resemblesTemplate } from './uri-template.js';

/** Where a quota or an inspection holds. */
type Extent = Pick<Rule, 'connectionId' | 'target'>;

/** The parts of a call that it may cover. */
export function partsFor(extent: Extent, { riskClasses }: BaseConnection, target: Target): NamedTarget[] {
  return partsOf(target, (name) => name === extent.target || name in riskClasses);
}

/** The classes under which it covers a target. It restricts, so like a block it holds under each that the target may have. */
export function coveredRisks(extent: Extent, connection: BaseConnection, target: NamedTarget): Risk[] {
  if ((extent.connectionId ?? connection.id) !== connection.id) return [];
  const exact = ruleTarget(target);
  const risks = new Set([riskOf(connection, target)]);
  const former = connection.formerRiskClasses[exact];
  if (former && !connection.riskClasses[exact]) risks.add(former);
  if (target.kind === 'resource' && !isPlainUri(target.name)) risks.add('destructive');
  if (connection.ownerId && extent.connectionId === null)
    risks.add(riskOf({ ...connection, riskClasses: {} }, target));
  return [...risks].filter((risk) => names(extent.target, target, risk));
}

function names(written: string, target: NamedTarget, risk: Risk): boolean {
  if (!written.startsWith(TEMPLATE))
    return ['*', `risk:${risk}`, ruleTarget(target), operationTarget(target)].includes(written);
  return (
    target.kind === 'resource' && resemblesTemplate(target.name, written.slice(TEMPLATE.length)) !== false
  );
}
