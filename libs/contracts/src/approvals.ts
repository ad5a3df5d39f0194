import { z } from 'zod';
import { findingSchema } from './inspections.js';
import { markSchema } from './marks.js';
import { effectSchema } from './state.js';
import { text } from './text.schema.js';

/** Stands as the decider of an approval whose call policy has come to allow outright. */
export const POLICY = 'policy';

export const approvalStatusSchema = z.enum(['pending', 'approved', 'denied', 'expired', 'cancelled']);
export const callStateSchema = z.enum(['waiting', 'ready', 'running', 'finished']);

/** `answered` is a success or an error of the upstream, in a call that was stored before the two were told apart. */
const endingSchema = z.enum([
  'success',
  'error',
  'answered',
  'input_required',
  'denied',
  'expired',
  'cancelled',
  'refused',
  'failed',
  'unknown',
]);

export const answerSchema = z.object({
  person: z.string(),
  decision: z.enum(['approve', 'deny']),
  reason: z.string().nullable(),
  answeredAt: z.iso.datetime(),
});

export const quorumSchema = z.object({
  group: z.string(),
  count: z.int().describe('How many different people of the group must approve'),
  missing: z.int(),
  hasTooFewPeople: z.boolean().describe('Not enough of its people may approve this call'),
});

export const askingRuleSchema = z.object({
  id: z.uuid(),
  name: z.string().nullable(),
  message: z.string().nullable(),
  own: z.boolean().describe('The person whom the call is for has written it for themselves'),
});

export const approvalSchema = z.object({
  id: z.uuid(),
  workspace: z.string(),
  status: approvalStatusSchema,
  state: callStateSchema.describe('An approved call is `ready` until its caller collects it'),
  url: z.string(),
  connection: z.string(),
  connectionId: z.uuid(),
  method: z.string(),
  tool: z.string(),
  agent: z.string().nullable(),
  person: z.string().nullable(),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
  decidedAt: z.iso.datetime().nullable(),
  decidedBy: z
    .string()
    .nullable()
    .describe(
      'All who approved it, or who denied it. "policy" if the call came to be allowed while it waited',
    ),
  reason: z.string().nullable(),
  ruleId: z.uuid().nullable().describe('The rule that allowed it then'),
  needsOtherApprover: z.boolean(),
  approvers: z.array(quorumSchema).describe('The groups that must approve, if rules name any'),
  answers: z
    .array(answerSchema)
    .describe('Who has answered. While it is pending, only those who still count'),
  missing: z.int().describe('How many more people must approve it, at least'),
  rules: z
    .array(askingRuleSchema)
    .describe("The rules with a name or a message that ask for the review, the workspace's first"),
  ruleName: z.string().nullable().describe('Of the first of those that a manager has written'),
  message: z.string().nullable().describe('Of the same rule'),
  definitionChanged: z.boolean(),
  labels: z.array(z.string()).describe('Those of its tool or scopes'),
  marks: z
    .array(markSchema)
    .describe('The earlier calls that had marked its caller, if a rule read the marks'),
  marksUnknown: z.boolean().describe('A rule asked for the marks, and they could not be read'),
  findings: z.array(findingSchema).describe('What inspections have found in its arguments'),
  canDecide: z
    .boolean()
    .describe('Whether you may approve it. Whoever sees a pending call, other than an auditor, may deny it'),
  whyNotDecide: z.string().nullable().describe('Why you may not approve a pending call'),
  outcome: endingSchema.nullable().describe('How its call has ended'),
  ran: z.enum(['yes', 'no', 'unknown']).nullable().describe('Whether the upstream has carried it out'),
  code: z.string().nullable().describe('Why Toolgate refused or failed the call'),
  finishedAt: z.iso.datetime().nullable(),
});

export const alwaysForSchema = z
  .enum(['caller', 'person'])
  .describe('"caller" is this agent acting for this person; "person" is all of their agents');
export type AlwaysFor = z.infer<typeof alwaysForSchema>;

export const approvalDetailSchema = approvalSchema.extend({
  arguments: z.string().nullable().describe('The exact arguments, as JSON text'),
  withheld: z
    .enum(['personal', 'expired'])
    .nullable()
    .describe("Why there are none: they are another person's, or are no longer kept"),
  otherParams: z.string().nullable().describe('Any other parameters of the request, as JSON text'),
  scopes: z.array(z.string()).describe('Those that govern a request to an account'),
  operations: z.array(z.string()).describe('The ids of the operations that such a request is'),
  effect: effectSchema.nullable().describe("Of a call that has yet to run, under today's policy"),
  canAlwaysAllow: z.boolean(),
  alwaysFor: z.array(alwaysForSchema).describe('For whom you may always allow it, the narrowest first'),
  whyNotAlways: z.string().nullable(),
});

export const verdictSchema = z.strictObject({
  decision: z.enum(['approve', 'deny']),
  reason: z
    .string()
    .trim()
    .max(1000)
    .regex(/^[^\0]*$/)
    .optional()
    .describe('The agent is told'),
});

export const approvalFilterSchema = z.object({
  status: approvalStatusSchema.optional(),
  id: z.uuid().optional().describe('To follow one approval without fetching its arguments again'),
  connection: text(200).optional().describe('A label'),
  tool: text(2000).optional().describe("The upstream's own name"),
  agent: text(64).optional(),
  person: text(254).optional().describe('The address of the person whom the call is for'),
  waitingForMe: z.boolean().optional().describe('Only those that your approval would bring forward'),
});

export type ApprovalFilter = z.infer<typeof approvalFilterSchema>;
export type Verdict = z.infer<typeof verdictSchema>;
export type Approval = z.infer<typeof approvalSchema>;
export type ApprovalDetail = z.infer<typeof approvalDetailSchema>;

/** Someone who looks at or decides approvals. */
export const viewerSchema = z.object({
  /** For the record: an email address, or the name of a key. */
  name: z.string(),
  memberId: z.string().optional(),
  /** Calls made in the member's name before this time were made by an earlier person with that address. */
  heldSince: z.string().optional(),
  isManager: z.boolean(),
  /** Sees every approval, and decides none. */
  isAuditor: z.boolean().optional(),
});
export type Viewer = z.infer<typeof viewerSchema>;
