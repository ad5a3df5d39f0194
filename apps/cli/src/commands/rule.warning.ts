import { targetOf } from '#policy/target';
import { readTarget } from '#policy/written-target';
import { type AdminApi, route } from '../api/admin.api.js';
import type { CatalogueView, RuleView } from '../api/api.types.js';
import { nearestName } from '../shell/spelling.js';

/** A rule may name a tool that is yet to come, so the API takes it. More often the name is misspelt. */
export async function unknownToolWarning(
  api: AdminApi,
  { connection, target }: RuleView,
): Promise<string | undefined> {
  const { kind, name } = targetOf(readTarget(target, { label: connection }));
  if (kind !== 'tool') return undefined;
  const { tools, withheld } = await api.get<CatalogueView>(route('servers', connection, 'catalogue'));
  const names = tools.map((tool) => tool.name);
  if (names.includes(name) || withheld.some((item) => item.name === name)) return undefined;
  const nearest = nearestName(name, names);
  const hint = nearest ? ` Did you mean "${nearest}"?` : '';
  return `Warning: "${connection}" lists no tool "${name}", so this rule matches nothing for now.${hint}`;
}
