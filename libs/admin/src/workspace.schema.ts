import { z } from 'zod';
import { MAX_QUIET_SECONDS } from '#contracts/marks';
import { slugSchema } from '#contracts/names';
import { effectSchema } from '#contracts/state';
import { text, webUrlSchema } from '#contracts/text.schema';
import { pauseFieldsSchema } from './pause.schema.js';
import { personalSettings } from './personal-connection.schema.js';

const originSchema = webUrlSchema
  .refine((url) => URL.parse(url)?.href === `${URL.parse(url)?.origin}/`, {
    error: 'must be an origin, without a path',
  })
  .overwrite((url) => URL.parse(url)?.origin ?? url);

const settings = {
  ...pauseFieldsSchema.shape,
  name: text(100).min(1),
  defaultEffect: effectSchema,
  auditArguments: z
    .boolean()
    .describe('Keep the arguments of every call in the audit log, not only of reviewed ones'),
  auditResults: z
    .boolean()
    .describe('Keep the result of every call beside the audit log, for admins and auditors'),
  sharePersonalArguments: z
    .boolean()
    .describe(
      'Let managers read the arguments of calls to personal servers and accounts, and admins their results. Members are told',
    ),
  requireSecondFactor: z
    .boolean()
    .describe(
      'Admins and power users who sign in by password can do nothing here until they have a second factor. Their keys go on working',
    ),
  tokenForwardingOrigins: z.array(originSchema).max(100).describe("Where people's own tokens may be sent"),
  markQuietSeconds: z
    .int()
    .min(1)
    .max(MAX_QUIET_SECONDS)
    .describe("A caller's marks lapse when it has made no call for this long. An hour unless set"),
  ...personalSettings,
};

export const workspacePatchSchema = z.strictObject(settings).partial();
export const newWorkspaceSchema = workspacePatchSchema.extend({ id: slugSchema });
export const workspaceViewSchema = z.object({
  id: z.string(),
  ...settings,
  personalCallsSentTo: z
    .array(z.string())
    .describe('The hosts of the outside services that inspect calls to personal servers and accounts too'),
  createdAt: z.iso.datetime(),
});

const subjectList = z.object({ allow: z.array(z.string()) });
export const natsAccessSchema = z.object({
  inboxPrefix: z.string(),
  permissions: z.object({ publish: subjectList, subscribe: subjectList }),
});

export type WorkspacePatch = z.infer<typeof workspacePatchSchema>;
export type NewWorkspace = z.infer<typeof newWorkspaceSchema>;
export type WorkspaceView = z.infer<typeof workspaceViewSchema>;
export type NatsAccess = z.infer<typeof natsAccessSchema>;
