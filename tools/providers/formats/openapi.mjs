import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { operationsOf } from '#openapi/document/operations';

export function openApiOperations(files) {
  return files.flatMap((file) => {
    const text = readFileSync(file, 'utf8');
    return describedOperations(
      file.endsWith('.json') ? JSON.parse(text) : parse(text, { maxAliasCount: -1 }),
    );
  });
}

export function describedOperations(document) {
  return operationsOf(document).map((operation) => ({
    ...operation,
    host: operation.server?.host,
    describe: () => ({ document, definition: operation.definition, item: operation.item }),
  }));
}
