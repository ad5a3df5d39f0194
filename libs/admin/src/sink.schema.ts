import { z } from 'zod';
import { secretText } from '#auth/fields.schema';
import { checkHeaderNames } from '#auth/headers';
import { sinkProgressSchema } from '#contracts/sinks';
import { sinkTypeSchema } from '#contracts/state';
import { text, webUrlSchema } from '#contracts/text.schema';

// Secrets are given to "toolgate apply" as lines NAME=value.
const name = text(100)
  .min(1)
  .regex(/^[^\p{Cc}=]*$/u, { error: 'must be text on one line, without "="' });

/** Receivers differ in the content type under which they take JSON lines, so a sink may name its own. */
const headers = z.record(z.string(), secretText.min(1)).superRefine((given, context) => {
  const others = Object.entries(given).filter(([header]) => header.toLowerCase() !== 'content-type');
  checkHeaderNames(Object.fromEntries(others), context);
});

const from = z.enum(['beginning', 'now']);

export const newSinkSchema = z.strictObject({
  name: name.optional().describe("Unique in the workspace. The URL's host unless given"),
  type: sinkTypeSchema,
  url: webUrlSchema.describe('For otlp, a URL without a path gets /v1/logs'),
  headers: headers.optional().describe("Kept in Vault, and sent only to the URL's origin"),
  from: from.default('beginning').describe('Where in the log it starts'),
});
export const sinkPatchSchema = z
  .strictObject({
    name,
    url: webUrlSchema,
    headers: headers.describe('Replaces all of them. Needed with a URL of another origin, if it has any'),
  })
  .partial();

export const sinkViewSchema = z.object({
  id: z.uuid(),
  name: z.string(),
  type: sinkTypeSchema,
  url: z.string().describe('Masked'),
  headerNames: z.array(z.string()),
  from,
  ...sinkProgressSchema.shape,
  madeBy: z.string(),
  owner: z.string().nullable().describe('The admin who last set its URL or headers, or adopted it'),
  orphaned: z
    .string()
    .nullable()
    .describe(
      'Why nobody answers for it any more. It goes on sending, and an admin should adopt or remove it',
    ),
  createdAt: z.iso.datetime(),
});

export type NewSink = z.infer<typeof newSinkSchema>;
export type SinkPatch = z.infer<typeof sinkPatchSchema>;
export type SinkView = z.infer<typeof sinkViewSchema>;
