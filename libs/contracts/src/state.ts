import { z } from 'zod';
import { proofSettings, storedCertificateSchema } from './client-keys.js';
import {
  binaryHandlingSchema,
  detectorSchema,
  inspectedSideSchema,
  inspectionActionSchema,
} from './inspections.js';
import { programSchema } from './hosted.js';
import { withoutIdentityHeader } from './identity-assertions.js';
import { digestJson } from './json.js';
import { providerFieldsSchema } from './provider.js';
import { operationPickSchema } from './providers/operation.js';
import { exchangeSettings } from './token-exchange.js';
import { toolShapeSchema } from './tool-shape.js';

export const effectSchema = z.enum(['allow', 'review', 'block']);
export const riskSchema = z.enum(['read', 'write', 'destructive']);
/** Of several roles that single sign-on gives, the first counts. `roles.ts` says what each may do. */
export const roleSchema = z.enum(['admin', 'power_user', 'auditor', 'member']);
export const availabilitySchema = z.enum(['granted', 'opt_in', 'everyone']);
export const sessionModeSchema = z.enum(['caller', 'client_session', 'shared']);
export const authTypeSchema = z.enum([
  'none',
  'bearer',
  'headers',
  'oauth',
  'client_credentials',
  'forward_user_token',
  'token_exchange',
]);
export const grantKindSchema = z.enum(['shared', 'per_person']);
export const acceptChangesSchema = z.enum(['manual', 'automatic']);
export const toolModeSchema = z.enum(['all', 'search']);
export const agentKindSchema = z.enum(['bound', 'base', 'portable']);
export const keyKindSchema = z.enum([
  'agent',
  'personal',
  'platform',
  'webhook',
  'management',
  'oauth',
  'console',
  'workload',
]);
export const approverSchema = z.enum(['any', 'other']);
export const webhookFormatSchema = z.enum(['standard', 'slack']);

const owned = { id: z.uuid(), workspace: z.string() };
const optionalId = z.uuid().nullable();
/** May still name things that have been removed. Ids are never reused, so those match nothing. */
const ids = z.array(z.uuid());

/** A field that an older replica does not know is null until its feature is used. */
function unlessUnused<Schema extends z.ZodType>(schema: Schema): z.ZodDefault<z.ZodNullable<Schema>> {
  return schema.nullable().default(null as never);
}

/** How long a caller is held for a decision, and how long the approval lasts. A rule's come before an agent's. */
const approvalTimes = { holdSeconds: unlessUnused(z.int()), approvalExpirySeconds: unlessUnused(z.int()) };

/** Set while an agent, a person or a workspace may make no calls. */
const pauseSchema = z.object({ reason: z.string().nullable() });
const pause = unlessUnused(pauseSchema);

export const workspaceSchema = z.object({
  id: z.string(),
  defaultEffect: effectSchema,
  auditArguments: z.boolean(),
  auditResults: unlessUnused(z.literal(true)),
  /** Managers may read the arguments of calls to personal connections. */
  sharePersonalArguments: z.boolean(),
  tokenForwardingOrigins: z.array(z.string()),
  /** Marks lapse when their caller has made no call for this long. Null for the default. */
  markQuietSeconds: unlessUnused(z.int()),
  pause,
});

/** A person, as one workspace knows them. */
export const memberSchema = z.object({
  ...owned,
  email: z.string(),
  role: roleSchema,
  groupIds: ids,
  /** The person's own on and off switches, by connection. */
  switches: z.record(z.string(), z.boolean()),
  /** The identity provider no longer vouches for them here. Nothing acts in their name until it does again. */
  suspended: z.boolean(),
  /** The identity provider has verified the address. Kept only while a connection of the workspace asserts identity. */
  emailVerified: unlessUnused(z.literal(true)),
  pause,
});

export const groupSchema = z.object({ ...owned, name: z.string(), connectionIds: ids });

