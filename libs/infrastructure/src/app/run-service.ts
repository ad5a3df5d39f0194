import 'reflect-metadata';
import { flushCompileCache } from 'node:module';
import type { INestApplicationContext } from '@nestjs/common';
import { type IEntryNestModule, NestFactory } from '@nestjs/core';
import type { ServiceName } from '#contracts/services';
import { Drain } from '../drain.js';
import { log, nestLogger } from '../log.js';
import { Bus } from '../nats/bus.js';
import { readSettings, type Settings } from '../settings.js';
import { within } from '../timing.js';
import { serveOps } from './ops-server.js';
import { startTelemetry, type Telemetry } from './telemetry.js';

/** Kubernetes kills a pod 30 s after SIGTERM by default. */
const SHUTDOWN_LIMIT_MS = 28_000;

/** Starts a service that has no HTTP port. */
export function createApp(module: IEntryNestModule): Promise<INestApplicationContext> {
  return NestFactory.createApplicationContext(module, { logger: nestLogger, abortOnError: false });
}

/** Runs a service until SIGTERM or SIGINT, or until the launcher that forked it is gone. */
export async function runService(
  name: ServiceName,
  start: (settings: Settings) => Promise<INestApplicationContext>,
): Promise<void> {
  let app: INestApplicationContext | undefined;
  let telemetry: Telemetry | undefined;
  let stopping = false;
  const stop = (): void => {
    if (stopping) return;
    stopping = true;
    setTimeout(() => process.exit(1), SHUTDOWN_LIMIT_MS);
    void Promise.resolve(app?.get(Drain).run())
      .then(() => app?.close())
      .finally(() => telemetry && within(1000, telemetry.stop()))
      .finally(() => process.exit(0));
  };
  process.on('SIGTERM', stop).on('SIGINT', stop).on('disconnect', stop);
  // One call's stray rejection must not end everyone else's calls.
  process.on('unhandledRejection', (error) => log.error({ err: error }, 'Unhandled rejection'));

  try {
    const settings = readSettings(process.env);
    log.level = settings.TOOLGATE_LOG_LEVEL;
    log.setBindings({ service: name });
    telemetry = await startTelemetry(name, settings);
    const isReady = (): boolean => !stopping && app?.get(Bus).connected === true;
    if (settings.TOOLGATE_OPS_PORT) await serveOps(settings, isReady, telemetry!.scrape);
    app = await start(settings);
  } catch (error) {
    console.error(`Toolgate's ${name} service cannot start. ${(error as Error).message}`);
    process.exit(1);
  }
  // Node would write it only at a clean exit.
  flushCompileCache();
  log.info('Ready');
  process.send?.('ready');
}
