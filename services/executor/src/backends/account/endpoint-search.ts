import MiniSearch from 'minisearch';
import { isGraphqlEndpoint } from '#contracts/endpoint';
import type { JsonObject } from '#contracts/json';
import type { Provider } from '#contracts/provider';
import { EndpointMap } from '#policy/http/endpoint-map';
import type { Call } from '../../calls/call.js';
import { tokenize } from '../../catalogues/tokenize.js';
import { searchOf } from './account-tools.js';

const indexes = new WeakMap<Provider, MiniSearch>();

/** The endpoints that fit some words and are not blocked for the caller, best first. */
export function searchEndpoints({ caller, connection, params }: Call, provider: Provider): JsonObject {
  const { query, limit } = searchOf(params.arguments);
  const map = EndpointMap.of(provider);
  const judgements = new Map(
    map.everything.map((target) => [target.name, caller.judge(connection, { target, isListing: true })]),
  );
  const matches = indexOf(provider).search(query, {
    filter: ({ id }) => judgements.get(provider.endpoints[id as string]!.scope)?.mildest.effect !== 'block',
    boost: { name: 2 },
    prefix: (term) => term.length > 2,
    fuzzy: (term) => term.length > 4 && 0.2,
  });
  const endpoints = matches.slice(0, limit).map(({ id }) => {
    const { scope, name } = provider.endpoints[id as string]!;
    const { mildest, strictest } = judgements.get(scope)!;
    return {
      endpoint: id as string,
      ...(isGraphqlEndpoint(id as string) && { graphqlPath: provider.graphql[0] }),
      name,
      scope,
      effect: mildest.effect === strictest.effect ? mildest.effect : 'depends on the request',
    };
  });
  return {
    content: [{ type: 'text', text: JSON.stringify({ endpoints }) }],
    structuredContent: { endpoints },
  };
}

function indexOf(provider: Provider): MiniSearch {
  let index = indexes.get(provider);
  if (!index) {
    indexes.set(provider, (index = new MiniSearch({ fields: ['id', 'name', 'about'], tokenize })));
    for (const [id, { scope, name }] of Object.entries(provider.endpoints))
      index.add({ id, name, about: `${scope} ${provider.scopes[scope]!.description ?? ''}` });
  }
  return index;
}
