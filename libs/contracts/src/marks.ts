import { z } from 'zod';

export const BUILT_IN_LABELS = ['untrusted', 'private', 'outbound'];
/** The key of the labels that every tool, prompt, resource or scope of a connection has. */
export const EVERY_TARGET = '*';
export const DEFAULT_QUIET_SECONDS = 3600;
export const MAX_QUIET_SECONDS = 7 * 86_400;

const labelNameSchema = z.string().regex(/^[a-z][a-z0-9_-]{0,31}$/, {
  error: 'a label has up to 32 small letters, digits, hyphens and underscores, and starts with a letter',
});
export const labelListSchema = z.array(labelNameSchema).max(16);

export const markSchema = z.object({
  callId: z.uuid().describe('Its item in the audit log'),
  time: z.iso.datetime(),
  connection: z.string().nullable().describe("Null, like the tool, if it is another person's own"),
  tool: z.string().nullable().describe("Or the prompt, the resource's URI, or a request's method and path"),
  labels: z.array(z.string()),
});
/** A call whose result has marked its caller. */
export type Mark = z.infer<typeof markSchema>;

export const markedCallerSchema = z.object({
  agent: z.string().nullable(),
  person: z.string().nullable(),
  seen: z.array(z.string()).describe('What conditions see as caller.seen'),
  marks: z.array(markSchema).describe('The calls that set them, oldest first: the first of each tool'),
  lapsesAt: z.iso.datetime().describe('Unless the caller makes another call'),
  canClear: z.boolean().describe('Whether you may clear them'),
});
export type MarkedCaller = z.infer<typeof markedCallerSchema>;

/** Sorted, and each once. */
export function unionOf(...lists: (readonly string[] | undefined)[]): string[] {
  return [...new Set(lists.flatMap((list) => list ?? []))].sort();
}
