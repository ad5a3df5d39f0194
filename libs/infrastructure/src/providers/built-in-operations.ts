import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Operations } from '#contracts/providers/operation';

const FOLDER = path.join(import.meta.dirname, '../../../../../providers/operations');

/** Those of a provider that Toolgate ships. Nothing is kept here, since they are large. */
export async function builtInOperations(id: string): Promise<Operations> {
  try {
    return JSON.parse(await readFile(path.join(FOLDER, `${id}.json`), 'utf8')) as Operations;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return {};
    throw error;
  }
}
