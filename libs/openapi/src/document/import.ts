import type { ImportedProvider, ProviderImport } from '#admin/provider.schema';
import { type JsonObject, objectOf } from '#contracts/json';
import { MAX_ENDPOINTS, type ProviderDefinition, providerSchema } from '#contracts/provider';
import type { Operation } from '#contracts/providers/operation';
import { readAll } from './all-operations.js';
import { authOf, securitySchemesOf } from './auth.js';
import { Destination } from './destination.js';
import { keyOf, sortEndpoints } from './endpoints.js';
import { badDocument, BadOperation, skip, type Skipped } from './faults.js';
import { type ApiOperation, operationsOf } from './operations.js';
import { parseDocument } from './parse.js';
import { followedPaths } from './path-items.js';
import { mapOf } from './provider-map.js';
import { References, type Source } from './references.js';
import { lineOf, visible } from './text.js';

/** An answer that listed more would itself be a burden. */
const MAX_SKIPPED = MAX_ENDPOINTS;

export type ImportFields = Pick<
  ProviderImport,
  'name' | 'hosts' | 'scheme' | 'baseUrl' | 'variables' | 'oauth' | 'apiKey' | 'risks'
> & { id: string; document: string | Uint8Array | JsonObject };

export interface ImportContext extends Source {
  /** The URL that was asked for, if a redirect may have led from it to `documentUrl`. */
  givenUrl?: string;
  /** The provider as it is now. Ids that were made up, and classes that were chosen, stay with their endpoints. */
  previous?: ProviderDefinition;
  /** The `risks` of earlier imports. The document may no longer have their operations. */
  formerRisks?: ImportFields['risks'];
}

export type ReadDocument = Pick<ImportedProvider, 'provider' | 'operations' | 'skipped' | 'notes'>;

/** A provider with an operation on each endpoint. Its scopes are the document's tags, each split by risk class. */
export async function importDocument(
  fields: ImportFields,
  context: ImportContext = {},
): Promise<ReadDocument> {
  const { document, documentBytes } = opened(fields.document);
  const [skipped, notes]: [Skipped, string[]] = [[], []];
  const references = await References.of(document, context);
  const options = { ...fields, documentUrl: serverBaseOf(context) };
  const all = operationsOf(
    { ...document, paths: await followedPaths(document, references, skipped) },
    options,
  );
  const destination = new Destination(document, all, options);
  const sorted = sortEndpoints(all, (operation) => destination.faultOf(operation));
  for (const [operation, reason] of sorted.refused) skipped.push(skip(keyOf(operation), reason));

  const schemes = await references.readEach(securitySchemesOf(document, all), (each) =>
    references.follow(each),
  );
  const { oauth, apiKey } =
    fields.oauth || fields.apiKey ? fields : authOf(schemes.map(objectOf), destination.url, notes);
  const suppliedHeaders = apiKey ? [apiKey.header] : [];
  const read = await readAll(document, sorted.mappable, references, {
    suppliedHeaders,
    documentBytes,
    notes,
  });
  const usable = new Map<ApiOperation, Operation>();
  for (const [at, given] of sorted.mappable.entries()) {
    const [operation, host] = [read[at]!, destination.hostOf(given)];
    if (operation instanceof BadOperation) skipped.push(skip(keyOf(given), operation.message));
    else usable.set(given, { ...operation, ...(host && { host }) });
  }
  if (usable.size === 0) {
    const first = skipped[0] ? ` (${skipped[0].endpoint}: ${skipped[0].reason})` : '';
    throw badDocument(`it has no operation that can be mapped${first}`);
  }
  if (skipped.length > MAX_SKIPPED)
    notes.push(`${skipped.length} operations were left out. The first are listed.`);

  const { operations, ...map } = mapOf(
    sorted,
    usable,
    fields.risks ?? {},
    context.previous,
    context.formerRisks,
  );
  const title = lineOf(visible(lineOf(objectOf(document.info).title, 100) ?? ''), 100);
  const { hosts, scheme } = destination;
  const { batch, graphql } = sorted;
  const name = fields.name ?? title ?? fields.id;
  const provider = providerSchema.safeParse({
    id: fields.id,
    name,
    hosts,
    scheme,
    oauth,
    apiKey,
    batch,
    graphql,
    ...map,
  });
  if (provider.success)
    return { provider: provider.data, operations, skipped: skipped.slice(0, MAX_SKIPPED), notes };
  const { path, message } = provider.error.issues[0]!;
  throw badDocument(`the provider made from it is not valid (${path.join('.')}: ${message})`);
}

/** A relative server takes the credentials, so it follows no redirect to another host. */
function serverBaseOf({ documentUrl, givenUrl }: ImportContext): string | undefined {
  return givenUrl && new URL(givenUrl).host !== new URL(documentUrl!).host ? givenUrl : documentUrl;
}

function opened(given: ImportFields['document']): { document: JsonObject; documentBytes: number } {
  const isText = typeof given === 'string' || ArrayBuffer.isView(given);
  const document = objectOf(isText ? parseDocument(given) : given);
  const version = document.openapi ?? document.swagger;
  if (typeof version === 'object' || !/^3\.|^2(\.0)?$|^3$/.test(String(version)))
    throw badDocument('it is neither OpenAPI 3 nor Swagger 2');
  return { document, documentBytes: (isText ? given : JSON.stringify(given)).length };
}
