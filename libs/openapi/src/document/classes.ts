import { shapeOf, splitEndpoint } from '#contracts/endpoint';
import { labelFromName } from '#contracts/names';
import type { ProviderDefinition } from '#contracts/provider';
import type { Operation } from '#contracts/providers/operation';
import type { Risk } from '#contracts/state';
import type { ApiOperation } from './operations.js';
import { type Classed, riskOf } from './risk.js';

const ACTIONS: Record<Risk, string> = { read: 'read', write: 'write', destructive: 'delete' };
const ORDER = Object.keys(ACTIONS);

/** An endpoint as the last import left it. */
export interface Former {
  name?: string;
  risk?: Risk;
  operation?: Operation;
}

/** Finds an operation in the last import, whatever its path variables were called there. */
export function formerIn(previous?: ProviderDefinition): (operation: ApiOperation) => Former | undefined {
  const byShape = new Map<string, Former>();
  for (const [key, { scope, ...endpoint }] of Object.entries(previous?.endpoints ?? {})) {
    const { methods, path } = splitEndpoint(key);
    for (const method of methods)
      byShape.set(`${method} ${shapeOf(path)}`, { ...endpoint, risk: previous!.scopes[scope]?.risk });
  }
  return ({ method, path }) => byShape.get(`${method} ${shapeOf(path)}`);
}

/** The strictest of an operation and of its twins, which the map cannot tell from it. */
export function classOf(operation: ApiOperation, twins: ApiOperation[]): Classed {
  return twins
    .map((twin): Classed => ({
      risk: riskOf(twin).risk,
      why: 'an operation of this class has the same path',
    }))
    .reduce(
      (strictest, each) => (isStricter(each.risk, strictest.risk) ? each : strictest),
      riskOf(operation),
    );
}

/** A class that an admin chose outlasts the next import. A milder one does so only while the operation reads the same. */
export function keptClass(classed: Classed, now: Former, former?: Former): Classed {
  if (!former?.risk || former.risk === classed.risk) return classed;
  const wordsOf = ({ name, operation }: Former): string =>
    JSON.stringify([name, !operation, operation?.summary, operation?.description]);
  const isKept = isStricter(former.risk, classed.risk) || wordsOf(former) === wordsOf(now);
  return isKept ? { risk: former.risk, why: 'it had this class before' } : classed;
}

/** A document's own OAuth scopes say what a token may do, and are often far broader than one action. */
export function scopeOf({ tags, path }: ApiOperation, risk: Risk): string {
  const segment = path.split('/').find((each) => each && !/^(api|rest|v?[\d.]+|\{.*)$/i.test(each));
  const area = labelFromName(tags[0]?.slice(0, 200) ?? '') || labelFromName(segment ?? '') || 'api';
  return `${area}.${ACTIONS[risk]}`;
}

function isStricter(one: Risk, other: Risk): boolean {
  return ORDER.indexOf(one) > ORDER.indexOf(other);
}
