import { isGraphqlEndpoint, splitEndpoint } from '#contracts/endpoint';
import { providerSchema } from '#contracts/provider';

/** What is wrong with a provider file, by the schema and by the stricter rules for those that Toolgate ships. */
export function faultsOfProviderFile(id: string, text: string): string[] {
  const parsed = providerSchema.safeParse(JSON.parse(text));
  if (!parsed.success) return parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
  const { scopes, endpoints, sources, description, coverage, scheme, tenant } = parsed.data;
  const used = new Set(Object.values(endpoints).map(({ scope }) => scope));
  const faults = [
    parsed.data.id !== id && 'id: it differs from the name of the file',
    sources.length === 0 && 'sources: name where the facts come from',
    !(description && coverage) && 'give description and coverage',
    scheme !== 'https' && 'scheme: must be https',
    used.size === 0 && 'endpoints: there are none',
    tenant?.suffixes &&
      !tenant.suffixes.some((end) => tenant.example.endsWith(end)) &&
      'tenant.example: wrong suffix',
  ];
  for (const [name, scope] of Object.entries(scopes))
    faults.push(
      !(used.has(name) && scope.description) && `${name}: it needs an endpoint and a description`,
      !scope.labels && `${name}: give its labels, if only as []`,
    );
  for (const [key, { scope }] of Object.entries(endpoints)) {
    const { risk, labels = [] } = scopes[scope]!;
    faults.push(
      splitEndpoint(key).methods.includes('DELETE') &&
        risk !== 'destructive' &&
        `${key}: must be destructive`,
      /^\S*(PUT|PATCH|MUTATION)/.test(key) && risk === 'read' && `${key}: cannot be read`,
      isGraphqlEndpoint(key) &&
        !(labels.includes('private') && labels.includes('untrusted')) &&
        `${key}: a selection can reach the whole graph, so its scope is private and untrusted`,
      key === 'MUTATION *' && 'a mutation that is not named must stay unmapped',
    );
  }
  return faults.filter((fault) => typeof fault === 'string');
}
