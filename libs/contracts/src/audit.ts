import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { findingSchema } from './inspections.js';
import { KEY_PATTERN } from './keys.js';
import { keptResultSchema } from './payloads.js';
import { effectSchema } from './state.js';

/** Holds the refused requests that name no workspace. No workspace can have this id. */
export const INSTANCE_CHAIN = '_instance';

export const outcomeSchema = z.enum([
  'running',
  'success',
  'error',
  'input_required',
  'task',
  'pending',
  'replayed',
  'denied',
  'expired',
  'refused',
  'withheld',
  'failed',
  'cancelled',
  'unknown',
]);

export const decidedBySchema = z.enum([
  'rule',
  'connection_default',
  'workspace_default',
  'reach',
  'changed_definition',
  'unmapped',
  'paused',
  'inspection',
]);
export type DecidedBy = z.infer<typeof decidedBySchema>;

/** What a rule or a quota in the mode `observe` would have done to a call. */
export const observationSchema = z.object({
  ruleId: z.uuid().optional(),
  quotaId: z.uuid().optional(),
  effect: effectSchema,
});
export type Observation = z.infer<typeof observationSchema>;

export const matchesSchema = z.object({
  lastMatchedAt: z.iso.datetime().nullable().describe('When it last applied to a call'),
  observedCalls: z.int().describe('How many calls it would have decided while it only observed'),
});
/** By the id of a rule or a quota. One that has never matched is missing. */
export type RuleMatches = Record<string, z.infer<typeof matchesSchema>>;

const kindSchema = z.enum(['call', 'change', 'count']);

const factsSchema = z.object({
  id: z.uuid(),
  kind: kindSchema,
  workspace: z.string(),
  time: z.iso.datetime(),

  keyId: z.uuid().optional(),
  agentId: z.uuid().optional(),
  agent: z.string().optional(),
  personId: z.uuid().optional(),
  person: z.string().optional(),
  connectionId: z.uuid().optional(),
  connection: z.string().optional(),
  method: z.string().optional().describe("MCP's, or for a request to an account HTTP's"),
  host: z.string().optional(),
  path: z.string().optional().describe('Without the query'),
  scope: z.string().optional().describe('The scope that decided, or "unmapped"'),
  operation: z.string().optional().describe('The id of the operation that decided, if it has one'),
  status: z.int().optional().describe("Of the provider's answer"),
  tool: z
    .string()
    .optional()
    .describe("The upstream's own name of the tool or prompt, or the resource's URI"),
  decision: effectSchema.optional(),
  decidedBy: decidedBySchema.optional(),
  approvalId: z.uuid().optional(),
  approver: z.string().optional(),
  taskId: z.uuid().optional().describe('Shared by the items of one MCP task'),
  arguments: z
    .string()
    .optional()
    .describe(
      'JSON text, up to 64 KiB, for reviewed calls or all if the workspace asks. Kept beside the chain, for a time',
    ),
  personal: z
    .boolean()
    .optional()
    .describe("The call was to a personal server or account, so its arguments are the person's"),
  argumentsShared: z
    .boolean()
    .optional()
    .describe('Of a personal call: the workspace let managers read such arguments then'),
  ruleId: z.uuid().optional(),
  ruleName: z.string().optional(),
  quotaId: z.uuid().optional().describe('The quota that refused the call'),
  quotaName: z.string().optional(),
  alsoMatched: z.array(z.uuid()).optional().describe('Rules that applied, and did not decide'),
  observed: z
    .array(observationSchema)
    .optional()
    .describe('What the rules and quotas that only observe would have done'),
  findings: z.array(findingSchema).optional().describe('What inspections have found, and where'),
  labels: z.array(z.string()).optional().describe('Those of its tool or scopes, as in call.labels'),
  seen: z.array(z.string()).optional().describe("The caller's marks, if they were read to decide it"),
  marked: z.array(z.string()).optional().describe('The labels with which its result has marked the caller'),
  argumentDigest: z.string().optional(),
  resultDigest: z.string().optional().describe('Present if its result was kept beside the chain'),
  traceId: z.string().optional(),
  outcome: outcomeSchema.optional(),
  code: z.string().optional().describe('Why Toolgate refused or failed the attempt'),
  durationMs: z.number().optional(),

  actor: z.string().optional(),
  action: z.string().optional(),
  subject: z.string().optional().describe("What was changed. Of a workload's call, the subject of its token"),
  details: z.record(z.string(), z.unknown()).optional(),

  count: z.int().optional(),
});

