import { isGraphqlEndpoint, shapeOf } from '#contracts/endpoint';
import { ToolgateError } from '#contracts/errors';
import { digestJson } from '#contracts/json';
import { Pace } from '#contracts/large-json/pace';
import { faultsOf, type Provider } from '#contracts/provider';
import { faultOfTool } from '#contracts/providers/operation-faults';
import type { ProviderChange, ProviderFields, Side } from '../tables/operation.entity.js';
import type { PackedDefinition } from './packed-definition.js';

/** How an endpoint is recognised in a new document, from the surest sign to the least. */
const IDENTITIES: ((side: Side) => string | undefined)[] = [
  ({ name, endpoint }) => `${shapeOf(endpoint)} ${name}`,
  ({ name }) => name,
  ({ endpoint }) => shapeOf(endpoint),
];

/** A new import, with what an admin has added to the provider and no document can say. */
export function withAdditions(current: Provider, imported: Provider): Provider {
  const { sources, coverage, errors, linkFields, base64Fields, aliases, escalations } = current;
  const fields = Object.entries(current.endpoints).filter(([key]) => isGraphqlEndpoint(key));
  const named = [...escalations, ...fields.map(([, endpoint]) => endpoint)].map(({ scope }) => scope);
  const scopes = [...Object.keys(imported.scopes), ...named].map((name) => [
    name,
    Object.hasOwn(current.scopes, name) ? current.scopes[name] : imported.scopes[name],
  ]);
  return {
    ...imported,
    ...{ sources, coverage, errors, linkFields, base64Fields, aliases, escalations },
    description: imported.description ?? current.description,
    headers: { ...imported.headers, ...current.headers },
    graphql: [...new Set([...current.graphql, ...imported.graphql])],
    batch: [...new Set([...current.batch, ...imported.batch])],
    scopes: Object.fromEntries(scopes) as Provider['scopes'],
    endpoints: { ...imported.endpoints, ...Object.fromEntries(fields) },
  };
}

/** A change's id depends only on its two sides, so the same document gives the same ids again. */
export async function changesBetween(
  current: PackedDefinition,
  proposed: PackedDefinition,
): Promise<ProviderChange[]> {
  const changes: ProviderChange[] = [];
  const fields = { before: fieldsOf(current.provider), after: fieldsOf(proposed.provider) };
  if (digestJson(fields.before) !== digestJson(fields.after))
    changes.push({ id: idOf(fields), name: '(provider)', change: 'changed', fields });

  const pace = new Pace();
  const [old, fresh] = [sidesOf(current), sidesOf(proposed)];
  const unpaired = new Set(old);
  const earlier = new Map<Side, Side>();
  for (const identityOf of IDENTITIES) {
    const candidates = Map.groupBy(unpaired, identityOf);
    await pace.each(fresh, (side) => {
      const identity = earlier.has(side) ? undefined : identityOf(side);
      const found = identity === undefined ? [] : (candidates.get(identity) ?? []);
      if (found.length === 1 && unpaired.delete(found[0]!)) earlier.set(side, found[0]!);
    });
  }
  await pace.each(fresh, (after) => {
    const before = earlier.get(after);
    if (essenceOf(before) !== essenceOf(after)) changes.push(changeOf(before, after));
  });
  await pace.each(unpaired, (before) => changes.push(changeOf(before, undefined)));
  return changes;
}

/** Throws if the changes do not fit the rest, as when two operations swap paths and only one is accepted. */
export function applyChanges(current: PackedDefinition, changes: ProviderChange[]): PackedDefinition {
  const [endpoints, scopes] = [{ ...current.provider.endpoints }, { ...current.provider.scopes }];
  const operations = new Map(current.operations);
  for (const { endpoint } of changes.flatMap(({ before }) => before ?? [])) {
    delete endpoints[endpoint];
    operations.delete(endpoint);
  }
  for (const { before, after } of changes) {
    if (!after) continue;
    const { endpoint, name, scope, scopeFields, operation } = after;
    if (endpoints[endpoint]) throw misfit(endpoint, 'another operation still has this endpoint');
    endpoints[endpoint] = { scope, name };
    // An edit of the scope since the import stays, unless the change is about the scope itself.
    const isAboutScope =
      before?.scope === scope && digestJson(before.scopeFields) !== digestJson(scopeFields);
    if (isAboutScope || !Object.hasOwn(scopes, scope)) scopes[scope] = scopeFields;
    if (operation) operations.set(endpoint, operation);
  }
  const fields = changes.find((change) => change.fields)?.fields?.after ?? fieldsOf(current.provider);
  const used = new Set([...Object.values(endpoints), ...fields.escalations].map(({ scope }) => scope));
  for (const { before } of changes) if (before && !used.has(before.scope)) delete scopes[before.scope];

  const provider = { ...fields, scopes, endpoints };
  for (const [path, fault] of faultsOf(provider)) throw misfit(path.at(-1)!, fault);
  const ids = new Set<string | undefined>();
  for (const key of operations.keys()) {
    const { name } = endpoints[key]!;
    const fault = faultOfTool(name, ids);
    if (fault) throw misfit(key, fault);
    ids.add(name);
  }
  return { provider, operations };
}

