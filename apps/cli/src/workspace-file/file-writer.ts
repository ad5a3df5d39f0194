import { Document, isScalar, type ScalarTag, visit } from 'yaml';
import type { z } from 'zod';
import { useOf } from '#admin/hosted-programs';
import type { SecretView } from '#admin/hosted.schema';
import { numberOf } from '#contracts/json';
import { revealed } from '../terminal/output.js';
import { AUTH_FIELDS } from './auth.schema.js';
import { shapes } from './file.schema.js';
import { titleOfIdentity } from './identity-steps.js';
import { contentOfInspection, serviceUrlOf } from './inspection-pairing.js';
import { contentOfQuota } from './quota-pairing.js';
import { shapeEntriesOf } from './tool-shapes.js';
import {
  type Aim,
  type Connection,
  decidingRules,
  isSame,
  withForcedNames,
  type Identity,
  type Workspace,
} from './workspace-model.js';

/** A fixed argument's number that a double would round is written with every digit. */
const exactNumber: ScalarTag = {
  tag: '!exact',
  default: true,
  identify: (value) => typeof value === 'object' && numberOf(value) !== undefined,
  resolve: (text) => text,
  stringify: ({ value }) => JSON.stringify(value),
};

/** The same workspace always gives the same content, so that a diff shows only what has changed. */
export function contentOf({
  settings,
  connections,
  groups,
  agents,
  identities = [],
  rules,
  quotas,
  inspections,
  sinks,
  providers,
  sources,
}: Workspace): object {
  const ofKind = (kind: Connection['kind']): object =>
    byName(new Map([...connections].filter(([, each]) => each.kind === kind)), connectionEntry);
  return {
    workspace: withoutResuming(settings),
    servers: ofKind('server'),
    accounts: ofKind('account'),
    groups: byName(groups, (group) => withoutDefaults(group, shapes.group)),
    agents: byName(agents, (agent, name) => ({
      ...withoutDefaults(withoutResuming(agent), shapes.agent),
      ...identitiesEntry(identities.filter((each) => each.agent === name)),
    })),
    rules: Object.values(byName(decidingRules(rules), (rule) => aimedEntry(rule, shapes.rule))),
    quotas: Object.values(
      byName(new Map(quotas.map((quota) => [contentOfQuota(quota), quota])), (quota) =>
        aimedEntry(quota, shapes.quota),
      ),
    ),
    inspections: Object.values(
      byName(
        // Two outside services may differ in the hidden part of their URLs alone.
        new Map(
          inspections.map((each) => [contentOfInspection(each) + (serviceUrlOf(each) ? each.id : ''), each]),
        ),
        (inspection) => aimedEntry(inspection, shapes.inspection),
      ),
    ),
    ...(sinks?.size && { sinks: byName(sinks, (sink) => withoutDefaults(sink, shapes.sink)) }),
    providers: byName(providers, (definition, id) => {
      const source = sources?.get(id);
      return source ? { openapi: source.url, ...source.settings } : JSON.stringify(definition, null, 2);
    }),
  };
}

export function yamlOf(content: object): string {
  const document = new Document(content, { aliasDuplicateObjects: false, customTags: [exactNumber] });
  visit(document, {
    Seq(_, list) {
      list.flow = list.items.length <= 6 && list.items.every(isScalar);
    },
    Scalar(_, scalar) {
      if (typeof scalar.value === 'string' && revealed(scalar.value) !== scalar.value)
        scalar.type = 'QUOTE_DOUBLE';
    },
  });
  // Within double quotes, YAML reads these escapes as JSON does.
  return revealed(
    document.toString({ lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true }),
  );
}

function identitiesEntry(identities: Identity[]): object | undefined {
  const entries = byName(
    new Map(identities.map((each) => [titleOfIdentity(each), each])),
    ({ id, agent, ca, jwks, ...claims }) => ({ ...claims, ...(ca && { ca }), ...(jwks && { jwks }) }),
  );
  return identities.length > 0 ? { identities: Object.values(entries) } : undefined;
}

/** An export that said "paused: false" would lift a later pause when it is applied. */
function withoutResuming({ paused, ...others }: { paused?: boolean }): object {
  return paused ? { ...others, paused } : others;
}

/** A forced rule, quota or inspection for a tool is written as people write it: with "tool:" before the name, and without `force`. */
function aimedEntry(rule: Aim, shape: z.ZodRawShape): object {
  const isForcedTool = rule.force && !rule.target.startsWith('prompt:');
  const target = `tool:${rule.target.replace(/^tool:/, '')}`;
  return withoutDefaults(isForcedTool ? { ...rule, target, force: false } : rule, shape);
}

function connectionEntry(connection: Connection, label: string): object {
  const { kind, name, auth, risks, labels, forcedNames, env } = connection;
  const sectionOf = (byName: Record<string, unknown>): object | undefined => {
    const sorted = Object.entries(byName).sort(([one], [other]) => (one < other ? -1 : 1));
    return sorted.length > 0 ? withForcedNames(Object.fromEntries(sorted), forcedNames) : undefined;
  };
  const more = withoutDefaults(auth, AUTH_FIELDS[kind][auth.type]!);
  return withoutDefaults(
    {
      ...connection,
      name: name === label ? undefined : name,
      auth:
        Object.keys(more).length > 0
          ? { type: auth.type, ...more }
          : auth.type === 'none' && kind === 'server'
            ? undefined
            : auth.type,
      env: env && Object.fromEntries(Object.entries(env).map(([name, each]) => [name, variableEntry(each)])),
      risks: sectionOf(risks),
      labels: sectionOf(labels),
      shapes: shapeEntriesOf(connection),
    },
    shapes[kind],
  );
}

function variableEntry(variable: string | SecretView): unknown {
  if (typeof variable === 'string') return variable;
  const { grant, ...use } = variable;
  const { hosts, headers, expose } = use;
  const written = expose ? { expose } : isSame(use, useOf({ hosts })) ? { hosts } : { hosts, headers };
  return grant ? { ...written, grant } : written;
}

function withoutDefaults(entry: object, shape: z.ZodRawShape): object {
  const fields = Object.entries(shape).flatMap(([name, schema]) => {
    const value = (entry as Record<string, unknown>)[name];
    return value === undefined || isSame(value, (schema as z.ZodType).safeParse(undefined).data)
      ? []
      : [[name, value] as const];
  });
  return Object.fromEntries(fields);
}

function byName<Value>(entries: Map<string, Value>, write: (value: Value, name: string) => unknown): object {
  return Object.fromEntries(
    [...entries.keys()].sort().map((name) => [name, write(entries.get(name)!, name)]),
  );
}
