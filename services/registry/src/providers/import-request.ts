import type { ProviderImport, ProviderSource } from '#admin/provider.schema';
import { URL_MASK } from '#contracts/credentials';
import { ToolgateError } from '#contracts/errors';
import { labelFromName } from '#contracts/names';
import type { ProviderDefinition } from '#contracts/provider';
import { importDocument, type ReadDocument } from '#openapi/document/import';
import type { Load } from '#openapi/document/references';
import { formerSettings, type ImportSettings, storedUrl } from './import-source.js';
import { type GivenDefinition, pack } from './packed-definition.js';

/** The I/O that an import needs. It is done on the main thread, wherever the document is read. */
export interface Outside {
  /** Fetches the document at `url`, and those that a `$ref` names, through the egress guard. */
  load?: Load;
  /** The JSON of `Previous`, if the workspace has a provider of its own with that id. */
  previous?(id: string): Promise<string | undefined>;
}

interface Previous {
  definition: ProviderDefinition;
  source: ProviderSource | null;
}

export interface ReadImport extends Pick<ProviderImport, 'dryRun' | 'fresh'> {
  given: GivenDefinition;
  report: Omit<ReadDocument, 'provider'>;
  source: ProviderSource;
  /** The request named no id, so it does not mean a provider that exists. */
  isUnnamed: boolean;
}

const FALLBACK_ID = 'api';

/** Reads the document of an import, with what earlier imports of its provider were given. */
export async function readImport(request: ProviderImport, outside: Outside): Promise<ReadImport> {
  const { id, document: sent, url: _url, dryRun, fresh, ...fields } = request;
  const json = id && (await outside.previous?.(id));
  const previous = json ? (JSON.parse(json) as Previous) : undefined;
  const url = urlOf(request, previous);
  const loaded = url === undefined ? undefined : await outside.load!(url);
  const document = sent ?? loaded!.content;

  const kept = fresh ? undefined : previous;
  const { risks: formerRisks, ...former } = kept ? formerSettings(kept.definition, kept.source, fields) : {};
  const { provider, ...report } = await importDocument(
    { ...former, ...fields, id: id ?? FALLBACK_ID, document },
    { documentUrl: loaded?.url, givenUrl: url, load: outside.load, previous: kept?.definition, formerRisks },
  );
  if (!id) {
    provider.id = labelFromName(provider.name) || FALLBACK_ID;
    if (dryRun && (await outside.previous?.(provider.id)))
      return readImport({ ...request, id: provider.id }, outside);
  }
  const ids = new Set(Object.values(provider.endpoints).map(({ name }) => name));
  const risks = Object.entries({ ...formerRisks, ...fields.risks }).filter(([name]) => ids.has(name));
  const settings: ImportSettings = {
    ...former,
    ...fields,
    risks: risks.length > 0 ? Object.fromEntries(risks) : undefined,
  };
  const source = {
    url: url ? storedUrl(url) : null,
    settings,
    edited: kept ? (kept.source?.edited ?? true) : false,
  };
  return { given: await pack(provider), report, source, isUnnamed: !id, dryRun, fresh };
}

function urlOf({ id, document, url }: ProviderImport, previous?: Previous): string | undefined {
  if (document !== undefined && url === undefined) return undefined;
  const wanted = url ?? previous?.source?.url;
  if (previous && !wanted)
    throw invalid(`The provider "${id}" was not imported from a URL. Give its document, or a URL.`);
  if (document !== undefined || !wanted) throw invalid('document: give either document or url.');
  if (wanted.includes(URL_MASK))
    throw invalid(`url: a part of ${wanted} was not kept, since it may be a secret. Give the whole URL.`);
  const { username, password } = new URL(wanted);
  if (username || password)
    throw invalid('url: it must have no user or password. Import the document as a file.');
  return wanted;
}

function invalid(message: string): ToolgateError {
  return new ToolgateError('invalid_request', message);
}
