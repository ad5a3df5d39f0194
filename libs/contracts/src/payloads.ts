import { createHash } from 'node:crypto';
import { z } from 'zod';

/** Of a call's arguments, and of its result. Even with JSON's longest escapes, a record then fits in a NATS message. */
export const MAX_PAYLOAD_BYTES = 64 * 1024;

/** The action of the change that erases a person's payloads. Its subject is the address, and `details.until` the time. */
export const PAYLOADS_ERASED = 'payloads.erased';

/** What is kept of a call's result. */
export const keptResultSchema = z.object({
  result: z
    .string()
    .describe("JSON text of an MCP result or error, or the body of an account's answer. At most 64 KiB"),
  resultKind: z.enum(['result', 'error', 'http']),
  resultEncoding: z.enum(['utf8', 'base64']).describe('base64 for a body that is not text'),
  resultContentType: z.string().nullable().describe("Of an account's answer"),
  resultBytes: z.int().describe('The size of the whole result, or of as much as came before it broke off'),
  resultCut: z.boolean().describe('Only its beginning is kept'),
  resultSalt: z.string().describe('Needed to check the result against its digest, and erased with it'),
});
export type KeptResult = z.infer<typeof keptResultSchema>;

/** The salt is kept only with the result, so once that is erased nobody can try guesses against the chain. */
export function resultDigestOf({ result, resultBytes, resultSalt }: KeptResult): string {
  return createHash('sha256').update(`${resultSalt}\n${resultBytes}\n`).update(result).digest('hex');
}

/** It covers the calls that were made for this address up to that time. */
export const erasureSchema = z.object({ workspace: z.string(), person: z.string(), until: z.iso.datetime() });
export type Erasure = z.infer<typeof erasureSchema>;

export const erasedCountsSchema = z.object({
  records: z.int().describe('The audit records whose arguments or result have been deleted'),
  storedCalls: z.int().describe('The approvals, tasks and other stored calls whose copies have been deleted'),
  unfinishedCalls: z
    .int()
    .describe('Stored calls that had not ended. They keep their arguments, so erase again after their end'),
});
export type ErasedCounts = z.infer<typeof erasedCountsSchema>;
