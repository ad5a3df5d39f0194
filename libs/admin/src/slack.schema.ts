import { z } from 'zod';

const token = (prefix: string, what: string): z.ZodString =>
  z
    .string()
    .trim()
    .regex(new RegExp(`^${prefix}[A-Za-z0-9-]{1,250}$`), {
      error: `must be ${what}, which begins with ${prefix}`,
    });

export const slackSettingsSchema = z
  .strictObject({
    channel: z
      .string()
      .trim()
      .regex(/^[CG][A-Z0-9]{2,30}$/, { error: "must be a channel's id, such as C0123456789, not its name" })
      .describe("The channel's id. Everybody in it can read the arguments of calls that need approval"),
    botToken: token('xoxb-', 'a bot token')
      .optional()
      .describe('Write-only. Leave out both tokens to keep them'),
    appToken: token('xapp-', 'an app-level token')
      .optional()
      .describe('Write-only. It needs connections:write'),
  })
  .refine(({ botToken, appToken }) => !botToken === !appToken, {
    error: 'give both botToken and appToken, or neither',
  });

export const slackViewSchema = z.object({
  status: z
    .enum(['off', 'connecting', 'connected', 'failing', 'unknown'])
    .describe(
      'Connected means that clicks arrive and the latest message went out. It is unknown while no executor answers',
    ),
  lastError: z.string().nullable().describe('Why it is failing'),
  channel: z.string().nullable(),
  team: z.string().nullable().describe("The name of Slack's workspace"),
  teamId: z.string().nullable(),
  savedBy: z.string().nullable(),
  savedAt: z.iso.datetime().nullable(),
});

export const slackManifestSchema = z.object({ manifest: z.string().describe('JSON, to paste into Slack') });

export const newSlackLinkSchema = z.strictObject({
  userId: z
    .string()
    .trim()
    .regex(/^[UW][A-Z0-9]{2,30}$/, { error: 'must be a Slack member id, such as U0123456789, not a name' }),
});

export const slackLinkSchema = z.object({
  person: z.string(),
  teamId: z.string(),
  userId: z.string(),
  vouchedBy: z
    .string()
    .nullable()
    .describe('The admin on whose word it was made. Null if the person proved it'),
  createdAt: z.iso.datetime(),
});

export const slackCodeSchema = z.object({
  command: z.string().describe('To send in Slack. Whoever sends it decides as you, so show it to nobody'),
  expiresAt: z.iso.datetime(),
});

export type SlackSettings = z.infer<typeof slackSettingsSchema>;
export type SlackView = z.infer<typeof slackViewSchema>;
export type SlackManifest = z.infer<typeof slackManifestSchema>;
export type NewSlackLink = z.infer<typeof newSlackLinkSchema>;
export type SlackLink = z.infer<typeof slackLinkSchema>;
export type SlackCode = z.infer<typeof slackCodeSchema>;
