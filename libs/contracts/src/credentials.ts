import { z } from 'zod';
import type { KeyOrder } from './client-keys.js';

/** The transit key under which a service holds the secrets that it has just read. Nothing that is stored depends on it. */
export const CREDENTIALS_KEY = 'credentials';

/** What people enter is never edited: a change writes a new one, and Postgres says which is current. */
export function credentialPath(workspace: string, secretId: string): string {
  return `credentials/${workspace}/${secretId}`;
}

export const urlSecretSchema = z.object({ url: z.string() });

export const authSecretSchema = z.object({
  /** The only origins to which these headers may be sent. */
  origins: z.array(z.string()),
  headers: z.record(z.string(), z.string()),
  /** An account's API key as it was entered, which its header may hold only encoded. */
  key: z.string().optional(),
});

export const clientSecretSchema = z.object({
  clientSecret: z.string(),
  idpClientSecret: z.string().optional(),
});

export const webhookSecretSchema = z.object({ url: z.string(), signingKey: z.string() });

export type WebhookSecret = z.infer<typeof webhookSecretSchema>;
export type UrlSecret = z.infer<typeof urlSecretSchema>;
export type AuthSecret = z.infer<typeof authSecretSchema | typeof clientSecretSchema> | KeyOrder;

export const URL_MASK = '***';

/** A URL that is safe to show and store. It errs toward hiding: only short, word-like segments remain. */
export function maskUrl(url: URL): string {
  const segments = url.pathname.split('/').map((segment) => (isPlainSegment(segment) ? segment : URL_MASK));
  return url.origin + segments.join('/') + (url.search ? `?${URL_MASK}` : '');
}

function isPlainSegment(segment: string): boolean {
  return /^([a-z._-]{0,11}|[a-z]{0,3}\d{1,2})$/.test(segment);
}
