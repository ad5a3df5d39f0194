import { z } from 'zod';
import { readHostPattern } from '#contracts/host-patterns';
import { text } from '#contracts/text.schema';

const personalConnectionsSchema = z.enum(['everyone', 'groups', 'managers', 'nobody']);

const hostPatternSchema = text(270)
  .refine((pattern) => readHostPattern(pattern) !== undefined, {
    error: 'must be a host such as mcp.example.com or *.example.com, with or without a port, or *',
  })
  .overwrite((pattern) => readHostPattern(pattern) ?? pattern);

/** Among the workspace's settings. */
export const personalSettings = {
  personalConnections: personalConnectionsSchema.describe(
    'Who may have personal servers and accounts. "groups" means managers and the members of personalGroups',
  ),
  personalGroups: z.array(text(64)).max(1000),
  personalHosts: z
    .array(hostPatternSchema)
    .max(1000)
    .describe('The hosts that personal servers and accounts may have. ["*"] is any, and [] none'),
};

export const stopReasonSchema = z
  .string()
  .nullable()
  .describe(
    'Why a personal connection is off although its owner did not choose that. They cannot enable it meanwhile',
  );

export const personalConnectionSchema = z.object({
  id: z.uuid(),
  kind: z.enum(['server', 'account']),
  label: z.string(),
  host: z
    .string()
    .describe("With its port, if that is not the usual one. Of an account, its provider's first"),
  owner: z.string(),
  enabled: z.boolean(),
  switchedOff: z.boolean().describe('By an admin'),
  stopReason: stopReasonSchema,
  createdAt: z.iso.datetime(),
});

export const personalConnectionPatchSchema = z.strictObject({
  enabled: z.boolean().describe("True only undoes an admin's false: what its owner has disabled stays so"),
});

export type PersonalConnections = z.infer<typeof personalConnectionsSchema>;
export type PersonalConnection = z.infer<typeof personalConnectionSchema>;
export type PersonalConnectionPatch = z.infer<typeof personalConnectionPatchSchema>;
