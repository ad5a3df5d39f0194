import type { JsonObject } from '#contracts/json';
import { exposedName } from '#contracts/names';
import { FixedArguments } from '#contracts/shapes/fixed-arguments';
import { nameTakerOf } from '#contracts/shapes/shaped-definition';
import { schemaWithout } from '#contracts/shapes/shaped-schema';
import { toolShapeOf } from '#contracts/tool-shape';
import type { Call } from '../../calls/call.js';
import { tokenize } from '../../catalogues/tokenize.js';
import type { ProviderTools } from './provider-tools.js';

/** The index is shared by all accounts of a provider, so the endpoints whose shapes have every word of a query are found apart. */
export function endpointsByShape(
  { connection: { label, toolShapes } }: Call,
  tools: ProviderTools,
  query: string,
): string[] {
  const wordsOf = (text: string): string[] => tokenize(text).map((word) => word.toLowerCase());
  const wanted = wordsOf(query.replace(exposedName(label, ''), ''));
  return Object.entries(wanted.length > 0 ? (toolShapes ?? {}) : {}).flatMap(
    ([id, { name = '', description = '' }]) => {
      const words = wordsOf(`${name} ${description}`);
      return wanted.every((word) => words.some((each) => each.startsWith(word)))
        ? (tools.get(id)?.endpoint ?? [])
        : [];
    },
  );
}

/** What a search says of an operation, as its shape shows it. */
export function shapedMatch({ connection, serverLabel }: Call, id: string, match: JsonObject): JsonObject {
  if (!connection.toolShapes) return match;
  const shape = toolShapeOf(connection, id);
  const fixed = FixedArguments.ofShape(shape, connection.kind);
  return {
    ...match,
    ...(nameTakerOf(connection)(id) !== undefined && { tool: undefined }),
    ...(shape?.name && {
      tool: serverLabel === undefined ? exposedName(connection.label, shape.name) : shape.name,
    }),
    ...(shape?.description && { summary: shape.description }),
    ...(fixed && { inputSchema: schemaWithout(match.inputSchema as JsonObject, fixed) }),
  };
}
