import type { CatalogueView, ChangeView } from '#admin/server.schema';
import type { Catalogue, Definition, DefinitionChange, Withheld } from '#contracts/catalogue';
import { definitionPieces, withheldPieces } from '#contracts/catalogue-json';
import { parseJson } from '#contracts/json';
import { arrayPieces, objectPieces, type Pieces } from '#contracts/large-json/join-json';
import { memberOf, withoutMember } from '#contracts/large-json/split-json';
import { exposedName } from '#contracts/names';
import { suggestedRisk } from '#contracts/risk-hints';
import { nameTakerOf, shapedDefinition } from '#contracts/shapes/shaped-definition';
import type { BaseConnection } from '#contracts/state';
import { toolShapeOf } from '#contracts/tool-shape';
import { ruleTarget } from '#policy/target';
import { diffDefinitions } from './definition-diff.js';

/** The JSON of the admin API's `CatalogueView`, written from the bytes of the definitions. `others` are other people's tools. */
export function catalogueView(
  connection: BaseConnection,
  catalogue: Catalogue,
  others: Definition[],
): Pieces {
  const { dialect, serverInfo } = catalogue;
  const exposed = ({ name }: Definition): object => ({ exposedName: exposedName(connection.label, name) });
  const plain = {
    protocolVersion: dialect.revision,
    transport: connection.program ? 'stdio' : dialect.transport === 'sse' ? 'sse' : 'streamable-http',
    serverInfo,
  } satisfies Partial<CatalogueView>;
  const lists: Record<Exclude<keyof CatalogueView, keyof typeof plain>, Pieces> = {
    othersTools: arrayPieces(others, ({ name }) => [JSON.stringify(name)]),
    tools: arrayPieces([...catalogue.tools, ...others], (tool) =>
      withMembers(tool, {
        ...exposed(tool),
        ...shapedMembers(connection, tool),
        risk: connection.riskClasses[ruleTarget({ kind: 'tool', name: tool.name })] ?? null,
        suggestedRisk: suggestedRisk(tool),
      }),
    ),
    prompts: arrayPieces(catalogue.prompts, (prompt) => withMembers(prompt, exposed(prompt))),
    resources: definitionPieces(catalogue.resources),
    resourceTemplates: definitionPieces(catalogue.resourceTemplates),
    withheld: withheldPieces([
      ...catalogue.withheld,
      ...displaced(connection, [...catalogue.tools, ...others]),
    ]),
    adjusted: withheldPieces(catalogue.adjusted ?? []),
    changes: arrayPieces(catalogue.changes, changeView),
  };
  return objectPieces(plain, lists);
}

function shapedMembers(connection: BaseConnection, { name, bytes }: Definition): object {
  const shape = toolShapeOf(connection, name);
  if (!shape) return { shaped: undefined };
  return {
    exposedName: exposedName(connection.label, shape.name ?? name),
    // Of another person's tool there is nothing but the name.
    shaped:
      memberOf(bytes, 'inputSchema') && parseJson(shapedDefinition(bytes, shape, connection.kind).toString()),
  };
}

/** The tools whose names shapes have given to others. */
function displaced(connection: BaseConnection, tools: Definition[]): Withheld[] {
  const takerOf = nameTakerOf(connection);
  return tools.flatMap(({ name }) => {
    const taker = takerOf(name);
    const reason = `Models are shown "${taker}" under this name. Give one of the two another name.`;
    return taker === undefined ? [] : [{ kind: 'tools', name, reason }];
  });
}

/** The JSON of a page of `ChangeView`. */
export function changesView(changes: DefinitionChange[]): Pieces {
  return objectPieces({ nextCursor: null }, { items: arrayPieces(changes, changeView) });
}

function changeView(change: DefinitionChange): Pieces {
  const { id, name, accepted, proposed, reason = null } = change;
  const plain = { id, name, change: accepted ? 'changed' : 'added', reason } satisfies Partial<ChangeView>;
  return objectPieces(plain, {
    accepted: [accepted?.bytes ?? 'null'],
    proposed: [proposed.bytes],
    diff: accepted ? diffPieces(accepted, proposed) : ['[]'],
  });
}

/** An empty piece gives whoever writes the answer a chance to pause. */
function* diffPieces(accepted: Definition, proposed: Definition): Pieces {
  const diffing = diffDefinitions(accepted.bytes, proposed.bytes);
  let step = diffing.next();
  for (; !step.done; step = diffing.next()) yield '';
  yield* arrayPieces(step.value, (difference) => [JSON.stringify(difference)]);
}

/** Members of the upstream's own that have one of these names give way. */
function withMembers({ bytes }: Definition, members: object): Pieces {
  const rest = Object.keys(members).reduce(withoutMember, bytes);
  return [rest.subarray(0, -1), `,${JSON.stringify(members).slice(1)}`];
}