/** A replacement settles the changes to what it has edited. The others still wait, or any edit would end their review. */
export function stillWaiting(changes: ProviderChange[], replacement: PackedDefinition): ProviderChange[] {
  const sides = sidesOf(replacement);
  const byShape = new Map(sides.map((side) => [shapeOf(side.endpoint), side]));
  const names = new Set(sides.map(({ name }) => name));
  return changes.filter(({ before, after, fields }) => {
    if (fields) return digestJson(fields.before) === digestJson(fieldsOf(replacement.provider));
    if (!before) return !byShape.has(shapeOf(after!.endpoint)) && !(after!.name && names.has(after!.name));
    const now = byShape.get(shapeOf(before.endpoint));
    if (!now) return false;
    const expected = { ...before, scopeFields: now.scopeFields, operation: after && before.operation };
    return essenceOf(expected) === essenceOf(now);
  });
}

/** The tool of an operation that its document no longer has goes at once. */
export function withoutRemoved(
  { provider, operations }: PackedDefinition,
  changes: ProviderChange[],
): PackedDefinition {
  const kept = new Map(operations);
  for (const { before, after } of changes) if (before && !after) kept.delete(before.endpoint);
  return { provider, operations: kept };
}

/** What was last accepted, so that such a tool comes back if the document does. */
export function withRemoved(
  { provider, operations }: PackedDefinition,
  changes: ProviderChange[],
): PackedDefinition {
  const all = new Map(operations);
  for (const { before, after } of changes)
    if (before?.operation && !after) all.set(before.endpoint, before.operation);
  return { provider, operations: all };
}

/** For the audit log. */
export function namesByKind(changes: ProviderChange[]): Record<string, string[] | number> {
  const groups = [...Map.groupBy(changes, ({ change }) => change)];
  return Object.fromEntries(
    groups.flatMap(([kind, some]): [string, string[] | number][] => [
      [kind, some.map(({ name }) => name)],
      [`${kind}Count`, some.length],
    ]),
  );
}

function changeOf(before?: Side, after?: Side): ProviderChange {
  // An endpoint that only gains its operation has had no tool, and its requests are judged as they were.
  const isNew =
    !before ||
    (!before.operation &&
      after?.operation &&
      before.scope === after.scope &&
      shapeOf(before.endpoint) === shapeOf(after.endpoint));
  const known = isNew ? after! : before;
  return {
    id: idOf([essenceOf(before), essenceOf(after)]),
    name: known.name ?? known.endpoint,
    change: isNew ? 'added' : after ? 'changed' : 'removed',
    before,
    after,
  };
}

function sidesOf({ provider: { endpoints, scopes }, operations }: PackedDefinition): Side[] {
  return Object.entries(endpoints).map(([endpoint, { name, scope }]) => ({
    endpoint,
    name,
    scope,
    scopeFields: scopes[scope]!,
    operation: operations.get(endpoint),
  }));
}

function essenceOf(side?: Side): string | undefined {
  return (
    side &&
    JSON.stringify([
      side.endpoint,
      side.name,
      side.scope,
      digestJson(side.scopeFields),
      side.operation?.digest,
    ])
  );
}

function fieldsOf({ scopes, endpoints, ...fields }: Provider): ProviderFields {
  return fields;
}

function idOf(sides: unknown): string {
  return digestJson(sides).slice(0, 32);
}

function misfit(place: string, fault: string): ToolgateError {
  return new ToolgateError(
    'conflict',
    `These changes need others to be accepted with them. ${place}: ${fault}.`,
  );
}
