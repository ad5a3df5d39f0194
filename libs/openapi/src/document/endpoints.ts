import { faultOfEndpoint, shapeOf } from '#contracts/endpoint';
import { MAX_ENDPOINTS } from '#contracts/provider';
import type { ApiOperation } from './operations.js';

export interface Sorted {
  mappable: ApiOperation[];
  refused: [operation: ApiOperation, reason: string][];
  /** Operations whose requests cannot be told from those of the mappable one. */
  twins: Map<ApiOperation, ApiOperation[]>;
  graphql: string[];
  batch: string[];
}

export function keyOf({ method, path }: ApiOperation): string {
  return `${method} ${path}`;
}

/** Says which operations can have a place in a provider's map. */
export function sortEndpoints(
  operations: ApiOperation[],
  faultOfServer: (operation: ApiOperation) => string | undefined,
): Sorted {
  const byShape = new Map<string, ApiOperation>();
  const opaque = { graphql: new Set<string>(), batch: new Set<string>() };
  const { refused, twins }: Pick<Sorted, 'refused' | 'twins'> = { refused: [], twins: new Map() };
  const faultOf = (operation: ApiOperation): string | undefined => {
    const { path } = operation;
    const key = keyOf(operation);
    if (key.length > 600) return 'the path is longer than 600 characters';
    if (/\/\.\.?(\/|$)/.test(path)) return 'the path has a "." or ".." segment';
    const fault = faultOfEndpoint(key) ?? faultOfServer(operation);
    if (fault) return fault;
    const kind = /\/graphql\/?$/i.test(path) ? 'graphql' : /\/\$?batch\/?$/i.test(path) ? 'batch' : undefined;
    if (kind) {
      opaque[kind].add(path);
      return 'it can run other operations';
    }
    const first = byShape.get(shapeOf(key));
    if (first) {
      twins.get(first)!.push(operation);
      return 'another endpoint has the same shape';
    }
    return byShape.size < MAX_ENDPOINTS ? undefined : `a provider can have ${MAX_ENDPOINTS} endpoints`;
  };
  // Of `/a` and `/a?beta=true`, the plain one is kept.
  for (const operation of operations.toSorted((one, other) => Number(!!one.query) - Number(!!other.query))) {
    const fault = faultOf(operation);
    if (fault) refused.push([operation, fault]);
    else {
      byShape.set(shapeOf(keyOf(operation)), operation);
      twins.set(operation, []);
    }
  }
  return {
    mappable: [...byShape.values()],
    refused,
    twins,
    graphql: [...opaque.graphql],
    batch: [...opaque.batch],
  };
}

/** Whether the requests of an operation would be taken for another's, were it not in the map. */
export function overlapsAny(operation: ApiOperation, others: string[][]): boolean {
  const own = segmentsOf(operation);
  return others.some(
    (other) =>
      (other.length === own.length || other.some((segment) => segment.includes('{+}'))) &&
      other.every((segment, at) => segment === own[at] || segment.includes('{')),
  );
}

export function segmentsOf(operation: ApiOperation): string[] {
  return shapeOf(keyOf(operation)).toLowerCase().replace(/\/$/, '').split('/');
}
