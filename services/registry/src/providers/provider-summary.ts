import type { ProviderSummary } from '#admin/provider.schema';
import type { Provider } from '#contracts/provider';
import type { ProviderEntity } from '../tables/provider.entity.js';

export function summaryOfOwn({
  definition,
  operationCount,
  pendingChanges,
  source,
}: ProviderEntity): ProviderSummary {
  return { ...summaryOf(definition, true), operationCount, pendingChanges, source: source ?? undefined };
}

export function summaryOf(provider: Provider, custom: boolean): ProviderSummary {
  const { id, name, description, hosts, tenant, coverage, oauth, apiKey, endpoints } = provider;
  return {
    id,
    name,
    description,
    hosts,
    tenant,
    coverage,
    custom,
    authTypes: [...(oauth ? ['oauth' as const] : []), ...(apiKey ? ['api_key' as const] : [])],
    apiKeyHint: apiKey?.hint,
    endpointCount: Object.keys(endpoints).length,
  };
}
