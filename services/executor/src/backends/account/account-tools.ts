import { z } from 'zod';
import { httpMethods } from '#contracts/endpoint';
import { isObject, type JsonObject, objectOf } from '#contracts/json';
import { JsonText, textOfJson } from '#contracts/json-text';
import { HEADER_NAME } from '#contracts/names';
import type { Provider } from '#contracts/provider';
import { ENDPOINTS_TOOL, hostsOf, REQUEST_TOOL } from '#contracts/providers/proxy';
import type { Connection, ConnectionOf } from '#contracts/state';
import { checkedArguments, invalidArguments } from '../../calls/arguments.js';
import type { HttpRequest } from '../../calls/call.js';
import { Upload } from '../../calls/upload.js';
import { type IndexedCatalogue, ownCatalogue } from '../../catalogues/indexed-catalogue.js';
import type { AccountRequest } from './account-request.js';
import { kindOfContent } from './headers.js';

const requestSchema = z.strictObject({
  method: z
    .string()
    .toUpperCase()
    .pipe(z.enum(httpMethods))
    .meta({ enum: [...httpMethods] }),
  path: z
    .string()
    .describe('From the root of the host, with its {variables} filled in; or a URL from an answer'),
  host: z.string().optional().describe('If not the first'),
  query: z.unknown().optional().meta({ type: 'object', description: 'A list repeats its parameter' }),
  headers: z
    .record(z.string().regex(HEADER_NAME), z.string().regex(/^[\x20-\x7e]{0,8192}$/))
    .optional()
    .describe('No credential is needed'),
  body: z
    .unknown()
    .optional()
    .meta({
      anyOf: [{ type: 'object' }, { type: 'array', items: {} }],
      description: 'Sent as JSON, or as a form if the content-type header says so',
    }),
  text: z.string().optional().describe('In place of body: any other text'),
  base64: z.base64().optional().describe('In place of body: bytes'),
});

/** The tool takes either a request or an operation. Several clients refuse a union at the top of a schema. */
const shownRequestSchema = requestSchema.partial().extend({
  operation: z.string().optional().describe('In place of all of the above: the id of an operation'),
  arguments: z
    .unknown()
    .optional()
    .meta({ type: 'object', description: "As that operation's inputSchema says" }),
});

const searchSchema = z.object({
  query: z
    .string()
    .min(1)
    .max(500)
    .describe('Words for what you want to do, part of a path, or the id of an operation'),
  limit: z.int().min(1).max(50).default(15),
});

const catalogues = new WeakMap<Connection, { provider: Provider; catalogue: IndexedCatalogue }>();

/** The two tools that every account has. */
export function catalogueOfAccount(
  connection: ConnectionOf<'account'>,
  provider: Provider,
): IndexedCatalogue {
  const known = catalogues.get(connection);
  if (known?.provider === provider) return known.catalogue;
  const hosts = hostsOf(provider, connection.tenant).join(', ');
  const tools = [
    {
      name: REQUEST_TOOL,
      title: `Call ${provider.name}`,
      description: `Sends one HTTP request to the ${provider.name} API (${hosts}) as the account "${connection.name}". Give a method and a path, or an operation and its arguments. Find them with the ${ENDPOINTS_TOOL} tool beside this one.`,
      inputSchema: z.toJSONSchema(shownRequestSchema, { io: 'input' }),
    },
    {
      name: ENDPOINTS_TOOL,
      title: `Search ${provider.name} endpoints`,
      description: `Finds the endpoints of the ${provider.name} API that you may call, with their arguments, and says which of them need a person's review.`,
      inputSchema: z.toJSONSchema(searchSchema, { io: 'input' }),
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
  ];
  const catalogue = ownCatalogue(connection.label, provider.name, tools);
  catalogues.set(connection, { provider, catalogue });
  return catalogue;
}

export function searchOf(args: unknown): z.infer<typeof searchSchema> {
  return checkedArguments(searchSchema, args);
}

/** What the arguments that are judged lack for the very same request to be made from them. */
export function restOfArguments(
  { headers, upload }: AccountRequest,
  { body, preview }: JsonObject,
): JsonObject {
  if (preview !== undefined) return { headers, base64: upload.whole!.toString('base64') };
  const text = upload.whole!.toString();
  return body && textOf(body, headers) !== text ? { headers, text } : { headers };
}

/** Also takes the arguments of a stored call, whose derived fields are worked out anew. */
export function requestOfArguments(args: unknown, isStored: boolean): HttpRequest {
  const { url, decoded, preview, bodyBytes, bodyDigest, ...underived } = objectOf(args);
  const input = checkedArguments(requestSchema, isStored ? underived : args);
  const { method, path, query, text, base64 } = input;
  const body = isStored && text !== undefined ? undefined : input.body;
  if ([body ?? undefined, text, base64].filter((content) => content !== undefined).length > 1)
    throw invalidArguments('give only one of body, text and base64');
  if (body && !isObject(body) && !Array.isArray(body) && !(body instanceof JsonText))
    throw invalidArguments('body must be an object or a list; use text');
  if (query && !isObject(query)) throw invalidArguments('query must be an object');

  const headers = Object.fromEntries(
    Object.entries(input.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]),
  );
  delete headers['content-length'];
  if (body) headers['content-type'] ??= 'application/json';
  const content = body ? textOf(body, headers) : (text ?? '');
  const upload = new Upload(base64 ? Buffer.from(base64, 'base64') : Buffer.from(content));

  // A stored call's URL has its query exactly as the approver saw it.
  const [, host = input.host, own = ''] = /^(?:https?:\/\/([^/?]*))?(.*)$/s.exec(
    isStored ? String(url) : path,
  )!;
  const more = isStored ? '' : formOf(objectOf(query));
  return {
    method,
    host,
    target: more ? `${own}${own.includes('?') ? '&' : '?'}${more}` : own,
    headers,
    upload,
  };
}

function textOf(body: unknown, headers: Record<string, string>): string {
  if (kindOfContent(headers['content-type']) !== 'form') return textOfJson(body);
  if (!isObject(body))
    throw invalidArguments('the body of a form must be an object, with at most 50,000 values');
  return formOf(body);
}

/** A list repeats its name, and what is nested is written as `a[b]` or `a[0][b]`. */
function formOf(fields: JsonObject): string {
  const pairsOf = (name: string, value: unknown): [string, string][] => {
    if (Array.isArray(value))
      return value.flatMap((item, index) => pairsOf(isObject(item) ? `${name}[${index}]` : name, item));
    if (isObject(value))
      return Object.entries(value).flatMap(([key, item]) => pairsOf(`${name}[${key}]`, item));
    return value === null ? [] : [[name, typeof value === 'string' ? value : JSON.stringify(value)]];
  };
  return new URLSearchParams(
    Object.entries(fields).flatMap(([name, value]) => pairsOf(name, value)),
  ).toString();
}
