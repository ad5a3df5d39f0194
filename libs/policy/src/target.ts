import { UNMAPPED } from '#contracts/provider';
import type { Risk } from '#contracts/state';
import { decodeOnce, normaliseEscape } from './request-path.js';

export interface McpTarget {
  kind: 'tool' | 'prompt' | 'resource';
  /** The upstream's own name, or the resource's URI. */
  name: string;
  /** The name is one of the server's URI templates, which is being listed or completed. */
  isTemplate?: boolean;
}

/** One of a provider's scopes, or `unmapped`. */
export interface ScopeTarget {
  kind: 'scope';
  name: string;
  /** As the provider's file has it. */
  risk: Risk;
  labels?: string[];
  /** The id of one operation of that scope, if only that is meant. */
  operation?: string;
}

/** A request to an account's API. It must pass under each of its scopes. */
export interface RequestTarget {
  kind: 'request';
  /** The method and the path. */
  name: string;
  scopes: ScopeTarget[];
  /** It could do anything, so it has every scope. */
  isOpaque?: boolean;
  /** Of one that is opaque: every operation that it could run. */
  operations?: ScopeTarget[];
}

/** What a rule can name. */
export type NamedTarget = McpTarget | ScopeTarget;
export type Target = NamedTarget | RequestTarget;

/** Matching holds up the executor for a time that grows with the URI, so a longer one is not looked into. */
export const MAX_URI_LENGTH = 65_536;

export const UNMAPPED_TARGET = `scope:${UNMAPPED}`;

export const OPERATION = 'operation:';

/** How a rule names the target's operation, if it has one. */
export function operationTarget(target: NamedTarget): string | undefined {
  return target.kind === 'scope' && target.operation !== undefined ? OPERATION + target.operation : undefined;
}

/** The names of a request's scopes, each once. */
export function scopeNamesOf({ scopes }: RequestTarget): string[] {
  return [...new Set(scopes.map(({ name }) => name))];
}

/** The ids of a request's operations. One that is opaque has none. */
export function operationIdsOf({ scopes }: RequestTarget): string[] {
  return [...new Set(scopes.flatMap(({ operation }) => operation ?? []))];
}

/**
 * All that a call must pass as. An API can have thousands of operations, so of those that a batch could run, only the ones
 * count that `standsOut` from their scope.
 */
export function partsOf(target: Target, standsOut: (operationTarget: string) => boolean): NamedTarget[] {
  if (target.kind !== 'request') return [target];
  const { scopes, operations } = target;
  return operations ? [...scopes, ...operations.filter((each) => standsOut(operationTarget(each)!))] : scopes;
}

/** How a rule names a target. Servers parse a URI before they look it up, so spellings of one are merged. */
export function ruleTarget({ kind, name }: Pick<NamedTarget, 'kind' | 'name'>): string {
  if (kind !== 'resource') return `${kind}:${name}`;
  const uri = (URL.parse(name)?.href ?? name).replace(/#.*/s, '');
  return `resource:${uri.replace(/%[0-9a-f]{2}/gi, normaliseEscape)}`;
}

/**
 * Whether `ruleTarget` changes no more than letter case and escapes. The URI is sent as it came, so one that loses a
 * fragment or a dot segment on the way to its rule could be another resource to the server.
 */
export function isPlainUri(uri: string): boolean {
  if (uri.length > MAX_URI_LENGTH) return false;
  const bare = (text: string): string => decodeOnce(text).toLowerCase().replace(/\/$/, '');
  const [named, given] = [ruleTarget({ kind: 'resource', name: uri }), `resource:${uri}`];
  return named === given || bare(named) === bare(given);
}

export function targetOf(ruleTargetText: string): McpTarget {
  const colon = ruleTargetText.indexOf(':');
  return { kind: ruleTargetText.slice(0, colon) as McpTarget['kind'], name: ruleTargetText.slice(colon + 1) };
}
