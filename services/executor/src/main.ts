import { setFlagsFromString } from 'node:v8';
import { createApp, runService } from '#infrastructure/app/run-service';
import { loadSqlParser } from '#policy/functions/sql';
import { ExecutorModule } from './executor.module.js';

// Optimising the SQL parser's one huge function would take V8 some 300 MiB, and gains little.
setFlagsFromString('--no-wasm-dynamic-tiering');
setFlagsFromString('--no-wasm-tier-up');
// The CEL library reads the time of any zone through the local one, which must therefore skip no hour.
process.env.TZ = 'UTC';

await runService('executor', async () => {
  await loadSqlParser();
  return createApp(ExecutorModule);
});
