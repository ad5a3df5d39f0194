import type { CatalogueView } from '#admin/server.schema';
import { counted, gist, revealed, tableOf } from '../terminal/output.js';

export function catalogueLines(
  label: string,
  { tools, withheld, adjusted, changes }: CatalogueView,
): string[] {
  return [
    ...tableOf(tools, {
      TOOL: ({ name }) => name,
      RISK: ({ risk }) => risk,
      SUGGESTED: ({ suggestedRisk }) => suggestedRisk,
      DESCRIPTION: ({ description }) => gist(description),
    }),
    ...(tools.length === 0 ? ['It has no tools.'] : []),
    ...withheld.map(({ kind, name, reason }) =>
      revealed(`Withheld ${kind} ${name ?? 'without a name'}: ${reason}`),
    ),
    ...adjusted.map(({ kind, name, reason }) => `Adjusted ${kind} ${name}: ${reason}`),
    ...(changes.length > 0
      ? [`${counted(changes.length, 'change')} to accept: toolgate servers changes ${label}`]
      : []),
  ];
}
