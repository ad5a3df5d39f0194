import { httpMethods } from '#contracts/endpoint';
import { type JsonObject, objectOf, objectsOf } from '#contracts/json';

export interface ApiOperation {
  method: string;
  /** With the base path of the document's first server. */
  path: string;
  /** Missing if its server is relative. */
  host?: string;
  name?: string;
  tags: string[];
  /** Every OAuth scope that any of its security requirements names. */
  scopes: string[];
  /** As the document has it. */
  definition: JsonObject;
}

/** The first server of an OpenAPI 3 or Swagger 2 document, with its variables at their defaults. May be relative. */
export function serverOf({ servers, host, basePath = '', schemes }: JsonObject): string {
  const [server] = objectsOf(servers);
  if (!server) {
    const scheme = Array.isArray(schemes) && !schemes.includes('https') ? 'http' : 'https';
    return (typeof host === 'string' ? `${scheme}://${host}` : '') + String(basePath);
  }
  return String(server.url).replace(/\{([^{}]*)\}/g, (_whole, name: string) =>
    String(objectOf(objectOf(server.variables)[name]).default ?? name),
  );
}

export function operationsOf(document: JsonObject): ApiOperation[] {
  return Object.entries(objectOf(document.paths)).flatMap(([path, given]) => {
    const item = objectOf(given);
    return httpMethods
      .filter((method) => item[method.toLowerCase()] && !path.startsWith('x-'))
      .map((method) => {
        const definition = objectOf(item[method.toLowerCase()]);
        const nearest = [definition, item].find(({ servers }) => objectsOf(servers).length > 0) ?? document;
        const base = serverOf(nearest).replace(/^(\w+:)?\/\/[^/]*/, '');
        const requirements = objectsOf(definition.security ?? document.security);
        return {
          method,
          host: URL.parse(serverOf(nearest))?.host,
          path: `/${base}/${path.replace(/[?#].*/s, '')}`.replace(/\/+/g, '/'),
          name: typeof definition.operationId === 'string' ? definition.operationId : undefined,
          tags: textsOf(definition.tags),
          scopes: [...new Set(requirements.flatMap((each) => Object.values(each).flatMap(textsOf)))],
          definition,
        };
      });
  });
}

function textsOf(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((each) => typeof each === 'string') : [];
}
