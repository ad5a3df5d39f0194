import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { compactJson } from '#contracts/large-json/compact-json';
import { Pace } from '#contracts/large-json/pace';
import { membersOf, textOf } from '#contracts/large-json/split-json';
import type { Operation, Operations } from '#contracts/providers/operation';

const FOLDER = path.join(import.meta.dirname, '../../../../../providers/operations');

/** The JSON of each operation, by its endpoint's key. */
export async function splitOperations(json: Buffer): Promise<Map<string, Buffer>> {
  const operations = new Map<string, Buffer>();
  for await (const [key, operation] of membersOf(await compactJson(json, Infinity), new Pace()))
    operations.set(textOf(key)!, operation);
  return operations;
}

/** Those of a provider that Toolgate ships. Nothing is kept here, since they are large. */
export async function builtInOperationBytes(id: string): Promise<Map<string, Buffer>> {
  try {
    return await splitOperations(await readFile(path.join(FOLDER, `${id}.json`)));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return new Map();
    throw error;
  }
}

export async function builtInOperations(id: string): Promise<Operations> {
  const operations: Operations = {};
  await new Pace().each(await builtInOperationBytes(id), ([key, bytes]) => {
    operations[key] = JSON.parse(bytes.toString()) as Operation;
  });
  return operations;
}
