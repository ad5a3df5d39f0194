import type { ImportResult } from '#admin/provider.schema';
import { readTextFile } from '../terminal/text-file.js';
import { type AdminApi, withQuery } from './admin-api.js';

export const isUrl = (source: string): boolean => /^https?:\/\//i.test(source);

/** Toolgate fetches a URL itself, so that its egress guard applies. */
export async function documentAt(source: string): Promise<{ url: string } | { document: string }> {
  return isUrl(source) ? { url: source } : { document: await readTextFile(source) };
}

export function requestImport(
  api: Pick<AdminApi, 'request'>,
  body: object,
  operations = false,
): Promise<ImportResult> {
  return api.request('POST', withQuery('/providers/import', { operations }), body);
}
