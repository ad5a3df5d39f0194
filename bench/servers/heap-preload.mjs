// On SIGUSR2, a service writes down how much of its heap is live. Read at any other moment, most of it is garbage.
import { writeFileSync } from 'node:fs';

process.on('SIGUSR2', () => {
  globalThis.gc();
  writeFileSync(`${process.env.HEAP_FOLDER}/${process.pid}`, String(process.memoryUsage().heapUsed));
});