/**
 * A call that runs is published as a `start` and an `end` record with the same id, and all else as one `whole` record.
 * The chain also stores a start and an end that reach it together as one `whole` record.
 */
export const auditRecordSchema = factsSchema.extend({
  phase: z.enum(['start', 'end', 'whole']),
  /** In a start record: the replica that runs the call, so that its death can be noticed. */
  executor: z.string().optional(),
  /** It repeats the call's person and time, since an end can be stored before its start, and an erasure goes by these. */
  result: factsSchema.pick({ person: true, time: true }).extend({ kept: keptResultSchema }).optional(),
});
export type AuditRecord = z.infer<typeof auditRecordSchema>;

/** The one record that says what a call's two records say. Its time is the start's. */
export function joinCall(start: AuditRecord, end: AuditRecord): AuditRecord {
  return { ...start, ...end, phase: 'whole', time: start.time, executor: undefined };
}

/** A record as the chain and the logs may have it. */
export function withoutPayload(record: AuditRecord): AuditRecord {
  const hasPayload = record?.arguments !== undefined || record?.result !== undefined;
  return hasPayload ? { ...record, arguments: undefined, result: undefined } : record;
}

/** One call, change or count, with the place of its first record in the chain. */
export const auditItemSchema = factsSchema.extend({ sequence: z.int(), hash: z.string() });
export type AuditItem = z.infer<typeof auditItemSchema>;

export const incompleteSchema = z
  .boolean()
  .describe('Recent records may be missing, because the audit service is behind. Ask again later');

/** Only the first page of a search is ever marked as incomplete. */
export const auditPageSchema = z.object({
  items: z.array(auditItemSchema),
  nextCursor: z.string().nullable(),
  incomplete: incompleteSchema,
});
export type AuditPage = z.infer<typeof auditPageSchema>;

const filterText = z
  .string()
  .max(256)
  .regex(/^[^\0]*$/);

export const auditFilterSchema = z.strictObject({
  kind: kindSchema.optional(),
  connection: filterText
    .optional()
    .describe('The calls and changes that concern the connection with this label'),
  agent: filterText.optional().describe('Those that concern this agent'),
  person: filterText
    .toLowerCase()
    .optional()
    .describe('Those made by or for this person, or that concern them'),
  subject: filterText.optional().describe('The calls of the workload whose token has this subject'),
  tool: filterText.optional(),
  decision: effectSchema.optional(),
  outcome: outcomeSchema.exclude(['running']).optional(),
  observed: z
    .uuid()
    .toLowerCase()
    .optional()
    .describe('The calls that this observing rule or quota would have decided'),
  findings: z.enum(['true']).optional().describe('Only the calls in which an inspection has found something'),
  since: z.iso.datetime({ offset: true }).optional(),
  until: z.iso.datetime({ offset: true }).optional(),
  cursor: z
    .string()
    .regex(/^\d{1,15}$/, { error: 'use the nextCursor of the page before' })
    .optional(),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});
export type AuditFilter = z.infer<typeof auditFilterSchema>;

/** Makes a caller's text fit for a record: bounded, and free of keys and of what Postgres refuses in text. */
export function auditText(text: string): string {
  return text
    .slice(0, 600)
    .replace(KEY_PATTERN, 'tg_***')
    .slice(0, 512)
    .toWellFormed()
    .replaceAll('\0', '\uFFFD');
}

export function changeRecord(
  facts: Required<Pick<AuditRecord, 'workspace' | 'actor' | 'action' | 'subject'>> &
    Pick<AuditRecord, 'details'>,
): AuditRecord {
  return { id: randomUUID(), kind: 'change', phase: 'whole', time: new Date().toISOString(), ...facts };
}