/** Whatever is missing is discovered. */
export const oauthSettingsSchema = z.object({
  grant: grantKindSchema,
  clientId: z.string().optional(),
  scope: z.string().optional(),
  issuer: z.string().optional(),
  authorizationEndpoint: z.string().optional(),
  tokenEndpoint: z.string().optional(),
  sendResource: z.boolean(),
  ...exchangeSettings,
  /** Of an account that Composio connects: the client's id is then an auth config's, and its secret the API key. */
  broker: z.literal('composio').optional(),
  ...proofSettings,
});

const connectionFields = z.object({
  ...owned,
  /** The member whose personal connection this is; null for a shared one. */
  ownerId: optionalId,
  label: z.string(),
  name: z.string(),
  description: z.string(),
  /** Safe to show. If any of it is masked, the whole URL is in the secret `urlSecretId`. */
  url: z.string(),
  urlSecretId: optionalId,
  /** Settings that go with every request to a server. They are no secret. */
  headers: z.record(z.string(), z.string()).nullable().default(null),
  /** Of a hosted server. Its `url` is then `stdio://` and a digest of which program that is. */
  program: unlessUnused(programSchema),
  authType: authTypeSchema,
  /** Holds headers, or with `oauth` the secret of a pre-registered client. */
  authSecretId: optionalId,
  oauth: oauthSettingsSchema.nullable(),
  /** For mutual TLS, beside any auth mode. */
  clientCertificate: unlessUnused(storedCertificateSchema),
  /** Set if each person enters a credential of their own, in place of `authSecretId`. */
  authGrant: unlessUnused(z.literal('per_person')),
  /** Grants from before this time are not used, since they were given for other scopes. */
  scopeChangedAt: z.iso.datetime().nullable().default(null),
  /** Each request gets a signed statement of who calls. */
  assertIdentity: unlessUnused(z.literal(true)),
  enabled: z.boolean(),
  availability: availabilitySchema,
  allowedTools: z.array(z.string()).nullable(),
  /** By the upstream's own name of the tool, or the id of the operation. */
  toolShapes: unlessUnused(z.record(z.string(), toolShapeSchema)),
  /** Of an account. Null lists all operations of the workspace's own provider, if they are few, and otherwise none. */
  listedOperations: unlessUnused(operationPickSchema),
  defaultEffect: effectSchema.nullable(),
  /** By rule target, as in `tool:search`. */
  riskClasses: z.record(z.string(), riskSchema),
  /** Classes that were set before the connection moved to another origin. They restrict a call, and permit none. */
  formerRiskClasses: z.record(z.string(), riskSchema),
  /** By rule target, or `*`. For a scope of a shared account, an entry takes the place of the provider's labels. */
  labels: unlessUnused(z.record(z.string(), z.array(z.string()))),
  /** The keys of `labels` that were set before the connection moved to another origin. They permit nothing. */
  unconfirmedLabels: unlessUnused(z.array(z.string())),
  acceptChanges: acceptChangesSchema,
  sessionMode: sessionModeSchema,
  callTimeoutSeconds: z.int().nullable(),
  maxConcurrentCalls: z.int().nullable(),
  /** These two follow the workspace while they are null. */
  auditArguments: unlessUnused(z.boolean()),
  auditResults: unlessUnused(z.boolean()),
  rateLimitPerSecond: z.int().nullable(),
});

export const connectionSchema = z.discriminatedUnion('kind', [
  /** An MCP server. Only these have a catalogue to discover. */
  connectionFields.extend({ kind: z.literal('server') }),
  /** A SaaS account. Its `url` is the origin of its provider's first host. */
  connectionFields.extend({
    kind: z.literal('account'),
    providerId: z.string(),
    tenant: z.string().nullable(),
  }),
  /** Toolgate's own tools. Each workspace has one, so that rules can refer to it. */
  connectionFields.extend({ kind: z.literal('built-in') }),
]);

