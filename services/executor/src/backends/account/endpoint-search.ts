import MiniSearch from 'minisearch';
import { isGraphqlEndpoint } from '#contracts/endpoint';
import type { JsonObject } from '#contracts/json';
import { Pace } from '#contracts/large-json/pace';
import { quoteJson } from '#contracts/large-json/quote-json';
import { exposedName } from '#contracts/names';
import { inputSchemaOf } from '#openapi/tools/definition';
import { EndpointMap } from '#policy/http/endpoint-map';
import type { Call } from '../../calls/call.js';
import { tokenize } from '../../catalogues/tokenize.js';
import { searchOf } from './account-tools.js';
import { isOwnTool, plainName, type ProviderTools, type TypedTool } from './provider-tools.js';
import { endpointsByShape, shapedMatch } from './shaped-search.js';

/** Of all schemas in one answer. The best match has its own whatever its size. */
const MAX_SCHEMA_BYTES = 48 * 1024;
const MAX_INDEXED_TEXT = 500;
const LEFT_OUT = 'Its inputSchema is left out for room. Search for its operation to get it.';

const indexes = new WeakMap<ProviderTools, Promise<MiniSearch>>();

/** The endpoints that fit some words and are not blocked for the caller, best first. */
export async function searchEndpoints(call: Call, tools: ProviderTools): Promise<JsonObject> {
  const { caller, connection, params } = call;
  const { query, limit } = searchOf(params.arguments);
  const { provider } = tools;
  const map = EndpointMap.of(provider);
  const pace = new Pace();
  const endpoints: JsonObject[] = [];
  let room = MAX_SCHEMA_BYTES;
  for (const endpoint of new Set([
    ...endpointsByShape(call, tools, query),
    ...(await ranked(tools, query, connection.label)),
  ])) {
    if (endpoints.length === limit) break;
    await pace.step();
    const judgement = caller.judge(connection, { target: map.endpoint(endpoint)!, isListing: true });
    if (!judgement || judgement.mildest.effect === 'block') continue;
    const { mildest, strictest } = judgement;
    const { scope, name } = provider.endpoints[endpoint]!;
    const tool = toolAt(tools, endpoint);
    const { inputSchema, ...about } = tool
      ? shapedMatch(call, tool.id, described(tool, call))
      : { inputSchema: undefined };
    const size = inputSchema ? JSON.stringify(inputSchema).length : 0;
    const fits = size <= Math.max(room, 0) || endpoints.length === 0;
    if (fits) room -= size;
    endpoints.push({
      endpoint,
      ...(isGraphqlEndpoint(endpoint) && { graphqlPath: provider.graphql[0] }),
      name,
      scope,
      effect: mildest.effect === strictest.effect ? mildest.effect : 'depends on the request',
      ...about,
      ...(fits ? { inputSchema } : { note: LEFT_OUT }),
    });
  }
  return {
    content: [{ type: 'text', text: await quoteJson({ endpoints }) }],
    structuredContent: { endpoints },
  };
}

function described({ id, endpoint, operation }: TypedTool, { connection, serverLabel }: Call): JsonObject {
  const name = serverLabel === undefined ? exposedName(connection.label, id) : plainName(id);
  return {
    operation: id,
    tool: isOwnTool(id) ? undefined : name,
    summary: operation.summary ?? operation.description?.slice(0, 300).toWellFormed(),
    inputSchema: inputSchemaOf(endpoint, operation),
  };
}

function toolAt(tools: ProviderTools, endpoint: string): TypedTool | undefined {
  const tool = tools.get(tools.provider.endpoints[endpoint]!.name ?? '');
  return tool?.endpoint === endpoint ? tool : undefined;
}

/** The operation that the query names exactly comes first. */
async function ranked(tools: ProviderTools, query: string, label: string): Promise<Set<string>> {
  if (!indexes.has(tools)) indexes.set(tools, indexOf(tools));
  const matches = (await indexes.get(tools)!).search(query, {
    boost: { name: 2, summary: 1.5, parameters: 0.3 },
    prefix: (term) => term.length > 2,
    fuzzy: (term) => term.length > 4 && 0.2,
  });
  const exact = tools.get(tools.idOf(query.trim()) ?? tools.idOf(query.trim(), label) ?? '');
  return new Set([...(exact ? [exact.endpoint] : []), ...matches.map(({ id }) => id as string)]);
}

async function indexOf(tools: ProviderTools): Promise<MiniSearch> {
  const { endpoints, scopes } = tools.provider;
  const index = new MiniSearch({ fields: ['id', 'name', 'about', 'summary', 'parameters'], tokenize });
  await new Pace().each(Object.entries(endpoints), ([id, { scope, name }]) => {
    const { summary, description, tags = [], parameters = [], body } = toolAt(tools, id)?.operation ?? {};
    const names = [...parameters.map((each) => each.name), ...Object.keys(body?.schema.properties ?? {})];
    index.add({
      id,
      name,
      about: [scope, scopes[scope]!.description, ...tags].join(' ').slice(0, MAX_INDEXED_TEXT),
      summary: (summary ?? description)?.slice(0, MAX_INDEXED_TEXT / 2),
      parameters: names.join(' ').slice(0, MAX_INDEXED_TEXT),
    });
  });
  return index;
}
