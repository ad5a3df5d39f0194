import { z } from 'zod';
import { isObject, type JsonObject, objectOf } from '#contracts/json';
import { type Provider, TENANT } from '#contracts/provider';
import { ENDPOINTS_TOOL, REQUEST_TOOL } from '#contracts/providers/proxy';
import { argumentsOf, badArgument } from '#openapi/tools/arguments';
import { pathOf } from '#openapi/tools/path';
import { requestOf } from '#openapi/tools/request';
import { EndpointMap } from '#policy/http/endpoint-map';
import { readPath } from '#policy/request-path';
import type { ScopeTarget } from '#policy/target';
import { checkedArguments, invalidArguments } from '../../calls/arguments.js';
import type { Call, HttpRequest } from '../../calls/call.js';
import { Upload } from '../../calls/upload.js';
import type { Account } from './account-call.js';
import type { ProviderTools, TypedTool } from './provider-tools.js';

/** Another name for the caller's own id. Such a request is judged as the endpoint that it comes to, like any other. */
const SELF = /^(@?me|self|myself|current)$/;
/** A value that no path has as a word of its own. */
const NEUTRAL = '0q0';

const byIdSchema = z.strictObject({ operation: z.string(), arguments: z.unknown().optional() });

/** A call of one operation, by its tool or as `request` with its id. */
export interface TypedCall {
  id: string;
  args: JsonObject;
}

export function typedCallOf({ target, params, source }: Call): TypedCall | undefined {
  if (source.kind !== 'mcp') return undefined;
  const given = objectOf(params.arguments);
  if (target.name !== REQUEST_TOOL) return { id: target.name, args: given };
  if (given.operation === undefined || given.operation === null) return undefined;
  const { operation: id, arguments: args } = checkedArguments(byIdSchema, given);
  if (!isObject(args ?? {})) throw badArgument('arguments', 'must be an object, with at most 50,000 values');
  return { id, args: objectOf(args) };
}

export function requestOfTypedCall(
  { id, args }: TypedCall,
  tools: ProviderTools,
  account: Account,
): HttpRequest {
  const tool = tools.get(id);
  if (!tool)
    throw invalidArguments(
      `there is no operation ${JSON.stringify(id.slice(0, 200))} with known arguments. Use ${ENDPOINTS_TOOL}, and give method and path if it shows no inputSchema`,
    );
  const { method, path, query, headers, body } = requestOf(tool.endpoint, tool.operation, args);
  refuseOtherEndpoint(tools.provider, tool, method, args);
  // A copy of a shipped provider has other hosts, and its operations still name the vendor's.
  const host = tools.provider.hosts.find((each) => each === tool.operation.host);
  return {
    method,
    host: host === TENANT ? account.tenant! : host,
    target: query ? `${path}?${query}` : path,
    headers,
    upload: new Upload(body),
  };
}

/** With the id `export`, `/users/{id}` would be `/users/export`. Policy would see that, but the caller meant another thing. */
function refuseOtherEndpoint(provider: Provider, tool: TypedTool, method: string, args: JsonObject): void {
  const all = argumentsOf(tool.endpoint, tool.operation);
  const keys = all.flatMap(({ key, parameter }) => (parameter.in === 'path' ? key : []));
  if (keys.length === 0) return;
  const map = EndpointMap.of(provider);
  const own = map.endpoint(tool.endpoint);
  const othersWith = (isKept: (key: string) => boolean): ScopeTarget[] => {
    const isSelf = (value: unknown): boolean => typeof value === 'string' && SELF.test(value);
    const values = keys.map((key) => [key, isKept(key) && !isSelf(args[key]) ? args[key] : NEUTRAL]);
    // Ids such as Google's calendars have a "#". Only policy allows for a server that would end the path at an encoded one.
    const path = pathOf(tool.endpoint, all, Object.fromEntries(values) as JsonObject).replace(
      /%(3F|23)/g,
      '_',
    );
    const governing = map.scopesOf({ method, path: readPath(path), query: new URLSearchParams() });
    return governing.filter((scope) => scope !== own);
  };
  const others = othersWith(() => true);
  if (others.length === 0) return;
  // What governs the endpoint whatever its values, such as `/a/{id}` beside `/a/{id}.csv`, is not their doing.
  const always = new Set(othersWith(() => false));
  const other = others.find((scope) => !always.has(scope));
  if (!other) return;
  const key = keys.find((one) => othersWith((each) => each === one).includes(other)) ?? keys.at(-1)!;
  const what = other.operation === undefined ? 'another endpoint' : `the operation "${other.operation}"`;
  throw badArgument(key, `has a value that would make this a request of ${what}`);
}
