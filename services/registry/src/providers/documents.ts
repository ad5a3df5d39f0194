import type { z } from 'zod';
import { type ProviderImport, providerImportSchema } from '#admin/provider.schema';
import { ToolgateError } from '#contracts/errors';
import { COMMA, OPEN_ARRAY, OPEN_OBJECT } from '#contracts/large-json/slices';
import { providerSchema } from '#contracts/provider';
import { MAX_VALUES } from '#openapi/document/parse';
import { parseBody } from '../http/json-body.js';
import { validationPipe } from '../http/validation.js';
import { type Outside, type ReadImport, readImport } from './import-request.js';
import { type GivenDefinition, pack } from './packed-definition.js';

/** How the body of each route becomes what its handler needs. None does I/O of its own, so each can run on another thread. */
export const readers = {
  definition: async (bytes: Buffer): Promise<GivenDefinition> => pack(await validated(bytes, providerSchema)),

  import: async (bytes: Buffer, outside: Outside): Promise<ReadImport> =>
    readImport(await validated<ProviderImport>(bytes, providerImportSchema), outside),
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
