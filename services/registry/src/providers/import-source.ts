import type { ProviderSource } from '#admin/provider.schema';
import { digestJson } from '#contracts/json';
import type { Provider } from '#contracts/provider';

/** The fields of a provider that an import takes in place of what its document says. */
const OVERRIDES = ['name', 'hosts', 'scheme', 'oauth', 'apiKey'] as const;

/** What an admin has edited must not be undone by the next import. */
export function sourceAfterEdit(source: ProviderSource, before: Provider, after: Provider): ProviderSource {
  const edited = OVERRIDES.filter((field) => digestJson(before[field]) !== digestJson(after[field]));
  // An import that is given one way to sign in takes none from its document.
  if (edited.includes('oauth') || edited.includes('apiKey')) edited.push('oauth', 'apiKey');
  const settings = {
    ...source.settings,
    ...Object.fromEntries(edited.map((field) => [field, after[field]])),
  };
  return { ...source, settings, edited: true };
}
