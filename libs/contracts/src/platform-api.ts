import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { verdictSchema } from './approvals.js';
import { eventNames } from './events.js';

const actingFor = {
  agent: z.string().optional().describe('With a platform key: the name of the agent that it acts for'),
  person: z.string().optional().describe("With a platform key: the person's email address or id"),
};
const userToken = z
  .string()
  .optional()
  .describe("The person's token, for servers in forward_user_token or token_exchange mode");
const anyObject = z.record(z.string(), z.unknown());
const aboutCall = z.strictObject({ ...actingFor, id: z.uuid() });

export const platformErrorSchema = z.object({
  code: z.string(),
  message: z.string(),
  ran: z.enum(['no', 'unknown', 'yes']).describe('Whether the tool ran. Only "no" makes a repeat safe'),
  retryAfterMs: z.int().optional(),
  connect: z
    .object({
      server: z.string(),
      url: z.string(),
      isOwn: z.boolean().describe("For the call's person, not for a manager"),
    })
    .optional()
    .describe('Where a server that needs OAuth can be connected'),
});

export const callViewSchema = z.object({
  id: z
    .uuid()
    .optional()
    .describe('Of a call that is stored: asynchronous, under review, or with an idempotency key'),
  status: z.enum([
    'pending',
    'accepted',
    'running',
    'completed',
    'denied',
    'expired',
    'cancelled',
    'refused',
    'failed',
    'unknown',
  ]),
  result: anyObject.optional().describe("The tool's MCP result, which may have isError"),
  rpcError: anyObject.optional().describe("The upstream's own JSON-RPC error"),
  error: platformErrorSchema.optional(),
  approval: z.object({ id: z.uuid(), url: z.string(), expiresAt: z.iso.datetime() }).optional(),
});
export type CallView = z.infer<typeof callViewSchema>;

/** The interface for agent platforms: `toolgate.v1.{workspace}.{operation}` on NATS, and /v1 on the edge. */
export const platformOperations = {
  'tools.list': {
    summary: 'List the tools that an agent and person may use',
    request: z.strictObject({
      ...actingFor,
      userToken,
      format: z.enum(['mcp', 'openai', 'openai-responses', 'anthropic']).default('mcp'),
      cursor: z.string().optional(),
    }),
    reply: z.object({
      tools: z.array(anyObject),
      servers: z.array(z.object({ label: z.string(), name: z.string(), description: z.string() })),
      nextCursor: z.string().nullable(),
    }),
  },
  'calls.request': {
    summary: 'Call a tool, and wait for its result unless the call is asynchronous',
    request: z.strictObject({
      ...actingFor,
      userToken,
      tool: z.string().describe('As tools.list gave it'),
      // A copy made by a schema would lose a key named __proto__.
      arguments: z.unknown().optional().meta({ type: 'object' }),
      async: z.boolean().default(false),
      idempotencyKey: z
        .string()
        .regex(/^[\x21-\x7e]{1,200}$/)
        .optional(),
    }),
    reply: callViewSchema,
  },
  'calls.get': {
    summary: 'Get a stored call. One that has been approved meanwhile is run now',
    request: aboutCall.extend({ userToken }),
    reply: callViewSchema,
  },
  'calls.cancel': { summary: 'Cancel a stored call', request: aboutCall, reply: callViewSchema },
  'approvals.decide': {
    summary: "Pass on a person's decision about their own call",
    request: aboutCall.extend(verdictSchema.shape),
    reply: callViewSchema,
  },
  'history.read': {
    summary: "Read the workspace's events of the last week in order, from where an earlier read ended",
    request: z.strictObject({ after: z.coerce.number().int().min(0).default(0) }),
    reply: z.object({
      items: z.array(z.object({ event: z.enum(eventNames), data: anyObject })),
      cursor: z.int().describe('Pass as `after` next time'),
      mayHaveMissed: z.boolean().describe('Events after the given cursor have been dropped from the stream'),
    }),
  },
} as const;

export type PlatformOperation = keyof typeof platformOperations;
export type PlatformRequest<Name extends PlatformOperation> = z.infer<
  (typeof platformOperations)[Name]['request']
>;
export type PlatformReply<Name extends PlatformOperation> = z.infer<
  (typeof platformOperations)[Name]['reply']
>;
export const platformOperationNames = Object.keys(platformOperations) as [
  PlatformOperation,
  ...PlatformOperation[],
];

/** Header names, on HTTP and NATS alike. */
export const callerHeaders = {
  agent: 'x-toolgate-agent',
  person: 'x-toolgate-person',
  userToken: 'x-toolgate-user-token',
} as const;

export function platformSubject(workspace: string, operation: PlatformOperation): string {
  return `toolgate.v1.${workspace}.${operation}`;
}

/** Of the one platform user that the local stack makes. Being fixed, it need not be looked up. */
export const LOCAL_INBOX = { workspace: 'default', prefix: '_INBOX.default' } as const;

/**
 * For one NATS user. NATS lets a request name any reply subject, so only a prefix that nobody else can guess keeps
 * others from having answers sent there.
 */
export function newInboxPrefix(workspace: string): string {
  return `_INBOX_${workspace}.${randomBytes(16).toString('hex')}`;
}

/** Whether a reply subject lies in the inbox of one of the workspace's NATS users. */
export function isInboxOf(workspace: string, reply: string): boolean {
  if (reply.startsWith(`${LOCAL_INBOX.prefix}.`)) return workspace === LOCAL_INBOX.workspace;
  return /^_INBOX_([^.]+)\.[0-9a-f]{32}\../.exec(reply)?.[1] === workspace;
}

/** The `permissions` block of the NATS user that has this inbox. */
export function platformPermissions(
  workspace: string,
  inboxPrefix: string,
): Record<'publish' | 'subscribe', { allow: string[] }> {
  return {
    publish: { allow: platformOperationNames.map((operation) => platformSubject(workspace, operation)) },
    subscribe: { allow: [`toolgate.v1.${workspace}.events.>`, `${inboxPrefix}.>`] },
  };
}
