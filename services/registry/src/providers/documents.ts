import type { z } from 'zod';
import { type ProviderImport, providerImportSchema } from '#admin/provider.schema';
import { ToolgateError } from '#contracts/errors';
import { COMMA, OPEN_ARRAY, OPEN_OBJECT } from '#contracts/large-json/slices';
import { type ProviderDefinition, providerSchema } from '#contracts/provider';
import { importDocument, type ReadDocument } from '#openapi/document/import';
import { MAX_VALUES } from '#openapi/document/parse';
import { parseBody } from '../http/json-body.js';
import { validationPipe } from '../http/validation.js';
import { type GivenDefinition, pack } from './packed-definition.js';

/** The I/O that an import needs. It is done on the main thread, wherever the document is read. */
export interface Outside {
  /** Fetches the document at `url`, and those that a `$ref` names, through the egress guard. */
  load?(url: string): Promise<string | Uint8Array>;
  /** The JSON of the workspace's own provider of that id, if there is one. */
  previous?(id: string): Promise<string | undefined>;
}

interface ReadImport {
  given: GivenDefinition;
  report: Omit<ReadDocument, 'provider'>;
  settings: Record<string, unknown>;
  url?: string;
  dryRun?: boolean;
}

/** How the body of each route becomes what its handler needs. None does I/O of its own, so each can run on another thread. */
export const readers = {
  definition: async (bytes: Buffer): Promise<GivenDefinition> => pack(await validated(bytes, providerSchema)),

  async import(bytes: Buffer, { load, previous }: Outside): Promise<ReadImport> {
    const { id, document, url, dryRun, ...settings } = await validated<ProviderImport>(
      bytes,
      providerImportSchema,
    );
    if ((document === undefined) === (url === undefined))
      throw new ToolgateError('invalid_request', 'document: give either document or url.');
    const former = await previous?.(id);
    const { provider, ...report } = await importDocument(
      { ...settings, id, document: document ?? (await load?.(url!)) ?? '' },
      { documentUrl: url, load, previous: former ? (JSON.parse(former) as ProviderDefinition) : undefined },
    );
    return { given: await pack(provider), report, settings, url, dryRun };
  },
};

export type DocumentKind = keyof typeof readers;

async function validated<Value>(bytes: Buffer, schema: z.ZodType): Promise<Value> {
  // Those in strings count too, since a document may come as text.
  let values = 0;
  for (const byte of bytes) if (byte === COMMA || byte === OPEN_ARRAY || byte === OPEN_OBJECT) values++;
  if (values > MAX_VALUES)
    throw new ToolgateError(
      'request_too_large',
      `The body has more than ${MAX_VALUES} commas and opening brackets.`,
    );
  return validationPipe.transform((await parseBody(bytes)) as Value, { type: 'body', schema });
}
