import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** The last resort also shrinks the heap, and gives the room back to the system. */
type Collection = { type: 'minor' } | { type: 'major'; flavor: 'last-resort' };

let collect: ((collection: Collection) => void) | undefined;

export function collectGarbage(collection: Collection): void {
  if (!collect) {
    setFlagsFromString('--expose-gc');
    collect = runInNewContext('gc') as typeof collect;
  }
  collect!(collection);
}
