import { z } from 'zod';

/** How long a receiver has for a batch. The deadline of the operation and a sink's lease are each a little longer. */
export const SINK_TIMEOUT_SECONDS = 10;

export const sinkProgressSchema = z.object({
  status: z
    .enum(['untried', 'healthy', 'failing', 'unknown'])
    .describe('Follows the latest batch. It is unknown while the audit service does not answer'),
  lagRecords: z.int().nullable().describe('How many stored records it has yet to get'),
  lagSeconds: z.number().nullable().describe('How long ago the oldest of those was stored'),
  lastError: z.string().nullable().describe('Why it is failing'),
  lastDeliveredAt: z.iso.datetime().nullable(),
  lostRecords: z
    .int()
    .nullable()
    .describe('How many it will never get: retention dropped them first, or an OTLP receiver rejected them'),
});
export type SinkProgress = z.infer<typeof sinkProgressSchema>;

export const sinkTestSchema = z.object({
  sequence: z.int().describe('Of the record that was sent'),
  error: z.string().nullable().describe('Null if the receiver took it'),
});
export type SinkTest = z.infer<typeof sinkTestSchema>;

/** What came of posting one batch. */
export interface SinkAnswer {
  /** Null if the receiver has taken it. */
  error: string | null;
  isTooLarge?: boolean;
  retryAfterSeconds?: number;
  /** How many records an OTLP receiver has dropped from a batch that it took. */
  rejected?: number;
}
