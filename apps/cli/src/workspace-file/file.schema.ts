import { z } from 'zod';
import { type AccountView, type NewAccount, newAccountSchema } from '#admin/account.schema';
import { type AgentPatch, agentPatchSchema } from '#admin/agent.schema';
import { assignmentsSchema } from '#admin/assignment.schema';
import { nameSchema } from '#admin/common.schema';
import { connectionSettings, riskPatchSchema } from '#admin/connection.schema';
import type { GroupPatch } from '#admin/group.schema';
import { type NewInspection, newInspectionSchema } from '#admin/inspection.schema';
import { labelPatchSchema } from '#admin/mark.schema';
import { type NewQuota, newQuotaSchema } from '#admin/quota.schema';
import { type NewRule, newRuleSchema } from '#admin/rule.schema';
import { type NewServer, newServerSchema, plainHeadersSchema } from '#admin/server.schema';
import { type NewSink, newSinkSchema, sinkViewSchema } from '#admin/sink.schema';
import { type WorkspacePatch, workspaceViewSchema } from '#admin/workspace.schema';
import { isObject } from '#contracts/json';
import { labelListSchema } from '#contracts/marks';
import { HEADER_NAME, labelSchema, slugSchema } from '#contracts/names';
import { text as apiText } from '#contracts/text.schema';
import { AUTH_FIELDS, authSchema } from './auth.schema.js';
import { mark } from './client-proof.js';
import {
  decimal,
  fields,
  flag,
  given,
  oneOf,
  optional,
  or,
  section,
  setOf,
  text,
  time,
  wholeNumber,
  word,
} from './field.schema.js';
import { identitiesSchema } from './identity.schema.js';
import { programShape } from './program.schema.js';
import { providerEntrySchema } from './provider.schema.js';
import { shapesSchema } from './shape.schema.js';
import { approversSchema, testSchema } from './test.schema.js';

/** A schema for each field of a request. The compiler finds a field that the file lacks, or whose value does not fit. */
type FieldsOf<Request, Elsewhere extends keyof Request = never> = {
  [Name in Exclude<keyof Request, Elsewhere>]: z.ZodType<Request[Name] | undefined>;
};
/** The file has `auth` without its secrets. Risk classes, labels and shapes have routes of their own in the API. */
type ConnectionFieldsOf<
  Request extends Pick<NewServer | NewAccount, 'label' | 'personal' | 'auth' | 'clientCertificate'>,
> = FieldsOf<Request, 'label' | 'personal' | 'auth' | 'clientCertificate'> &
  Record<'auth' | 'hasClientCertificate' | 'risks' | 'labels' | 'shapes', z.ZodType>;

const workspace = workspaceViewSchema.shape;
const server = newServerSchema.shape;
const account = newAccountSchema.shape;
const agent = agentPatchSchema.shape;
const rule = newRuleSchema.shape;
const quota = newQuotaSchema.shape;
const inspection = newInspectionSchema.shape;
const sink = newSinkSchema.shape;

const connection = {
  name: optional(text(connectionSettings.name)),
  description: or(text(connectionSettings.description), ''),
  enabled: or(flag, true),
  availability: or(oneOf(connectionSettings.availability), 'granted'),
  defaultEffect: or(oneOf(given(connectionSettings.defaultEffect)), null),
  rateLimitPerSecond: or(wholeNumber(given(connectionSettings.rateLimitPerSecond)), null),
  callTimeoutSeconds: or(wholeNumber(given(connectionSettings.callTimeoutSeconds)), null),
  maxConcurrentCalls: or(wholeNumber(given(connectionSettings.maxConcurrentCalls)), null),
  auditArguments: or(flag, null),
  auditResults: or(flag, null),
  assertIdentity: or(flag, false),
  hasClientCertificate: mark,
  risks: section(text(riskPatchSchema.keyType), oneOf(given(riskPatchSchema.valueType))),
  labels: section(text(labelPatchSchema.keyType), setOf(labelListSchema)),
  shapes: shapesSchema,
};
const assignments = {
  servers: or(setOf(assignmentsSchema.shape.servers), [] as string[]),
  accounts: or(setOf(assignmentsSchema.shape.accounts), [] as string[]),
  until: section(z.string(), time).transform((times) => Object.fromEntries(times ?? [])),
};
/** Whether it is an address is not checked here, since it must be that of someone in the workspace. */
const person = text(given(rule.person)).toLowerCase();

