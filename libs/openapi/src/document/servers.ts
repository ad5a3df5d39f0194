import { type JsonObject, objectOf, objectsOf } from '#contracts/json';
import { textsOf } from './text.js';

export interface ServerOptions {
  /** Relative and missing servers are resolved against it. */
  documentUrl?: string;
  /** In place of the document's own server. */
  baseUrl?: string;
  /** In place of the defaults of server variables. */
  variables?: Record<string, string>;
}

/** A variable without a value stays in its braces. */
export interface Server {
  scheme?: string;
  host?: string;
  path: string;
}

const URL_PARTS = /^(?:([\w{}]+):(?=\/\/))?(?:\/\/(?:[^/?#]*@)?([^/?#]*))?([^?#]*)/;
/** Many documents leave out the scheme, which by the letter would make the host a path. */
const BARE_HOST = /^(localhost|([\w-]+\.)+[a-z]{2,}|\d+(\.\d+){3})(:\d+)?(\/|$)/i;

/** The server of an OpenAPI 3 or Swagger 2 document. */
export function serverOf(document: JsonObject, options: ServerOptions = {}): Server {
  if (options.baseUrl) return resolved(options.baseUrl, {});
  const listed = listedServer(document, options);
  if (listed) return listed;
  const { host, basePath, schemes } = document;
  const path = typeof basePath === 'string' ? `/${basePath}`.replace(/^\/+/, '/') : '/';
  const hasHost = typeof host === 'string' && host !== '';
  const server = resolved(hasHost ? `//${host.replace(/^\w+:\/\//, '')}${path}` : path, options);
  const offered = textsOf(schemes).map((each) => each.toLowerCase());
  const scheme = ['https', 'http'].find((each) => offered.includes(each));
  // Where the document came from shows that its own host speaks that scheme.
  return { ...server, scheme: hasHost ? (scheme ?? server.scheme) : (server.scheme ?? scheme) };
}

/** The first of the `servers` of a document, a path item or an operation. */
export function listedServer({ servers }: JsonObject, options: ServerOptions): Server | undefined {
  const server = objectsOf(servers).find(({ url }) => typeof url === 'string' && !/^wss?:/.test(url));
  if (!server) return undefined;
  const url = (server.url as string).slice(0, 2000).replace(/\{([^{}]*)\}/g, (whole, name: string) => {
    const { default: fallback, enum: values } = objectOf(objectOf(server.variables)[name]);
    const value = [options.variables?.[name], fallback, textsOf(values)[0]].find((each) =>
      ['string', 'number'].includes(typeof each),
    );
    return value === undefined ? whole : String(value).slice(0, 600);
  });
  return resolved(url.trim(), options);
}

function resolved(url: string, { documentUrl }: ServerOptions): Server {
  const [, scheme, host, path = ''] = URL_PARTS.exec(BARE_HOST.test(url) ? `//${url}` : url)!;
  const base = documentUrl ? URL.parse(documentUrl) : null;
  if (host) {
    const own = scheme?.toLowerCase() ?? (base?.host === host ? base.protocol.slice(0, -1) : undefined);
    return { scheme: own, host: URL.parse(`${own ?? 'https'}://${host}`)?.host ?? host, path };
  }
  // What stands for a whole address has no value.
  if (path.startsWith('{')) return { host: path.split('/', 1)[0], path: path.replace(/^[^/]*/, '') };
  const { pathname } = new URL(path || '/', base ?? 'https://document.invalid/');
  return {
    scheme: base?.protocol.slice(0, -1),
    host: base?.host,
    path: pathname.replace(/%7B|%7D/g, decodeURIComponent),
  };
}
