import { isGraphqlEndpoint, shapeOf, splitEndpoint } from '#contracts/endpoint';
import { digestJson } from '#contracts/json';
import type { Provider } from '#contracts/provider';
import { type ApiRequest, EndpointMap } from '#policy/http/endpoint-map';
import type { ScopeTarget } from '#policy/target';

/** Looking up one example can take a walk through the whole map, and other writes wait meanwhile. */
const MAX_EXAMPLES = 500;

/** Requests that one definition of a provider puts under other scopes, operations or risk classes than another. */
export interface Move {
  example: string;
  from: ScopeTarget[];
  to: ScopeTarget[];
}

/** Returns one example of each way in which requests move, or undefined if too much has changed to tell. */
export function movesBetween(before: Provider, after: Provider): Move[] | undefined {
  const [old, fresh] = [EndpointMap.of(before), EndpointMap.of(after)];
  const moves: Move[] = Object.keys(before.scopes)
    .filter((name) => Object.hasOwn(after.scopes, name))
    .map((name) => ({ example: `the scope ${name}`, from: [old.scope(name)], to: [fresh.scope(name)] }));
  const examples = new Set<string>();
  for (const example of examplesOf(routesOf(before), routesOf(after)))
    if (examples.add(example).size > MAX_EXAMPLES) return undefined;
  const graphqlPaths = [...new Set([...before.graphql, ...after.graphql])];
  for (const example of examples)
    for (const request of requestsOf(example, graphqlPaths))
      moves.push({ example, from: old.scopesOf(request), to: fresh.scopesOf(request) });
  const moved = moves.filter(({ from, to }) => digestJson(from) !== digestJson(to));
  return [...new Map(moved.map((move) => [digestJson([move.from, move.to]), move])).values()];
}

/** All that has a say in a request's scopes, as "POST /things/{}" or "MUTATION thingDelete", with what it says. */
function routesOf({ endpoints, batch, graphql, escalations, aliases }: Provider): Map<string, string> {
  const routes = new Map<string, string>();
  const add = (route: string, meaning: string): unknown =>
    routes.set(route, `${routes.get(route) ?? ''} ${meaning}`);
  const addPath = (methods: string[], path: string, meaning: string): void => {
    const shape = shapeOf(path);
    const others = Object.entries(aliases)
      .filter(([, own]) => `${shape}/`.startsWith(`${shapeOf(own)}/`))
      .map(([other, own]) => shapeOf(other) + shape.slice(shapeOf(own).length));
    for (const method of methods) for (const each of [shape, ...others]) add(`${method} ${each}`, meaning);
  };
  for (const [key, { scope, name = '' }] of Object.entries(endpoints)) {
    const { methods, path } = splitEndpoint(key);
    if (isGraphqlEndpoint(key)) add(key, `${scope} ${name}`);
    else addPath(methods, path, `${scope} ${name}`);
  }
  for (const path of batch) addPath(['POST'], path, '(batch)');
  for (const path of graphql) addPath(['POST'], path, '(graphql)');
  for (const { path, word, scope } of escalations)
    addPath(['POST', 'PUT', 'PATCH', 'DELETE'], path, `(${word}) ${scope}`);
  return routes;
}

/** Each route that differs, and each place where it overlaps another, from which it can take requests over. */
function* examplesOf(before: Map<string, string>, after: Map<string, string>): Generator<string> {
  const routes = [...new Set([...before.keys(), ...after.keys()])].map((route) => ({
    route,
    segments: route.split('/'),
  }));
  for (const { route, segments } of routes) {
    if (before.get(route) === after.get(route)) continue;
    yield route;
    for (const other of routes) {
      const overlap = overlapOf(segments, other.segments);
      if (overlap) yield overlap.join('/');
    }
  }
}

function overlapOf(one: string[], other: string[]): string[] | undefined {
  const merged: string[] = [];
  for (let at = 0; at < Math.min(one.length, other.length); at++) {
    const [mine, theirs] = [one[at]!, other[at]!];
    if (mine.includes('{+}')) return [...merged, ...other.slice(at)];
    if (theirs.includes('{+}')) return [...merged, ...one.slice(at)];
    if (mine !== theirs && !mine.includes('{') && !theirs.includes('{')) return undefined;
    merged.push(mine === '{}' || !theirs.includes('{') ? theirs : mine);
  }
  return one.length === other.length ? merged : undefined;
}

function requestsOf(example: string, graphqlPaths: string[]): ApiRequest[] {
  const request = (method: string, template: string, body: unknown): ApiRequest => {
    const canonical = shapeOf(template).replace(/\{\+?\}/g, '0');
    return { method, path: { canonical, readings: [canonical] }, query: new URLSearchParams(), body };
  };
  const [method = '', rest = ''] = example.split(' ');
  // A body that cannot be read meets every escalation, and an empty one none.
  if (!isGraphqlEndpoint(example)) return [null, {}].map((body) => request(method, rest, body));
  const query = `${method.toLowerCase()} { ${rest.replace('*', 'anyOtherField')} }`;
  return graphqlPaths.map((path) => request('POST', path, { query }));
}
