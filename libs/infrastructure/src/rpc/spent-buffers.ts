import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const LARGE_FRAME_BYTES = 8 * 1024;
const BYTES_BETWEEN_SWEEPS = 2 * 1024 * 1024;

let spent = 0;
let collect: NodeJS.GCFunction | undefined;

/**
 * V8 collects by the pace of its own heap, which a stream of buffers hardly touches, so nearly 100 MiB of spent ones
 * would pile up. A minor collection frees them in about a millisecond. Small frames never lead to one.
 */
export function noteFrame(bytes: number): void {
  if (bytes < LARGE_FRAME_BYTES || (spent += bytes) < BYTES_BETWEEN_SWEEPS) return;
  spent = 0;
  if (!collect) setFlagsFromString('--expose-gc');
  (collect ??= runInNewContext('gc') as NodeJS.GCFunction)({ type: 'minor' });
}
