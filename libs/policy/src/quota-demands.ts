import type { BaseConnection, Quota } from '#contracts/state';
import type { CallFacts } from './condition-variables.js';
import { coveredRisks, partsFor } from './coverage.js';
import { labelsOf, shippedLabelsOf } from './labels.js';
import { isFor } from './layers.js';
import type { Situation } from './matching.js';
import { amountOf } from './quota-amount.js';
import type { Principal } from './reach.js';
import type { NamedTarget } from './target.js';

/** What a call asks of one quota. */
export interface Demand {
  quota: Quota;
  /** The id of the agent or the member whose pool it is, or the quota's if all share one. */
  pool: string;
  /** NaN if it is negative or cannot be read. */
  amount: number;
}

type Asking = Pick<Situation, 'principal' | 'connection' | 'target' | 'args' | 'now'>;

/** Every quota that covers a call counts it once, however many of a request's scopes it names. */
export function demandsOf(quotas: Iterable<Quota>, asking: Asking): Demand[] {
  const { principal, connection, target, args, now } = asking;
  const isRequest = target.kind === 'request';
  const hasUnreadBody = isRequest && args?.body === null;
  const demands: Demand[] = [];
  for (const quota of quotas) {
    if ((quota.connectionId ?? connection.id) !== connection.id || !isFor(quota, principal)) continue;
    const readings = partsFor(quota, connection, target).flatMap((named) =>
      readingsOf(quota, connection, named),
    );
    if (readings.length === 0) continue;
    // A batch can hold any number of what the quota is about. Only a count of all requests is sure of it.
    const isHidden = isRequest && target.isOpaque && (quota.target !== '*' || quota.sum !== null);
    const amount = readings.reduce(
      (most, call) => Math.max(most, amountOf(quota, { principal, call, args, time: now, hasUnreadBody })),
      isHidden ? NaN : 0,
    );
    demands.push({ quota, pool: poolOf(quota, principal), amount });
  }
  return demands;
}

/** False if no wait would help. */
export function canFit({ quota, amount }: Demand): boolean {
  return amount <= quota.limit;
}

/** A call without the party that `per` names is counted for the other, so that leaving one out escapes nothing. */
function poolOf({ id, per }: Quota, { agent, member }: Principal): string {
  if (!per) return id;
  return (per === 'agent' ? (agent ?? member) : (member ?? agent))?.id ?? id;
}

/** A quota restricts, so like a block it holds under each name and set of labels that the call may have. */
function readingsOf(quota: Quota, connection: BaseConnection, target: NamedTarget): CallFacts[] {
  const spellings = [connection.label];
  const { all, sure } = labelsOf(connection, target);
  const labellings = sure.length < all.length ? [all, sure] : [all];
  if (connection.ownerId && quota.connectionId === null) {
    spellings.push('');
    if (connection.labels) labellings.push(shippedLabelsOf(target));
  }
  return coveredRisks(quota, connection, target).flatMap((risk) =>
    spellings.flatMap((name) =>
      labellings.map((labels) => ({ connection: name, tool: target.name, risk, labels })),
    ),
  );
}
