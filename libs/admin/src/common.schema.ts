import { z } from 'zod';
import { text } from '#contracts/text.schema';

export const pageQuerySchema = z.strictObject({
  cursor: z
    .string()
    .regex(/^\d{1,15}$/, { error: 'use the nextCursor of the page before' })
    .transform(Number)
    .optional(),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});
export type PageQuery = z.infer<typeof pageQuerySchema>;

export function pageOf(item: z.ZodType): z.ZodType {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}

export const problemSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.string(),
  detail: z.string(),
  issuers: z
    .object({ expected: z.string(), named: z.string() })
    .optional()
    .describe("If an authorization server's metadata names another issuer than expected"),
});

export const idSchema = z.uuid({ error: 'the id in the path must be a UUID' });

export const emailSchema = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(z.regexes.html5Email, { error: 'must be an email address' });

export const nameSchema = text(64).regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]*$/u, {
  error: 'use letters, digits, spaces, dots, hyphens and underscores, starting with a letter or digit',
});

export const timeSchema = z.iso.datetime({ offset: true });

export const untilSchema = z.record(text(64), timeSchema);

export const modeSchema = z
  .enum(['enforce', 'observe'])
  .describe('With "observe" it changes nothing, and the audit log has what it would have done');

export const rateSchema = z.int().min(1).max(1_000_000_000).nullable();
