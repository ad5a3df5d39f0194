import { isGraphqlEndpoint, splitEndpoint, VARIABLE } from '../endpoint.js';
import { HEADER_NAME } from '../names.js';
import type { Operation } from './operation.js';

/** Every account has these two tools. */
const RESERVED_IDS = ['request', 'search_endpoints'];

/** Why an endpoint cannot be a tool of its provider, whatever its parameters are. `taken` has the ids before it. */
export function faultOfTool(name: string | undefined, taken: Set<string | undefined>): string | undefined {
  if (name === undefined) return 'an endpoint with an operation needs a name';
  if (RESERVED_IDS.includes(name)) return `the name "${name}" is that of a tool which every account has`;
  if (taken.has(name)) return `another operation has the name "${name}"`;
  return undefined;
}

/** Why an operation does not describe the endpoint with this key. */
export function faultOfOperation(
  key: string,
  { method, parameters = [], tags = [] }: Operation,
): string | undefined {
  if (isGraphqlEndpoint(key)) return 'a GraphQL field cannot have an operation';
  const { methods, path } = splitEndpoint(key);
  if (method && !methods.includes(method)) return `the method ${method} is not the endpoint's`;
  if (tags.some((tag) => /[\0\p{Cs}]/u.test(tag))) return 'a tag must be text';

  const variables = (path.match(VARIABLE) ?? []).map((variable) => variable.replace(/[{+}]/g, ''));
  const seen = new Set<string>();
  for (const { name, in: place } of parameters) {
    const identity = `${place} ${place === 'header' ? name.toLowerCase() : name}`;
    if (seen.has(identity)) return `the ${place} parameter "${name}" is given twice`;
    seen.add(identity);
    if (place === 'path' && !variables.includes(name)) return `the path has no variable {${name}}`;
    if (place === 'header' && !HEADER_NAME.test(name)) return `"${name}" is not the name of a header`;
  }
  const missing = variables.find((name) => !seen.has(`path ${name}`));
  return missing && `the variable {${missing}} needs a path parameter`;
}
