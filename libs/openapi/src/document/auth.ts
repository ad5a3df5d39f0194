import { type JsonObject, objectOf, objectsOf } from '#contracts/json';
import { type Provider, providerFieldsSchema } from '#contracts/provider';
import type { ApiOperation } from './operations.js';
import { hasHiddenText } from './text.js';

type Auth = Pick<Provider, 'oauth' | 'apiKey'>;

const { oauth: oauthSchema, apiKey: apiKeySchema } = providerFieldsSchema.shape;

/** The document's security schemes by name. Those that its operations ask for come first. */
export function securitySchemesOf(document: JsonObject, operations: ApiOperation[]): unknown[] {
  const all = objectOf(objectOf(document.components).securitySchemes ?? document.securityDefinitions);
  const lists = new Set([document.security, ...operations.map(({ definition }) => definition.security)]);
  const asked = [...lists].flatMap((list) => objectsOf(list).slice(0, 50).flatMap(Object.keys));
  return [...new Set([...asked, ...Object.keys(all)])].slice(0, 100).map((name) => all[name]);
}

/** How an account signs in. Relative OAuth URLs are resolved against `serverUrl`. */
export function authOf(schemes: JsonObject[], serverUrl: string, notes: string[]): Auth {
  const flow = schemes
    .map((scheme) =>
      objectOf(scheme.flow === 'accessCode' ? scheme : objectOf(scheme.flows).authorizationCode),
    )
    .find(({ tokenUrl }) => tokenUrl);
  const oauth = flow && oauthOf(flow, serverUrl);
  if (flow && !oauth)
    notes.push('Its OAuth flow was left out, since it lacks https URLs. Give oauth to use it.');
  const apiKey = schemes.map((scheme) => apiKeySchema.safeParse(keyOf(scheme)).data).find(Boolean);
  if (oauth || apiKey) return { ...(oauth && { oauth }), ...(apiKey && { apiKey }) };
  notes.push(
    'It has no authorization-code flow and no key in a header, so a key is sent as "Authorization: Bearer". Give oauth or apiKey to change that.',
  );
  return { apiKey: apiKeySchema.parse({}) };
}

function oauthOf({ authorizationUrl, tokenUrl, scopes }: JsonObject, serverUrl: string): Auth['oauth'] {
  const absolute = (url: unknown): unknown =>
    typeof url === 'string' && url && !URL.canParse(url) ? URL.parse(url, serverUrl)?.href : url;
  const { data } = oauthSchema.safeParse({
    authorizationUrl: absolute(authorizationUrl),
    tokenUrl: absolute(tokenUrl),
    scopes: Object.keys(objectOf(scopes))
      .filter((scope) => /^[ -~]{1,200}$/.test(scope) && scope.trim())
      .slice(0, 200),
  });
  return hasHiddenText(data) || /[{}]/.test(`${data?.authorizationUrl}${data?.tokenUrl}`) ? undefined : data;
}

function keyOf({ type, scheme = type, name, in: place }: JsonObject): JsonObject | undefined {
  if (type === 'apiKey') return place === 'header' && name ? { header: name, format: '{key}' } : undefined;
  const lower = typeof scheme === 'string' && scheme.toLowerCase();
  if (lower === 'basic') return { format: '{key}', basic: true, hint: 'user:password' };
  return lower === 'bearer' ? {} : undefined;
}
