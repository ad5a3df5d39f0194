import { httpMethods } from '#contracts/endpoint';
import { isObject, type JsonObject, objectOf, objectsOf } from '#contracts/json';
import { listedServer, type Server, serverOf, type ServerOptions } from './servers.js';
import { textsOf } from './text.js';

export interface ApiOperation {
  method: string;
  /** With the base path of its server. */
  path: string;
  /** What the document's key for the path has after a "?". */
  query?: string;
  /** If it or its path item has a server of its own. */
  server?: Server;
  name?: string;
  tags: string[];
  /** Every OAuth scope that any of its security requirements names. */
  scopes: string[];
  /** As the document has it. */
  definition: JsonObject;
  /** The path item that holds it. */
  item: JsonObject;
}

/** The operations of an OpenAPI 3 or Swagger 2 document. A path item that is a `$ref` must have been followed. */
export function operationsOf(document: JsonObject, options: ServerOptions = {}): ApiOperation[] {
  const main = serverOf(document, options);
  return pathItemsOf(document).flatMap(([key, given]) => {
    const item = objectOf(given);
    return httpMethods
      .filter((method) => isObject(item[method.toLowerCase()]))
      .map((method) => {
        const definition = objectOf(item[method.toLowerCase()]);
        const server = listedServer(definition, options) ?? listedServer(item, options);
        const requirements = objectsOf(definition.security ?? document.security).slice(0, 50);
        const [path = '', query] = key.replace(/\{[?&][^{}]*\}|#.*/gs, '').split('?');
        return {
          method,
          path: templateOf(`/${(server ?? main).path}/${path}`),
          query,
          server,
          name: typeof definition.operationId === 'string' ? definition.operationId : undefined,
          tags: textsOf(definition.tags),
          scopes: [...new Set(requirements.flatMap((each) => Object.values(each).flatMap(textsOf)))],
          definition,
          item,
        };
      });
  });
}

export function pathItemsOf({ paths }: JsonObject): [key: string, item: unknown][] {
  return Object.entries(objectOf(paths)).filter(([key]) => !key.startsWith('x-'));
}

/** A path variable's name as a template may have it. Frameworks add a converter or a pattern, as in `{id:int}`. */
export function variableName(given: string): string {
  return given.replace(/(?<=.):.*|^[+*]+|[+*]$/gs, '').replace(/[^\w.-]/g, '_') || 'value';
}

function templateOf(path: string): string {
  return path
    .slice(0, 2000)
    .trim()
    .replace(/\{((?:[^{}]|\{[\d,]+\})*)\}/g, (_whole, name: string) => {
      return `{${/^\+|^[\w-]+\+$/.test(name) ? '+' : ''}${variableName(name)}}`;
    })
    .replace(/%(2[de]|3\d|4[1-9a-f]|5[\daf]|6[1-9a-f]|7[\dae])/gi, decodeURIComponent)
    .replace(/\/+/g, '/');
}
