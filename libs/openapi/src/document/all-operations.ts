import type { JsonObject } from '#contracts/json';
import type { Operation } from '#contracts/providers/operation';
import { BadOperation } from './faults.js';
import { MAX_SCHEMA_BYTES, OperationReader } from './operation-reader.js';
import type { ApiOperation } from './operations.js';
import type { References } from './references.js';
import { hasHiddenText } from './text.js';

const MIB = 1024 * 1024;
/** The registry handles a whole definition on its main thread, so a small document may not make a large one. */
const [MIN_TOTAL, GROWTH, MAX_TOTAL] = [MIB, 16, 8 * MIB];
const SIZES = [MAX_SCHEMA_BYTES, 4000, 2000, 500];

interface Options {
  suppliedHeaders: string[];
  documentBytes: number;
  notes: string[];
}

/** Reads the operations of a provider, each as large as their sum allows. */
export async function readAll(
  document: JsonObject,
  operations: ApiOperation[],
  references: References,
  { suppliedHeaders, documentBytes, notes }: Options,
): Promise<(Operation | BadOperation)[]> {
  const reader = new OperationReader(document, references);
  const limit = (): number =>
    Math.min(MAX_TOTAL, MIN_TOTAL + GROWTH * (documentBytes + references.loadedBytes));
  for (let step = 0; ; step++) {
    const maxBytes = SIZES[step]!;
    const stripped: string[] = [];
    let total = 0;
    const results = await references.readEach(operations, (given) => {
      if (total > limit()) throw new BadOperation(`the operations before it take all of ${limit()} bytes`);
      let operation = reader.read(given, { suppliedHeaders, maxBytes });
      if (hasHiddenText(operation)) {
        operation = reader.read(given, { suppliedHeaders, maxBytes, withoutProse: true });
        if (hasHiddenText(operation)) throw new BadOperation('a name in it has hidden text');
        stripped.push(`${given.method} ${given.path}`);
      }
      total += JSON.stringify(operation).length;
      return operation;
    });
    if (total > limit() && step < SIZES.length - 1) continue;
    if (step > 0)
      notes.push(`Its operations are large together, so each schema was cut to ${maxBytes} bytes.`);
    const more = stripped.length > 20 ? ` and ${stripped.length - 20} more` : '';
    if (stripped.length > 0)
      notes.push(
        `The descriptions of ${stripped.slice(0, 20).join(', ')}${more} had hidden text, and were left out.`,
      );
    return results;
  }
}
