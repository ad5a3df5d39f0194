import { isGraphqlEndpoint, shapeOf, splitEndpoint } from '#contracts/endpoint';
import { isObject } from '#contracts/json';
import { unionOf } from '#contracts/marks';
import { type Provider, UNMAPPED } from '#contracts/provider';
import type { RequestPath } from '../request-path.js';
import { OPERATION, type ScopeTarget } from '../target.js';
import { rootFieldsOf } from './graphql-operations.js';
import { RouteTable } from './route-table.js';

export interface ApiRequest {
  method: string;
  path: RequestPath;
  query: URLSearchParams;
  /** Parsed JSON or form fields. Null if there is a body that could not be read as either. */
  body?: unknown;
}

const GRAPHQL_MEMBERS = new Set(['query', 'variables', 'operationName']);
const maps = new WeakMap<Provider, EndpointMap>();

/** Says which of a provider's scopes govern a request. */
export class EndpointMap {
  /** Every scope, after `unmapped`: what governs a request that could do anything. */
  readonly everything: ScopeTarget[];
  /** Each endpoint that has a name, under its scope. Several can share a name. */
  readonly operations: ScopeTarget[];
  private readonly byName: Map<string, ScopeTarget>;
  private readonly byOperation: Map<string, ScopeTarget[]>;
  private readonly byEndpoint = new Map<string, ScopeTarget>();
  private readonly byMethod = new Map<string, RouteTable<ScopeTarget>>();
  private readonly graphql: RouteTable<true>;
  private readonly batch: RouteTable<true>;
  private readonly escalations: RouteTable<Provider['escalations'][number]>;

  static of(provider: Provider): EndpointMap {
    if (!maps.has(provider)) maps.set(provider, new EndpointMap(provider));
    return maps.get(provider)!;
  }

  private constructor(private readonly provider: Provider) {
    this.everything = [UNMAPPED, ...Object.keys(provider.scopes)].map((name) => this.describe(name));
    this.byName = new Map(this.everything.map((scope) => [scope.name, scope]));
    this.byOperation = new Map();
    for (const [key, { scope, name }] of Object.entries(provider.endpoints))
      this.byEndpoint.set(key, name === undefined ? this.scope(scope) : this.addOperation(name, scope));
    this.operations = [...this.byOperation.values()].flat();
    const aliases = Object.entries(provider.aliases).map(([other, own]) => [other, shapeOf(own)] as const);
    const spellings = (path: string): string[] => {
      const shape = shapeOf(path);
      const fitting = aliases.filter(([, own]) => `${shape}/`.startsWith(`${own}/`));
      return [path, ...fitting.map(([other, own]) => other + shape.slice(own.length))];
    };
    const routes = [...this.byEndpoint]
      .filter(([key]) => !isGraphqlEndpoint(key))
      .flatMap(([key, scope]) => {
        const { methods, path } = splitEndpoint(key);
        return methods.flatMap((method) => spellings(path).map((template) => ({ method, template, scope })));
      });
    for (const [method, some] of Map.groupBy(routes, (route) => route.method))
      this.byMethod.set(method, new RouteTable(some.map(({ template, scope }) => [template, scope])));
    const tableOf = (paths: string[]): RouteTable<true> =>
      new RouteTable(paths.flatMap(spellings).map((path) => [path, true]));
    this.graphql = tableOf(provider.graphql);
    this.batch = tableOf(provider.batch);
    this.escalations = new RouteTable(
      provider.escalations.flatMap((each) =>
        spellings(each.path).map((path): [string, typeof each] => [path, each]),
      ),
    );
  }

  scope(name: string): ScopeTarget {
    return this.byName.get(name) ?? this.describe(name);
  }

  /** Under the scope of its first endpoint. */
  operation(id: string): ScopeTarget | undefined {
    return this.scopesOfOperation(id)[0];
  }

  scopesOfOperation(id: string): ScopeTarget[] {
    return this.byOperation.get(id) ?? [];
  }

  /** What a rule's target names, if that is a scope or an operation. */
  named(stored: string): ScopeTarget | undefined {
    if (stored.startsWith(OPERATION)) return this.operation(stored.slice(OPERATION.length));
    return stored.startsWith('scope:') ? this.byName.get(stored.slice('scope:'.length)) : undefined;
  }

