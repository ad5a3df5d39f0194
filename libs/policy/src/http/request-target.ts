import { splitEndpoint } from '#contracts/endpoint';
import { ToolgateError } from '#contracts/errors';
import type { JsonObject } from '#contracts/json';
import type { Provider } from '#contracts/provider';
import type { Connection } from '#contracts/state';
import { readPath } from '../request-path.js';
import { OPERATION, type RequestTarget } from '../target.js';
import { EndpointMap } from './endpoint-map.js';

/** What policy is asked about a request with these arguments. */
export function targetOfArguments(provider: Provider, { method, url, body }: JsonObject): RequestTarget {
  const { pathname, searchParams: query } = new URL(String(url));
  const map = EndpointMap.of(provider);
  const scopes = map.scopesOf({
    method: String(method),
    path: readPath(pathname),
    query,
    body,
  });
  return {
    kind: 'request',
    name: `${String(method)} ${pathname}`,
    scopes,
    isOpaque: scopes === map.everything,
    ...(scopes === map.everything && { operations: map.operations }),
  };
}

/** `written` is `scope:NAME`, `operation:ID`, or a method and a path. `given` holds what a condition would see beside those. */
export function targetOfWritten(
  provider: Provider,
  connection: Pick<Connection, 'url'>,
  written: string,
  given?: JsonObject,
): { target: RequestTarget; args?: JsonObject } {
  if (written.startsWith('scope:')) {
    const scope = EndpointMap.of(provider).scope(written.slice('scope:'.length));
    return { target: { kind: 'request', name: scope.name, scopes: [scope] }, args: given };
  }
  if (written.startsWith(OPERATION)) {
    const name = written.slice(OPERATION.length);
    const scopes = EndpointMap.of(provider).scopesOfOperation(name);
    if (scopes.length === 0) throw new ToolgateError('not_found', `There is no operation "${name}".`);
    return { target: { kind: 'request', name, scopes }, args: given };
  }
  const { methods, path } = splitEndpoint(written);
  const url = new URL(readPath(path.split('?', 1)[0]!).canonical, connection.url);
  url.search = path.replace(/^[^?]*/, '');
  const query = fieldsOf(url.search.slice(1));
  const args = {
    host: url.host,
    query,
    headers: {},
    ...given,
    method: methods[0],
    url: url.href,
    path: url.pathname,
  };
  return { target: targetOfArguments(provider, args), args: given && args };
}

/** The fields of a query or form. Some servers also split at ";", so what those would find is added, as `;name`. */
export function fieldsOf(text: string): Record<string, string | string[]> {
  const pairsOf = (form: string): [string, string][] => [...new URLSearchParams(`&${form}`)];
  const split = text
    .split('&')
    .filter((field) => field.includes(';'))
    .flatMap((field) => pairsOf(field.replaceAll(';', '&')))
    .map(([name, value]): [string, string] => [`;${name}`, value]);
  return Object.fromEntries(
    Map.groupBy([...pairsOf(text), ...split], ([name]) => name)
      .entries()
      .map(([name, pairs]) => [name, pairs.length > 1 ? pairs.map(([, value]) => value) : pairs[0]![1]]),
  );
}