/** What one person has entered for one connection. It is never edited: a new one has a new id. */
export const ownCredentialSchema = z.object({
  ...owned,
  connectionId: z.uuid(),
  memberId: z.uuid(),
  /** Of the connection when it was entered. */
  origin: z.string(),
  /** By the name of a hosted server's variable, or else the one `OWN_HEADERS`. */
  secretIds: z.record(z.string(), z.uuid()),
  enteredAt: z.iso.datetime(),
});

export const OWN_HEADERS = 'headers';

export const agentSchema = z.object({
  ...owned,
  name: z.string(),
  kind: agentKindSchema,
  connectionIds: ids,
  /** Who may act through a base agent with a personal key, besides managers. */
  everyone: z.boolean(),
  groupIds: ids,
  memberIds: ids,
  toolMode: toolModeSchema,
  pause,
  ...approvalTimes,
  rateLimitPerSecond: z.int().nullable(),
});

/** Among a key's holders: the admin key, or a management key that stands for no person. */
export const OPERATOR = 'operator';

/** The tokens that stand for a key of the kind `workload`. */
const workloadSchema = z.object({
  issuer: z.string(),
  subject: z.string(),
  audience: z.string(),
  ca: z.string().nullable(),
  /** JSON text. With it, the issuer is never asked for its keys. */
  jwks: z.string().nullable(),
  /** Another workspace had the same three values first, so a request must name this one. */
  needsWorkspace: z.boolean(),
  registeredAt: z.iso.datetime(),
});
export type Workload = z.infer<typeof workloadSchema>;

export const keySchema = z.object({
  ...owned,
  kind: keyKindSchema,
  hash: z.string(),
  agentId: optionalId,
  memberId: optionalId,
  /** Whom a platform key may act for. */
  agentIds: ids,
  groupIds: ids,
  canDecide: z.boolean(),
  /** Lifts a webhook key's limit to tools of the class `read`. */
  allowTools: z.boolean(),
  /** Everybody known to have had its secret: who made it and whom it was handed to, as member ids or `OPERATOR`. */
  holderIds: z.array(z.string()),
  expiresAt: z.iso.datetime().nullable(),
  revokedAt: z.iso.datetime().nullable(),
  workload: unlessUnused(workloadSchema),
  /** Of a key that came from a rotation: the first key of its line. All of a line are one caller. */
  firstId: unlessUnused(z.uuid()),
  /** The key that a rotation has put in its place. */
  replacedBy: unlessUnused(z.uuid()),
});

/** So many different people of a group must approve. */
const approversSchema = z.object({ groupId: z.uuid(), count: z.int() });

export const ruleSchema = z.object({
  ...owned,
  /** Null for a rule of the whole workspace. */
  connectionId: optionalId,
  /** `*`, `risk:` and a class, or `tool:`, `prompt:`, `resource:`, `template:`, `scope:` or `operation:` and the upstream's own name. */
  target: z.string().regex(/^(\*$|(risk|tool|prompt|resource|template|scope|operation):)/),
  effect: effectSchema,
  /** At most one of these three is set. */
  agentId: optionalId,
  groupId: optionalId,
  memberId: optionalId,
  /** Set by the member for themselves on a shared connection, so it can only tighten. */
  isOwn: z.boolean(),
  condition: z.string().nullable(),
  approver: approverSchema,
  /** Saved by "always allow". It spares a review, and never lifts a block. */
  fromApproval: z.boolean(),
  name: unlessUnused(z.string()),
  /** Shown to the agent that it refuses, and to the approver. */
  message: unlessUnused(z.string()),
  expiresAt: unlessUnused(z.iso.datetime()),
  mode: unlessUnused(z.literal('observe')),
  approvers: unlessUnused(approversSchema),
  ...approvalTimes,
});

export const quotaPerSchema = z.enum(['agent', 'person']);

