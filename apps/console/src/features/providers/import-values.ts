import type { Provider, Risk } from '../../api/api-types.js';
import type { Answer } from '../../api/route-types.js';
import { request } from '../../api/workspace-client.js';
import { labelOf } from '../connections/connection-values.js';

export type Imported = Answer<'POST /providers/import'>;

export const MAX_MEBIBYTES = 40;

export interface ImportValues {
  from: 'file' | 'url' | 'text';
  file: File | null;
  url: string;
  text: string;
  name: string;
  label: string | null;
  baseUrl: string;
  hosts: string[];
  scheme: '' | 'https' | 'http';
  keyHeader: string;
  authorizationUrl: string;
  tokenUrl: string;
  fresh: boolean;
}

export function importValuesOf(provider?: Provider): ImportValues {
  const url = provider?.source?.url ?? '';
  const settings = {
    name: '',
    baseUrl: '',
    hosts: [],
    scheme: '' as const,
    keyHeader: '',
    authorizationUrl: '',
    tokenUrl: '',
    fresh: false,
  };
  return { from: url ? 'url' : 'file', file: null, url, text: '', label: provider?.id ?? null, ...settings };
}

export async function importProvider(
  workspace: string,
  values: ImportValues,
  more: { id?: string; dryRun?: boolean; risks?: Record<string, Risk> },
): Promise<Imported> {
  // People paste a host as their browser shows it.
  const hosts = values.hosts.map((host) => host.replace(/^https?:\/\/|\/$/gi, ''));
  const typedSchemes = values.hosts.map((host) => /^(https?):/i.exec(host)?.[1]?.toLowerCase());
  const header = values.keyHeader.trim();
  const oauth = { authorizationUrl: values.authorizationUrl.trim(), tokenUrl: values.tokenUrl.trim() };
  const body = {
    id: labelOf(values) || undefined,
    name: values.name.trim() || undefined,
    baseUrl: values.baseUrl.trim() || undefined,
    hosts: hosts.length > 0 ? hosts : undefined,
    scheme: values.scheme || (['https', 'http'] as const).find((each) => typedSchemes.includes(each)),
    apiKey: header
      ? { header, format: /^authorization$/i.test(header) ? 'Bearer {key}' : '{key}' }
      : undefined,
    oauth: oauth.authorizationUrl || oauth.tokenUrl ? oauth : undefined,
    fresh: values.fresh,
    ...(await documentOf(values)),
    ...more,
  };
  return request(workspace, 'POST /providers/import', { body, query: { operations: 'false' } });
}

async function documentOf({
  from,
  file,
  url,
  text,
}: ImportValues): Promise<{ url?: string; document?: string }> {
  if (from === 'url') return { url: url.trim() };
  if (from === 'text') return { document: text };
  if (!file) throw new Error('Choose an OpenAPI document.');
  if (file.size > MAX_MEBIBYTES * 2 ** 20)
    throw new Error(`The document is larger than ${MAX_MEBIBYTES} MiB.`);
  return { document: await file.text() };
}
