import { createApp, runService } from '#infrastructure/app/run-service';
import { RunnerModule } from './runner.module.js';

await runService('runner', () => createApp(RunnerModule));
