import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { queryKeyOf } from './refresh.js';
import type { Answer } from './route-types.js';
import { requestText } from './workspace-client.js';
import { useWorkspace } from './workspace-context.js';

type ShapesRoute = `GET /${'server' | 'account'}s/{label}/shapes`;
type DefinitionsRoute = 'GET /servers/{label}/catalogue' | 'GET /servers/{label}/changes' | ShapesRoute;

const { rawJSON } = JSON as { rawJSON?(text: string): unknown };

/** A number that a double would round stays as it was spelled, in a browser that tells a reviver how. */
function keepDigits(_key: string, value: unknown, context?: { source?: string }): unknown {
  const isRounded = typeof value === 'number' && context?.source && context.source !== String(value);
  return isRounded && rawJSON ? rawJSON(context.source!) : value;
}

function useDefinitions<Name extends DefinitionsRoute>(
  route: Name,
  label: string,
  enabled = true,
): UseQueryResult<Answer<Name>> {
  const { id } = useWorkspace();
  return useQuery({
    queryKey: queryKeyOf(id, route, label),
    queryFn: async ({ signal }): Promise<Answer<Name>> =>
      JSON.parse(await requestText<DefinitionsRoute>(id, route, { label }, signal), keepDigits),
    // Structural sharing would copy raw numbers into plain objects.
    structuralSharing: false,
    // Events say when they change, and they can be megabytes.
    staleTime: 60_000,
    retry: false,
    enabled,
  });
}

export const useCatalogue = (
  label: string,
  enabled?: boolean,
): UseQueryResult<Answer<'GET /servers/{label}/catalogue'>> =>
  useDefinitions('GET /servers/{label}/catalogue', label, enabled);

export const useShapes = (
  kind: 'server' | 'account',
  label: string,
  enabled?: boolean,
): UseQueryResult<Answer<ShapesRoute>> => useDefinitions(`GET /${kind}s/{label}/shapes`, label, enabled);

export const useChanges = (
  label: string,
  enabled?: boolean,
): UseQueryResult<Answer<'GET /servers/{label}/changes'>> =>
  useDefinitions('GET /servers/{label}/changes', label, enabled);
