import type { ProviderImport, ProviderSource } from '#admin/provider.schema';
import { URL_MASK } from '#contracts/credentials';
import { digestJson } from '#contracts/json';
import type { Provider } from '#contracts/provider';

export type ImportSettings = Omit<ProviderImport, 'id' | 'document' | 'url' | 'fresh' | 'dryRun'>;

/** The fields of a provider that an import takes in place of what its document says. */
const OVERRIDES = ['name', 'hosts', 'scheme', 'oauth', 'apiKey'] as const;
const SECRET_NAME = /key|token|secret|sig|pass|auth|code|cred|session/i;

/** What a new import keeps. Of a provider whose import was not recorded, any of those fields may have been given. */
export function formerSettings(
  provider: Provider,
  source: ProviderSource | null,
  given: ImportSettings,
): ImportSettings {
  const settings: ImportSettings = source?.settings ?? overridesOf(provider, OVERRIDES);
  // These would win over a new base URL.
  return given.baseUrl ? { ...settings, hosts: undefined, scheme: undefined } : settings;
}

/** What an admin has edited must not be undone by the next import. */
export function sourceAfterEdit(source: ProviderSource, before: Provider, after: Provider): ProviderSource {
  const edited = OVERRIDES.filter((field) => digestJson(before[field]) !== digestJson(after[field]));
  // An import that is given one way to sign in takes none from its document.
  if (edited.includes('oauth') || edited.includes('apiKey')) edited.push('oauth', 'apiKey');
  const classes = new Map(
    Object.values(after.endpoints).map(({ name, scope }) => [name, after.scopes[scope]!.risk]),
  );
  const { risks } = source.settings as ImportSettings;
  const settings = {
    ...source.settings,
    ...overridesOf(after, edited),
    risks:
      risks && Object.fromEntries(Object.entries(risks).map(([id, risk]) => [id, classes.get(id) ?? risk])),
  };
  return { ...source, settings, edited: true };
}

/** Hides less than a server's URL has hidden, since an ordinary address must stay whole to be fetched again. */
export function storedUrl(given: string): string {
  const { origin, pathname, search, searchParams } = new URL(given);
  const path = pathname.split('/').map((segment) => (mayBeToken(segment) ? URL_MASK : segment));
  const isPlain = [...searchParams].every(
    ([name, value]) => !SECRET_NAME.test(name) && !mayBeToken(name) && /^[\w.-]{0,12}$/.test(value),
  );
  return origin + path.join('/') + (isPlain ? search : `?${URL_MASK}`);
}

function mayBeToken(text: string): boolean {
  const isMixed = /[a-z]/.test(text) && /[A-Z]/.test(text) && /\d/.test(text);
  return (
    /(?=[a-z]*\d)[a-z\d]{16,}|[a-z]{24,}|[\da-f]{8}-[\da-f]{4}-|[;=]/i.test(text) ||
    (isMixed && text.length >= 20)
  );
}

function overridesOf(provider: Provider, fields: readonly (typeof OVERRIDES)[number][]): ImportSettings {
  return Object.fromEntries(fields.map((field) => [field, provider[field]]));
}
