import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { type Provider, providerFieldsSchema } from '#contracts/provider';

const FOLDER = path.join(import.meta.dirname, '../../../../../providers');

const loaded = new Map<string, Provider>();
let ids: string[] | undefined;

export function builtInProviderIds(): string[] {
  return (ids ??= readdirSync(FOLDER)
    .filter((file) => file.endsWith('.json'))
    .map((file) => path.basename(file, '.json')));
}

/** Read when first needed: together the files are large, and most workspaces use few. */
export function builtInProvider(id: string): Provider | undefined {
  if (!loaded.has(id) && builtInProviderIds().includes(id))
    loaded.set(
      id,
      providerFieldsSchema.parse(JSON.parse(readFileSync(path.join(FOLDER, `${id}.json`), 'utf8'))),
    );
  return loaded.get(id);
}