const picked = or(setOf(given(account.listedOperations).shape.tags.unwrap()), [] as string[]);

/** A detector as the API takes it, where a deadline is a number. */
const detectorOf = (written: unknown): unknown =>
  isObject(written) && typeof written.timeoutMs === 'string' && /^\d+$/.test(written.timeoutMs)
    ? { ...written, timeoutMs: Number(written.timeoutMs) }
    : word(written);

/** The fields of each kind of entry: the admin API's checks, with the value that a missing field stands for. */
export const shapes = {
  workspace: {
    defaultEffect: optional(oneOf(workspace.defaultEffect)),
    auditArguments: optional(flag),
    auditResults: optional(flag),
    sharePersonalArguments: optional(flag),
    requireSecondFactor: optional(flag),
    tokenForwardingOrigins: optional(setOf(workspace.tokenForwardingOrigins)),
    markQuietSeconds: optional(wholeNumber(workspace.markQuietSeconds)),
    personalConnections: optional(oneOf(workspace.personalConnections)),
    personalGroups: optional(setOf(workspace.personalGroups)),
    // A blank is refused, because a list whose last item was commented out would keep the hosts that it had.
    personalHosts: setOf(workspace.personalHosts).optional(),
    paused: optional(flag),
  } satisfies FieldsOf<WorkspacePatch, 'name' | 'pauseReason'>,
  server: {
    url: optional(text(given(server.url))),
    ...programShape,
    auth: authSchema(AUTH_FIELDS.server),
    headers: section(z.string(), text(plainHeadersSchema.valueType))
      .transform((headers) => Object.fromEntries(headers ?? []))
      .pipe(plainHeadersSchema),
    ...connection,
    // A blank is refused, because a list whose last item was commented out would come to mean every tool.
    allowedTools: setOf(given(server.allowedTools))
      .optional()
      .transform((names) => names ?? null),
    acceptChanges: or(oneOf(given(server.acceptChanges)), 'manual'),
    sessionMode: or(oneOf(given(server.sessionMode)), 'caller'),
  } satisfies ConnectionFieldsOf<NewServer>,
  account: {
    provider: text(account.provider),
    tenant: or(text(given(account.tenant)), null),
    auth: authSchema(AUTH_FIELDS.account),
    ...connection,
    listedOperations: or(fields({ tags: picked, names: picked }), null),
  } satisfies ConnectionFieldsOf<Omit<NewAccount, 'tenant'> & Pick<AccountView, 'tenant'>>,
  group: assignments satisfies FieldsOf<GroupPatch>,
  agent: {
    kind: or(oneOf(given(agent.kind)), 'bound'),
    ...assignments,
    everyone: or(flag, false),
    groups: or(setOf(given(agent.groups)), [] as string[]),
    people: or(setOf(given(agent.people), person), [] as string[]),
    toolMode: or(oneOf(given(agent.toolMode)), 'all'),
    rateLimitPerSecond: or(wholeNumber(given(agent.rateLimitPerSecond)), null),
    holdSeconds: or(wholeNumber(given(agent.holdSeconds)), null),
    approvalExpirySeconds: or(wholeNumber(given(agent.approvalExpirySeconds)), null),
    // Left out, it stays as it is, so that applying a file never lifts a pause by the way.
    paused: optional(flag),
  } satisfies FieldsOf<AgentPatch, 'pauseReason'>,
  rule: {
    name: optional(text(given(rule.name))),
    connection: text(rule.connection),
    target: text(rule.target),
    effect: oneOf(rule.effect),
    // A blank is refused, because it would quietly make the rule one for anyone, for any arguments or for ever.
    agent: text(given(rule.agent)).min(1).optional(),
    group: text(given(rule.group)).min(1).optional(),
    person: person.min(1).optional(),
    when: text(given(rule.when)).optional(),
    expiresAt: time.optional(),
    mode: or(oneOf(given(rule.mode)), 'enforce'),
    approver: or(oneOf(given(rule.approver)), 'any'),
    approvers: approversSchema.optional(),
    holdSeconds: optional(wholeNumber(given(rule.holdSeconds))),
    approvalExpirySeconds: optional(wholeNumber(given(rule.approvalExpirySeconds))),
    message: optional(text(given(rule.message))),
    fromApproval: or(flag, false),
    force: or(flag, false),
  } satisfies FieldsOf<NewRule, 'own'>,
  quota: {
    name: optional(text(given(quota.name))),
    connection: text(quota.connection),
    target: text(quota.target),
    limit: decimal(quota.limit),
    window: wholeNumber(quota.window),
    // A blank is refused, because it would quietly make the quota count something else, or somebody else.
    sum: text(given(quota.sum)).optional(),
    agent: text(given(quota.agent)).min(1).optional(),
    group: text(given(quota.group)).min(1).optional(),
    person: person.min(1).optional(),
    per: oneOf(given(quota.per)).optional(),
    mode: or(oneOf(given(quota.mode)), 'enforce'),
    message: optional(text(given(quota.message))),
    force: or(flag, false),
  } satisfies FieldsOf<NewQuota>,
  inspection: {
    name: optional(text(given(inspection.name))),
    connection: text(inspection.connection),
    target: or(text(rule.target), '*'),
    on: oneOf(inspection.on),
    detect: z.preprocess((list) => (Array.isArray(list) ? list.map(detectorOf) : list), inspection.detect),
    action: oneOf(inspection.action),
    binary: or(oneOf(inspection.binary.unwrap()), 'withhold'),
    force: or(flag, false),
  } satisfies FieldsOf<NewInspection>,
  sink: {
    type: oneOf(sink.type),
    url: text(sink.url),
    headerNames: or(
      setOf(
        sinkViewSchema.shape.headerNames,
        text(apiText(128)).toLowerCase().regex(HEADER_NAME, { error: 'must be the name of a header alone' }),
      ),
      [] as string[],
    ),
    from: or(oneOf(sinkViewSchema.shape.from), 'beginning'),
  } satisfies FieldsOf<NewSink, 'name' | 'headers'> & Record<'headerNames', z.ZodType>,
};

export const fileSchema = fields({
  workspace: fields(shapes.workspace).optional(),
  servers: section(labelSchema, fields(shapes.server)),
  accounts: section(labelSchema, fields(shapes.account)),
  groups: section(text(nameSchema), fields(shapes.group)),
  agents: section(text(nameSchema), fields({ ...shapes.agent, identities: identitiesSchema })),
  rules: z
    .preprocess((rules) => rules ?? [], z.array(fields(shapes.rule), { error: 'must be a list' }))
    .optional(),
  quotas: z
    .preprocess((quotas) => quotas ?? [], z.array(fields(shapes.quota), { error: 'must be a list' }))
    .optional(),
  inspections: z
    .preprocess((list) => list ?? [], z.array(fields(shapes.inspection), { error: 'must be a list' }))
    .optional(),
  sinks: section(text(given(sink.name)), fields(shapes.sink)),
  providers: section(slugSchema, providerEntrySchema),
  tests: optional(z.array(testSchema, { error: 'must be a list' })),
});

export type WorkspaceFile = z.output<typeof fileSchema>;
export type Entry<Kind extends keyof typeof shapes> = z.output<z.ZodObject<(typeof shapes)[Kind]>>;