/** At most `limit` calls, or so much of `sum`, in any `window` seconds. Its place and audience are as a rule's. */
export const quotaSchema = z.object({
  ...ruleSchema.pick({ id: true, workspace: true, connectionId: true, target: true }).shape,
  ...ruleSchema.pick({ agentId: true, groupId: true, memberId: true }).shape,
  ...ruleSchema.pick({ name: true, message: true, mode: true }).shape,
  limit: z.number(),
  window: z.int(),
  sum: z.string().nullable(),
  /** Null if all whom it covers share one pool. */
  per: quotaPerSchema.nullable(),
});

/** Looks into the arguments or the results of the calls that it covers. Its place is as a rule's. */
export const inspectionSchema = z.object({
  ...ruleSchema.pick({ id: true, workspace: true, connectionId: true, target: true, name: true }).shape,
  on: inspectedSideSchema,
  detect: z.array(detectorSchema),
  action: inspectionActionSchema,
  binary: binaryHandlingSchema,
});

export const webhookSchema = z.object({
  ...owned,
  /** Holds the URL and the signing key. */
  secretId: z.uuid(),
  events: z.array(z.string()),
  format: webhookFormatSchema,
});

export const sinkTypeSchema = z.enum(['http', 'otlp']);

/** A receiver of the workspace's audit log. */
export const sinkSchema = z.object({
  ...owned,
  type: sinkTypeSchema,
  urlSecretId: z.uuid(),
  headersSecretId: z.uuid().nullable(),
  /** It gets the records that were stored from this time on, or with null all. */
  since: z.iso.datetime().nullable(),
});

/** The Slack app through which a workspace decides. Each change of it has a new id. */
export const slackAppSchema = z.object({
  ...owned,
  /** Holds its two tokens. */
  secretId: z.uuid(),
  botId: z.string(),
  channel: z.string(),
});

/** A provider that an admin has added. */
export const customProviderSchema = z.object({
  ...owned,
  definition: providerFieldsSchema,
  /** Of its operations, which `registry.operations` gives. Null if it has none. */
  operationsDigest: unlessUnused(z.string()),
  /** The id of each change that a new import has brought and nobody has accepted yet, by the id of its operation. */
  heldOperations: unlessUnused(z.record(z.string(), z.string())),
});

/** One committed write of the registry. A snapshot is the change that leads from nothing to the present. */
export const stateChangeSchema = z.object({
  revision: z.int(),
  /** The revision that this change follows. A snapshot has none. */
  previous: z.int().optional(),
  workspaces: z.array(workspaceSchema).optional(),
  members: z.array(memberSchema).optional(),
  groups: z.array(groupSchema).optional(),
  connections: z.array(connectionSchema).optional(),
  ownCredentials: z.array(ownCredentialSchema).optional(),
  agents: z.array(agentSchema).optional(),
  keys: z.array(keySchema).optional(),
  rules: z.array(ruleSchema).optional(),
  quotas: z.array(quotaSchema).optional(),
  inspections: z.array(inspectionSchema).optional(),
  webhooks: z.array(webhookSchema).optional(),
  slackApps: z.array(slackAppSchema).optional(),
  sinks: z.array(sinkSchema).optional(),
  providers: z.array(customProviderSchema).optional(),
  /** Ids of any kind. What depended on a removed thing is listed too. */
  removed: z.array(z.uuid()).optional(),
});

export const stateAnnouncementSchema = z.object({ revision: z.int() });
export type StateAnnouncement = z.infer<typeof stateAnnouncementSchema>;

export const stateAppliedSchema = z.object({
  replica: z.string(),
  revision: z.int(),
  /** Above `revision` while the replica is behind. */
  newestHeard: z.int(),
});
export type StateApplied = z.infer<typeof stateAppliedSchema>;

