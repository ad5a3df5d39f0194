import path from 'node:path';
import { ToolgateError } from '#contracts/errors';
import { providerSchema } from '#contracts/provider';
import type { AdminApi } from '../api/admin-api.js';
import { documentAt, isUrl, requestImport } from '../api/provider-import.js';
import { CliError } from '../terminal/cli-error.js';
import { counted } from '../terminal/output.js';
import { readTextFile } from '../terminal/text-file.js';
import type { ImportEntry } from './provider.schema.js';
import type { Fault, SourceFile } from './source-file.js';
import type { ImportedEntry, Workspace } from './workspace-model.js';

type Read = (id: string, entry: ImportEntry) => Promise<ImportedEntry>;

/** Has Toolgate say, in a dry run, what each document of the file gives. */
export function readImports(
  source: SourceFile,
  api: AdminApi,
  live: Workspace,
): Promise<Map<string, ImportedEntry>> {
  return readEach(source, (id, entry) =>
    dryRun(api, id, entry, live).catch((error: CliError) => {
      const definition = live.providers.get(id);
      if (error.code !== 'forbidden' || !definition) throw error;
      return {
        definition,
        note: `The provider ${id} is not compared with its document: only admins import.`,
      };
    }),
  );
}

/** Reads files here. Only Toolgate fetches a URL, so that its egress guard applies. */
export function readImportsAlone(
  source: SourceFile,
  apiOf: () => AdminApi,
): Promise<Map<string, ImportedEntry>> {
  return readEach(source, async (id, entry) => {
    const { openapi, ...settings } = entry;
    if (isUrl(openapi)) return dryRun(apiOf(), id, entry);
    const [document, { importDocument }] = await Promise.all([
      readTextFile(openapi),
      import('#openapi/document/import'),
    ]);
    return { definition: (await importDocument({ ...settings, id, document })).provider };
  });
}

async function readEach(source: SourceFile, read: Read): Promise<Map<string, ImportedEntry>> {
  const [found, faults] = [new Map<string, ImportedEntry>(), [] as Fault[]];
  for (const [id, entry] of source.content.providers ?? []) {
    if (!('openapi' in entry)) continue;
    const openapi = isUrl(entry.openapi)
      ? entry.openapi
      : path.resolve(path.dirname(source.name), entry.openapi);
    try {
      found.set(id, await read(id, { ...entry, openapi }));
    } catch (error) {
      if (!(error instanceof CliError || error instanceof ToolgateError)) throw error;
      faults.push({ path: ['providers', id, 'openapi'], message: error.message });
    }
  }
  source.refuse(faults);
  return found;
}

/**
 * A file is the word of whoever applies it, and replaces the provider. What a URL gives is somebody else's, so under
 * accounts its changes are held.
 */
async function dryRun(
  api: AdminApi,
  id: string,
  { openapi, ...settings }: ImportEntry,
  live?: Workspace,
): Promise<ImportedEntry> {
  const request = { id, ...settings, fresh: true, ...(await documentAt(openapi)) };
  const { provider, exists, changes, held, upToDate, skipped } = await requestImport(
    api,
    { ...request, dryRun: true },
    true,
  );
  const before = live?.providers.get(id);
  const definition = before && changes.length === 0 && upToDate ? before : providerSchema.parse(provider);
  if (!exists) {
    const note =
      skipped.length > 0
        ? `The provider ${id} leaves out ${counted(skipped.length, 'operation')}; "toolgate providers import --dry-run" says why.`
        : undefined;
    return { definition, note, pending: { request, effect: 'imported' } };
  }
  if (!isUrl(openapi)) return { definition };
  const extent = counted(changes.length, 'change');
  const pending = upToDate
    ? undefined
    : { request, effect: held ? `imported again, with ${extent} held` : 'imported again' };
  if (!held || !before) return { definition, pending };
  return {
    definition: before,
    pending,
    note: `The provider ${id} differs from its URL. Look at ${extent} with "toolgate providers changes ${id}", and accept.`,
  };
}
