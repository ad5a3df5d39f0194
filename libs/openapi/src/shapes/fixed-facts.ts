import { type JsonObject, objectOf } from '#contracts/json';
import type { Operation } from '#contracts/providers/operation';
import type { FixedArguments } from '#contracts/shapes/fixed-arguments';
import { argumentsOf, BODY } from '../tools/arguments.js';
import { headerOf } from '../tools/request.js';
import { queryPairsOf } from './fixed-request.js';

/** What conditions see of a request, with the fixed body, query and headers in it. Without its operation, only the body is known. */
export function withFixedFacts(
  facts: JsonObject,
  fixed: FixedArguments,
  endpoint: string,
  operation: Operation = {},
): JsonObject {
  const [query, headers] = [{ ...objectOf(facts.query) }, { ...objectOf(facts.headers) }];
  for (const argument of argumentsOf(endpoint, operation)) {
    const { key, parameter } = argument;
    const value = Object.hasOwn(fixed.values, key) ? fixed.values[key] : null;
    if (value !== null && parameter.in === 'header')
      headers[parameter.name.toLowerCase()] = headerOf({ ...parameter, key, value });
    if (parameter.in !== 'query') continue;
    for (const [name, pairs] of Map.groupBy(queryPairsOf(argument, value), ([each]) => each))
      query[name] = pairs.length > 1 ? pairs.map(([, text]) => text) : pairs[0]![1];
  }
  return {
    ...facts,
    query,
    headers,
    ...(BODY in fixed.values && { body: fixed.putInto({ body: facts.body }).body }),
  };
}
