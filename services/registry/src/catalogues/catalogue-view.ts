import type { CatalogueView, ChangeView } from '#admin/server.schema';
import type { Catalogue, Definition, DefinitionChange } from '#contracts/catalogue';
import { definitionPieces, withheldPieces } from '#contracts/catalogue-json';
import { arrayPieces, objectPieces, type Pieces } from '#contracts/large-json/join-json';
import { withoutMember } from '#contracts/large-json/split-json';
import { exposedName } from '#contracts/names';
import { suggestedRisk } from '#contracts/risk-hints';
import type { BaseConnection } from '#contracts/state';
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
        risk: connection.riskClasses[ruleTarget({ kind: 'tool', name: tool.name })] ?? null,
        suggestedRisk: suggestedRisk(tool),
      }),
    ),
    prompts: arrayPieces(catalogue.prompts, (prompt) => withMembers(prompt, exposed(prompt))),
    resources: definitionPieces(catalogue.resources),
    resourceTemplates: definitionPieces(catalogue.resourceTemplates),
    withheld: withheldPieces(catalogue.withheld),
    adjusted: withheldPieces(catalogue.adjusted ?? []),
    changes: arrayPieces(catalogue.changes, changeView),
  };
  return objectPieces(plain, lists);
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
