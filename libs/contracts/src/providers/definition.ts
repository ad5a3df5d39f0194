import type { Provider, ProviderDefinition } from '../provider.js';
import type { Operations } from './operation.js';

/** Every executor holds every provider's map. Operations are far larger, and are loaded only when they are used. */
export function splitDefinition(definition: ProviderDefinition): {
  provider: Provider;
  operations: Operations;
} {
  const [endpoints, operations]: [Provider['endpoints'], Operations] = [{}, {}];
  for (const [key, { operation, ...endpoint }] of Object.entries(definition.endpoints)) {
    endpoints[key] = endpoint;
    if (operation) operations[key] = operation;
  }
  return { provider: { ...definition, endpoints }, operations };
}
