import { type ImportedProvider, type ProviderImport, providerImportSchema } from '#admin/provider.schema';
import { ToolgateError } from '#contracts/errors';
import { COMMA, OPEN_ARRAY, OPEN_OBJECT } from '#contracts/large-json/slices';
import { providerSchema } from '#contracts/provider';
import type { z } from 'zod';
import { parseBody } from '../http/json-body.js';
import { validationPipe } from '../http/validation.js';
import { providerOfOpenApi } from './openapi-import.js';
import { type GivenDefinition, pack } from './packed-definition.js';

interface ReadImport {
  given: GivenDefinition;
  report: Omit<ImportedProvider, 'provider'>;
  settings: Record<string, unknown>;
  dryRun?: boolean;
}

/** Each takes about 60 bytes once it is parsed, though it may be written in three. */
const MAX_VALUES = 1_000_000;

/** How the body of each route becomes what its handler needs. None does any I/O, so each can run on another thread. */
export const readers = {
  definition: async (bytes: Buffer): Promise<GivenDefinition> => pack(await validated(bytes, providerSchema)),

  async import(bytes: Buffer): Promise<ReadImport> {
    const input = await validated<ProviderImport>(bytes, providerImportSchema);
    const { provider, ...report } = providerOfOpenApi(input);
    const { id, document, dryRun, ...settings } = input;
    return { given: await pack(provider), report, settings, dryRun };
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
