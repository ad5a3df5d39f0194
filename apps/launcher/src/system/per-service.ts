export const databaseServices = ['registry', 'discovery', 'executor', 'audit'] as const;
export type DatabaseService = (typeof databaseServices)[number];

export function hasDatabase(service: string): service is DatabaseService {
  return databaseServices.some((name) => name === service);
}

export function recordOf<Key extends string, Value>(
  keys: readonly Key[],
  valueFor: (key: Key) => Value,
): Record<Key, Value> {
  return Object.fromEntries(keys.map((key) => [key, valueFor(key)])) as Record<Key, Value>;
}
