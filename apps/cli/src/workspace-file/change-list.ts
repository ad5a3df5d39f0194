import { titleOfInspection } from '../api/inspection-title.js';
import { titleOfQuota } from '../api/quota-title.js';
import { shownUrl } from './connection-credentials.js';
import { titleOfIdentity, trustOf } from './identity-steps.js';
import { settingsOfInspection } from './inspection-pairing.js';
import { fieldsOfProvider } from './provider-steps.js';
import { contentOfQuota, settingsOfQuota } from './quota-pairing.js';
import { destinationOfSink } from './sink-steps.js';
import {
  decidingRules,
  describeRule,
  differences,
  settingsOfRule,
  type Workspace,
} from './workspace-model.js';

export interface Change {
  action: 'create' | 'update' | 'delete';
  kind: string;
  name: string;
  /** The fields that an update changes, or the effect of a rule that is created or deleted. */
  fields: Record<string, { from?: unknown; to?: unknown }>;
}

type Thing = { kind: string; name: string; fields: Record<string, unknown> };

/** Lists the differences between two workspaces for a person to read. One difference may take several steps to apply. */
export function changesBetween(live: Workspace, wanted: Workspace): Change[] {
  const [before, after] = [thingsOf(live), thingsOf(wanted)];
  const changes: Change[] = [];
  for (const [key, { kind, name, fields }] of after) {
    const old = before.get(key)?.fields;
    const changed = Object.entries(
      old
        ? differences(old, kind === 'provider' ? { ...unset(old), ...fields } : fields)
        : kind === 'rule'
          ? { effect: fields.effect }
          : {},
    );
    if (old && changed.length === 0) continue;
    const shown = Object.fromEntries(changed.map(([field, to]) => [field, { from: old?.[field], to }]));
    changes.push({ action: old ? 'update' : 'create', kind, name, fields: shown });
  }
  for (const [key, { kind, name, fields }] of before)
    if (!after.has(key))
      changes.push({
        action: 'delete',
        kind,
        name,
        fields: kind === 'rule' ? { effect: { from: fields.effect } } : {},
      });
  return changes;
}

/** A provider's fields are not always the same, so those that it loses are differences too. */
function unset(fields: object): Record<string, undefined> {
  return Object.fromEntries(Object.keys(fields).map((name) => [name, undefined]));
}

export function linesOf({ action, kind, name, fields }: Change): string[] {
  const sign = { create: '+', update: '~', delete: '-' }[action];
  const effect =
    action !== 'update' && fields.effect ? `: ${String(fields.effect.to ?? fields.effect.from)}` : '';
  const updates = Object.entries(action === 'update' ? fields : {}).map(
    ([field, { from, to }]) => `    ${field}: ${JSON.stringify(from)} -> ${JSON.stringify(to)}`,
  );
  return [`${sign} ${kind} ${name}${effect}`, ...updates];
}

function thingsOf({
  settings,
  providers,
  imports,
  connections,
  groups,
  agents,
  identities = [],
  rules,
  quotas,
  inspections,
  sinks = new Map(),
}: Workspace): Map<string, Thing> {
  const named = (kind: string, entries: Map<string, object>): Thing[] =>
    [...entries].map(([name, fields]) => ({ kind, name, fields: { ...fields } }));
  const things = [
    { kind: 'workspace', name: 'settings', fields: settings },
    ...[...providers].map(([name, definition]) => ({
      kind: 'provider',
      name,
      fields: { ...fieldsOfProvider(definition), document: imports?.get(name)?.effect },
    })),
    ...[...connections].map(([name, { forcedNames, forcedShapes, ...each }]) => ({
      kind: each.kind,
      name,
      fields: { ...each, url: shownUrl(each), shapes: each.shapes ?? {} },
    })),
    ...named('group', groups),
    ...named('agent', agents),
    ...identities.map((each) => ({ kind: 'identity', name: titleOfIdentity(each), fields: trustOf(each) })),
    ...[...sinks].map(([name, sink]) => ({ kind: 'sink', name, fields: destinationOfSink(sink) })),
  ];
  return new Map<string, Thing>([
    ...things.map((thing) => [`${thing.kind} ${thing.name}`, thing] as const),
    ...[...decidingRules(rules)].map(
      ([identity, rule]) =>
        [
          identity,
          {
            kind: 'rule',
            name: describeRule(rule),
            fields: settingsOfRule(rule),
          },
        ] as const,
    ),
    ...inspections.map((each) => {
      const fields = { ...settingsOfInspection(each), serviceEnded: each.hasEnded ?? false };
      return [
        each.id ?? `inspection ${each.index}`,
        { kind: 'inspection', name: titleOfInspection(each), fields },
      ] as const;
    }),
    ...quotas.map(
      (quota) =>
        [
          quota.id ?? contentOfQuota(quota),
          { kind: 'quota', name: titleOfQuota(quota), fields: settingsOfQuota(quota) },
        ] as const,
    ),
  ]);
}
