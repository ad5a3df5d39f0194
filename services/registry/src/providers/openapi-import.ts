import { parse as parseYaml } from 'yaml';
import type { ImportedProvider, ProviderImport } from '#admin/provider.schema';
import { faultOfEndpoint, shapeOf } from '#contracts/endpoint';
import { ToolgateError } from '#contracts/errors';
import { type JsonObject, objectOf } from '#contracts/json';
import { labelFromName } from '#contracts/names';
import { type Provider, providerSchema } from '#contracts/provider';
import { type ApiOperation, operationsOf, serverOf } from '#openapi/document/operations';
import type { Risk } from '#contracts/state';

/** The YAML parser takes about a second for this much, during which other imports wait. */
const MAX_YAML_LENGTH = 2 * 1024 * 1024;
const ACTIONS: Record<Risk, string> = { read: 'read', write: 'write', destructive: 'delete' };

/**
 * A provider whose scopes are the document's tags, each split into `.read`, `.write` and `.delete` by method. The
 * document's own OAuth scopes say what a token may do, and are often far broader than one action.
 */
export function providerOfOpenApi({
  document: given,
  dryRun,
  ...overrides
}: ProviderImport): ImportedProvider {
  const document = objectOf(typeof given === 'string' ? parsed(given) : given);
  if (!/^3\.|^2(\.0)?$|^3$/.test(String(document.openapi ?? document.swagger)))
    throw invalid('it is neither OpenAPI 3 nor Swagger 2');
  const server = URL.parse(serverOf(document));
  if (!server && !overrides.hosts) throw invalid('it names no server with a host; give hosts');
  const auth = overrides.oauth || overrides.apiKey ? {} : authOf(document);

  const { scopes, endpoints }: Pick<Provider, 'scopes' | 'endpoints'> = { scopes: {}, endpoints: {} };
  const [shapes, batch, skipped] = [new Set<string>(), new Set<string>(), [] as ImportedProvider['skipped']];
  const graphql = new Set<string>();
  for (const operation of operationsOf(document)) {
    const { method, path, name } = operation;
    const [endpoint, shape] = [`${method} ${path}`, `${method} ${shapeOf(path)}`];
    const fault =
      faultOfEndpoint(endpoint) ??
      (operation.host && server && !overrides.hosts && operation.host !== server.host
        ? 'it is on another host'
        : undefined) ??
      (shapes.has(shape) ? 'another endpoint has the same shape' : undefined);
    const opaque = /\/graphql\/?$/i.test(path) ? graphql : /\/\$?batch\/?$/i.test(path) ? batch : undefined;
    if (!fault) opaque?.add(path);
    if (fault || opaque) {
      skipped.push({ endpoint: endpoint.slice(0, 600), reason: fault ?? 'it can run other operations' });
      continue;
    }
    const risk = riskOf(operation);
    const scope = `${areaOf(operation)}.${ACTIONS[risk]}`;
    shapes.add(shape);
    scopes[scope] = { risk };
    endpoints[endpoint] = { scope, name: lineOf(name, 200) };
  }
  if (shapes.size === 0)
    throw invalid('it has no operation that can be mapped. A path that is a $ref is not followed');

  const provider = providerSchema.safeParse({
    name: lineOf(objectOf(document.info).title, 100) ?? overrides.id,
    hosts: [server?.host],
    scheme: server?.protocol === 'http:' ? 'http' : 'https',
    ...auth,
    ...overrides,
    scopes,
    endpoints,
    batch: [...batch],
    graphql: [...graphql],
  });
  if (provider.success) return { provider: provider.data, skipped };
  const { path, message } = provider.error.issues[0]!;
  throw invalid(`the provider made from it is not valid (${path.join('.')}: ${message})`);
}

function parsed(given: string): unknown {
  const text = given.trim();
  if (text.startsWith('{')) {
    try {
      return JSON.parse(text);
    } catch {
      // YAML takes comments and trailing commas, and says where a fault is.
    }
  }
  if (text.length > MAX_YAML_LENGTH)
    throw invalid(`past ${MAX_YAML_LENGTH} characters it must be valid JSON`);
  try {
    return parseYaml(given, { merge: true, logLevel: 'error' });
  } catch (error) {
    throw invalid(`it is not JSON or YAML (${(error as Error).message.split('\n', 1)[0]!.slice(0, 200)})`);
  }
}

function authOf({ components, securityDefinitions }: JsonObject): JsonObject {
  const schemes = Object.values(objectOf(objectOf(components).securitySchemes ?? securityDefinitions)).map(
    objectOf,
  );
  const flow = schemes
    .map((scheme) =>
      objectOf(scheme.flow === 'accessCode' ? scheme : objectOf(scheme.flows).authorizationCode),
    )
    .find(({ tokenUrl }) => tokenUrl);
  const apiKey = schemes.map(keyOf).find(Boolean);
  if (!flow && !apiKey)
    throw invalid('it has no authorization-code flow and no key in a header; give oauth or apiKey');
  const { authorizationUrl, tokenUrl, scopes } = flow ?? {};
  return { apiKey, oauth: flow && { authorizationUrl, tokenUrl, scopes: Object.keys(objectOf(scopes)) } };
}

function keyOf({ type, scheme = type, name, in: place }: JsonObject): JsonObject | undefined {
  if (type === 'apiKey') return place === 'header' ? { header: name, format: '{key}' } : undefined;
  const lower = String(scheme).toLowerCase();
  if (lower === 'basic') return { format: '{key}', basic: true, hint: 'user:password' };
  return lower === 'bearer' ? {} : undefined;
}

/** APIs in the style of remote procedures delete by POST, and some by GET. */
function riskOf({ method, path, name = '' }: ApiOperation): Risk {
  const words = `${name} ${shapeOf(path).split('/').at(-1)}`
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase();
  const isSafe = ['GET', 'HEAD', 'OPTIONS'].includes(method);
  const verbs = ['delete', 'remove', 'destroy', 'purge', 'revoke', ...(isSafe ? [] : ['trash'])];
  if (method === 'DELETE' || words.split(/[^a-z]+/).some((word) => verbs.includes(word)))
    return 'destructive';
  return isSafe ? 'read' : 'write';
}

function areaOf({ tags, path }: ApiOperation): string {
  const segment = path.split('/').find((each) => each && !/^(api|rest|v?[\d.]+|\{.*)$/i.test(each));
  return labelFromName(tags[0] ?? '') || labelFromName(segment ?? '') || 'api';
}

function lineOf(value: unknown, maxLength: number): string | undefined {
  if (typeof value !== 'string') return undefined;
  return (
    value
      .slice(0, maxLength)
      .replace(/[\p{Cc}\p{Cs}]/gu, ' ')
      .trim() || undefined
  );
}

function invalid(reason: string): ToolgateError {
  return new ToolgateError('invalid_request', `document: ${reason}.`);
}
