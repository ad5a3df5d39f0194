import { z } from 'zod';

const common = {
  id: z.string().describe('The same for every delivery of this event'),
  workspace: z.string(),
  time: z.iso.datetime(),
};
const aboutCall = {
  ...common,
  callId: z.uuid().describe('Also the id of the approval'),
  connection: z.string().describe("The server's label"),
  tool: z.string(),
  agent: z.string().nullable(),
  person: z.string().nullable(),
  approverGroups: z
    .array(z.string())
    .optional()
    .describe('The groups that must approve it, if rules name any'),
};

/** What platforms and webhooks are told. Events carry ids and names, never arguments or results. */
export const eventSchemas = {
  'tool-catalog-changed': z.object({
    ...common,
    connectionId: z.uuid(),
    label: z.string(),
    digest: z.string(),
    pendingChanges: z.int().describe('Definitions that wait for a manager'),
  }),
  'approval-requested': z.object({ ...aboutCall, url: z.string(), expiresAt: z.iso.datetime() }),
  /** One of the people whom a rule's `approvers` demand has approved, and more are needed. */
  'approval-answered': z.object({ ...aboutCall, url: z.string(), answeredBy: z.string() }),
  'approval-decided': z.object({
    ...aboutCall,
    url: z.string(),
    status: z.enum(['approved', 'denied', 'expired', 'cancelled']),
    decidedBy: z.string().nullable(),
  }),
  'call-finished': z.object({ ...aboutCall, status: z.string().describe('As calls.get gives it') }),
};

export type EventName = keyof typeof eventSchemas;
export type EventOf<Name extends EventName> = z.infer<(typeof eventSchemas)[Name]>;
export const eventNames = Object.keys(eventSchemas) as [EventName, ...EventName[]];
