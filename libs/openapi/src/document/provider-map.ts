import type { ImportedProvider, ProviderImport } from '#admin/provider.schema';
import { ToolgateError } from '#contracts/errors';
import type { ProviderDefinition } from '#contracts/provider';
import type { Operation } from '#contracts/providers/operation';
import { classOf, formerIn, keptClass, scopeOf } from './classes.js';
import { keyOf, overlapsAny, segmentsOf, type Sorted } from './endpoints.js';
import { idsOf } from './ids.js';
import type { ApiOperation } from './operations.js';

/** Gives each operation its id, its class and its scope. */
export function mapOf(
  { mappable, twins }: Sorted,
  usable: Map<ApiOperation, Operation>,
  risks: NonNullable<ProviderImport['risks']>,
  previous?: ProviderDefinition,
  formerRisks: typeof risks = {},
): Pick<ProviderDefinition, 'scopes' | 'endpoints'> & Pick<ImportedProvider, 'operations'> {
  const map: ReturnType<typeof mapOf> = { scopes: {}, endpoints: {}, operations: [] };
  const formerOf = formerIn(previous);
  const ids = idsOf(mappable, (operation) => formerOf(operation)?.name);
  const unknown = new Set(Object.keys(risks)).difference(new Set(ids));
  if (unknown.size > 0)
    throw new ToolgateError('invalid_request', `risks: the document has no operation "${[...unknown][0]}".`);
  const templates = [...usable.keys()].map(segmentsOf);
  for (const [at, given] of mappable.entries()) {
    const [id, endpoint, operation] = [ids[at]!, keyOf(given), usable.get(given)];
    // Were `GET /jobs/reset` unmapped, it would pass as `GET /jobs/{id}`. So it keeps its place, without a tool.
    if (!operation && !overlapsAny(given, templates)) continue;
    const found = keptClass(classOf(given, twins.get(given)!), { name: id, operation }, formerOf(given));
    const chosen = [risks, formerRisks].find((each) => Object.hasOwn(each, id))?.[id] ?? found.risk;
    const { risk, why } = chosen === found.risk ? found : { risk: chosen, why: 'it was chosen in risks' };
    const scope = scopeOf(given, risk);
    map.scopes[scope] = { risk };
    map.endpoints[endpoint] = { scope, name: id, ...(operation && { operation }) };
    if (operation)
      map.operations.push({
        id,
        endpoint,
        scope,
        risk,
        tags: operation.tags ?? [],
        summary: operation.summary,
        why,
      });
  }
  return map;
}