export type Effect = z.infer<typeof effectSchema>;
export type Risk = z.infer<typeof riskSchema>;
export type Role = z.infer<typeof roleSchema>;
export type Workspace = z.infer<typeof workspaceSchema>;
export type Member = z.infer<typeof memberSchema>;
export type Group = z.infer<typeof groupSchema>;
export type Connection = z.infer<typeof connectionSchema>;
export type ConnectionKind = Connection['kind'];
export type ConnectionOf<Kind extends ConnectionKind> = Extract<Connection, { kind: Kind }>;
/** What connections of every kind have. */
export type BaseConnection = Pick<Connection, keyof Connection>;
export type OwnCredential = z.infer<typeof ownCredentialSchema>;
export type AuthType = z.infer<typeof authTypeSchema>;
export type OAuthSettings = z.infer<typeof oauthSettingsSchema>;
export type Agent = z.infer<typeof agentSchema>;
export type Key = z.infer<typeof keySchema>;
export type Rule = z.infer<typeof ruleSchema>;
export type Approvers = z.infer<typeof approversSchema>;
export type Pause = z.infer<typeof pauseSchema>;
export type Quota = z.infer<typeof quotaSchema>;
export type Inspection = z.infer<typeof inspectionSchema>;
export type Webhook = z.infer<typeof webhookSchema>;
export type Sink = z.infer<typeof sinkSchema>;
export type SlackApp = z.infer<typeof slackAppSchema>;
export type CustomProvider = z.infer<typeof customProviderSchema>;
export type StateChange = z.infer<typeof stateChangeSchema>;

/** What a rule has unless it says otherwise. */
export const PLAIN_RULE = {
  ...{ agentId: null, groupId: null, memberId: null, isOwn: false, condition: null, fromApproval: false },
  ...{ name: null, message: null, expiresAt: null, mode: null },
  ...{ approver: 'any' as const, approvers: null, holdSeconds: null, approvalExpirySeconds: null },
} satisfies Partial<Rule>;

export const TEMPLATE = 'template:';

/** Rules are looked up by their target, but those for URI templates all together, since they must be matched. */
export function rulesKeyOf({ target }: Rule): string {
  return target.startsWith(TEMPLATE) ? TEMPLATE : target;
}

/** By lower-case name, as they are sent. */
export function plainHeadersOf({
  headers,
}: Pick<BaseConnection, 'headers'>): Record<string, string> | undefined {
  if (!headers) return undefined;
  const sent = Object.entries(withoutIdentityHeader(headers));
  return Object.fromEntries(sent.map(([name, value]) => [name.toLowerCase(), value]));
}

/** Stored versions were made without headers, so these count only where there are some. */
function versionOf(connection: BaseConnection, parts: unknown[]): string {
  return digestJson(connection.headers ? [...parts, plainHeadersOf(connection)] : parts);
}

/** An approval or a class does not follow a connection to another origin. A program's `stdio://` has one too. */
export function originOf({ url }: Pick<BaseConnection, 'url'>): string {
  const { protocol, host } = new URL(url);
  return `${protocol}//${host}`;
}

/** Changes when the connection points at another server. A header can choose another tenant, or other tools. */
export function endpointVersion(connection: BaseConnection): string {
  const { url, urlSecretId, program } = connection;
  const run = program ? [program.command, program.args, program.env, program.mounts, program.installId] : [];
  return versionOf(connection, [url, urlSecretId, ...run]);
}

/** Changes when the connection points at another server or gets another credential. */
export function accessVersion(connection: BaseConnection): string {
  const { url, urlSecretId, authType, authSecretId, oauth, program } = connection;
  const run = program ? [{ ...program, pinnedVersion: null }] : [];
  const tls = connection.clientCertificate ? [connection.clientCertificate.secretId] : [];
  const asserts = connection.assertIdentity ? ['assertIdentity'] : [];
  return versionOf(connection, [url, urlSecretId, authType, authSecretId, oauth, ...run, ...asserts, ...tls]);
}

export function hasLapsed({ revokedAt, expiresAt }: Key): boolean {
  return revokedAt !== null || (expiresAt !== null && Date.parse(expiresAt) <= Date.now());
}
