import { z } from 'zod';

/** How one quota stands for a call that is being explained. */
export const quotaRoomSchema = z.object({
  id: z.uuid(),
  name: z.string().optional(),
  message: z.string().optional(),
  limit: z.number(),
  window: z.int(),
  sum: z.string().optional(),
  mode: z.enum(['enforce', 'observe']),
  amount: z.number().optional().describe('What the call would take. Missing if that cannot be told'),
  used: z.number().optional().describe("Of this caller's pool. Missing while PostgreSQL is away"),
  hasRoom: z.boolean().optional().describe('For this call, or without its arguments for any'),
  retryAfterMs: z.int().optional().describe('How long until there is room. Missing if there never will be'),
});
export type QuotaRoom = z.infer<typeof quotaRoomSchema>;

/** By the id of each quota, its fullest pools, fullest first. A pool has the id of its agent, its member or the quota. */
export type QuotaUse = Record<string, { pool: string; used: number }[]>;
