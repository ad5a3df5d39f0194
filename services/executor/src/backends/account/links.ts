import { objectOf } from '#contracts/json';
import { writeJson } from '#contracts/json-text';
import { type Outline, SMALL_JSON_BYTES } from '#contracts/large-json/outline';
import { readJson } from '#contracts/large-json/read-json';
import { peek, withBody } from '../../calls/answer-body.js';
import type { HttpAnswer } from '../../calls/call.js';
import { kindOfContent } from './headers.js';

const MAX_LINKED_BYTES = 8 * 1024 * 1024;
const MAX_DEPTH = 256;

export interface Routing {
  /** Of the request. */
  url: URL;
  origins: string[];
  /** Ends in the account's label. */
  proxyUrl: string;
  linkFields: string[];
}

/** Points the URLs that an SDK follows at the proxy. Otherwise it would take its Toolgate key to the provider. */
export async function withProxyLinks(answer: HttpAnswer, routing: Routing): Promise<HttpAnswer> {
  const proxied = (link: string, base?: URL): string => {
    const url = URL.parse(link, base?.href);
    if (!url || !routing.origins.includes(url.origin)) return link;
    // Not by the parsed URL, which would escape the braces of a template.
    const rest = /^https?:\/\/[^/?#]*(\/.*)$/is.exec(link)?.[1] ?? url.pathname + url.search + url.hash;
    return `${routing.proxyUrl}/${url.host}${rest}`;
  };
  const inHeader = (name: string, value: string): string => {
    if (name === 'link')
      return value.replace(/<([^<>]*)>/g, (_whole, link: string) => `<${proxied(link, routing.url)}>`);
    if (name.endsWith('location')) return proxied(value, routing.url);
    return name.endsWith('-url') ? proxied(value) : value;
  };
  const headers = Object.fromEntries(
    Object.entries(answer.headers).map(([name, value]) => [
      name,
      typeof value === 'string' ? inHeader(name, value) : value.map((each) => inHeader(name, each)),
    ]),
  );

  const isFile = answer.status === 206 || /^attachment/i.test(String(headers['content-disposition']));
  if (routing.linkFields.length === 0 || isFile || kindOfContent(headers['content-type']) !== 'json')
    return { ...answer, headers };
  const read = await peek({ ...answer, headers }, MAX_LINKED_BYTES);
  const changed = read.whole && (await inFields(read.whole, routing.linkFields, proxied));
  return changed ? withBody(read, changed) : read;
}

/** Nothing if there is nothing to change. */
async function inFields(
  body: Buffer,
  fields: string[],
  proxied: (link: string) => string,
): Promise<Buffer | undefined> {
  const paths = fields.map((field) => field.split('/')).filter((path) => body.includes(`"${path.at(-1)}"`));
  if (paths.length === 0) return undefined;
  // A copy is read, since reading overwrites it, and a body without links goes on exactly as it came.
  const document = await readJson(Buffer.from(body), outlineOf(paths), MAX_DEPTH).catch(() => undefined);
  let hasChanged = false;
  for (const path of paths) {
    const name = path.pop()!;
    const parent = objectOf(path.reduce((value, step) => objectOf(value)[step], document));
    const link = parent[name];
    if (typeof link === 'string' && (parent[name] = proxied(link)) !== link) hasChanged = true;
  }
  return hasChanged ? Buffer.concat(writeJson(document)) : undefined;
}

function outlineOf(paths: string[][]): Outline {
  const below = Map.groupBy(
    paths.filter((path) => path.length > 0),
    ([first]) => first!,
  );
  if (below.size === 0) return SMALL_JSON_BYTES;
  return Object.fromEntries(
    [...below].map(([name, own]) => [name, outlineOf(own.map((path) => path.slice(1)))]),
  );
}