  /** By its key in the provider's map. */
  endpoint(key: string): ScopeTarget | undefined {
    return this.byEndpoint.get(key);
  }

  private addOperation(operation: string, scope: string): ScopeTarget {
    const known = this.scopesOfOperation(operation);
    const target = known.find(({ name }) => name === scope) ?? { ...this.scope(scope), operation };
    this.byOperation.set(operation, [...new Set([...known, target])]);
    return target;
  }

  private describe(name: string): ScopeTarget {
    const { scopes } = this.provider;
    // A request that no scope covers could do what any of them does.
    const governing = name === UNMAPPED ? Object.values(scopes) : [scopes[name]];
    const labels = unionOf(...governing.map((scope) => scope?.labels));
    const risk = scopes[name]?.risk ?? 'destructive';
    return { kind: 'scope', name, risk, ...(labels.length > 0 && { labels }) };
  }

  isGraphql({ readings }: RequestPath): boolean {
    return readings.some((reading) => this.graphql.find(reading, 'caseless').length > 0);
  }

  isBatch({ readings }: RequestPath): boolean {
    return readings.some((reading) => this.batch.find(reading, 'caseless').length > 0);
  }

  /** The ids of the operations that a path can be read as, whatever its body says. */
  operationsAt(method: string, { canonical, readings }: RequestPath): string[] {
    const found = [canonical, ...readings].flatMap((reading) => this.find(method, reading, 'caseless'));
    return [...new Set(found.flatMap(({ operation }) => operation ?? []))];
  }

  /** The endpoint's own scope first. There are more if the path can be read as another endpoint's, and for GraphQL. */
  scopesOf(request: ApiRequest): ScopeTarget[] {
    const { method, path } = request;
    if (this.isBatch(path)) return this.everything;

    const own = [path.canonical, path.canonical.replace(/\.json$/, '')]
      .map((form) => this.find(method, form, 'exact'))
      .find((found) => found.length > 0);
    const others = path.readings.flatMap((reading) => this.find(method, reading, 'caseless'));
    const fields = this.isGraphql(path) ? graphqlFieldsOf(request) : [];
    if (!fields) return this.everything;

    const isKnown = own !== undefined || this.graphql.find(path.canonical, 'exact').length > 0;
    const governing = [
      ...(own ?? []),
      ...(isKnown ? [] : [this.scope(UNMAPPED)]),
      ...fields.map((field) => this.ofField(field)),
      ...others,
      ...this.escalated(request).map((name) => this.scope(name)),
    ];
    return [...new Set(governing)];
  }

  private find(method: string, path: string, letterCase: 'exact' | 'caseless'): ScopeTarget[] {
    const found = this.byMethod.get(method)?.find(path, letterCase) ?? [];
    return found.length === 0 && method === 'HEAD' ? this.find('GET', path, letterCase) : found;
  }

  private escalated({ method, path, query, body }: ApiRequest): string[] {
    if (method === 'GET' || method === 'HEAD') return [];
    const mentions = (word: string): boolean =>
      body === null ||
      JSON.stringify([[...query], body])
        .toLowerCase()
        .includes(word.toLowerCase());
    const fitting = new Set(path.readings.flatMap((reading) => this.escalations.find(reading, 'caseless')));
    return [...fitting].filter(({ word }) => mentions(word)).map(({ scope }) => scope);
  }

  private ofField(field: string): ScopeTarget {
    return this.endpoint(field) ?? this.endpoint(field.replace(/ .*/, ' *')) ?? this.scope(UNMAPPED);
  }
}

/** Undefined if the request may run something that it does not spell out, as a persisted query does. */
function graphqlFieldsOf({ query, body }: ApiRequest): string[] | undefined {
  const parts: unknown[] = [
    ...(query.size > 0 ? [Object.fromEntries(query)] : []),
    ...(body === undefined ? [] : Array.isArray(body) ? body : [body]),
  ];
  const sources = parts.map((part) =>
    isObject(part) && Object.keys(part).every((name) => GRAPHQL_MEMBERS.has(name)) ? part.query : undefined,
  );
  const isPlain = query.getAll('query').length < 2 && sources.every((source) => typeof source === 'string');
  const fields = isPlain && sources.length <= 100 ? sources.flatMap(rootFieldsOf) : [];
  return fields.length > 0 ? fields : undefined;
}
