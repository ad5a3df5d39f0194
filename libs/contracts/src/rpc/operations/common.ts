import { z } from 'zod';

export const SECOND = 1000;
/** Above the highest TOOLGATE_DISCOVERY_TIMEOUT_SECONDS. The discovery service keeps the limit that is set. */
export const DISCOVERY_MS = 630 * SECOND;

export const nothing = z.object({});
export const body = z.custom<Buffer>((value) => Buffer.isBuffer(value));
export const inWorkspace = z.object({ workspace: z.string() });

export type Bytes = { body: Buffer };
