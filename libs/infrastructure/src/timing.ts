import { log } from './log.js';
import { TransientMap } from './transient-map.js';
import { asBackground } from './work-origin.js';

export interface Repetition {
  /** Ends the present pause, or skips the one after the run in progress. */
  hurry(): void;
  /** Resolves when the run in progress, if any, has ended. */
  stop(): Promise<void>;
}

/** Runs a task as background work, now and then again after each pause. Of a series of failures, only the first is logged. */
export function repeat(what: string, pauseMs: number, task: () => unknown): Repetition {
  let isStopping = false;
  let hurry: () => void;
  const loop = async (): Promise<void> => {
    let failing = false;
    while (!isStopping) {
      const hurried = new Promise<void>((resolve) => (hurry = resolve));
      try {
        await asBackground(task);
        failing = false;
      } catch (error) {
        if (!failing) log.warn({ err: error }, `Could not ${what}; trying again`);
        failing = true;
      }
      await within(pauseMs, hurried);
    }
  };
  const done = loop();
  return {
    hurry: () => hurry(),
    stop: () => {
      isStopping = true;
      hurry();
      return done;
    },
  };
}

/** The work's value, or undefined if it takes longer than the limit. The work itself goes on. */
export function within<Value>(limitMs: number, work: Promise<Value>): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), limitMs);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Rejects with the signal's reason if it fires first. The work itself goes on. */
export function unlessAborted<Value>(signal: AbortSignal, work: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(signal.reason);
    if (signal.aborted) onAbort();
    signal.addEventListener('abort', onAbort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', onAbort));
  });
}

export function whenAborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) =>
    signal.aborted ? resolve() : signal.addEventListener('abort', () => resolve()),
  );
}

/** Lets concurrent requests for the same key share the work in flight. Nothing is kept afterwards. */
export class SingleFlight<Value> {
  private readonly inFlight = new TransientMap<string, Promise<Value>>();

  run(key: string, work: () => Promise<Value>): Promise<Value> {
    let running = this.inFlight.get(key);
    if (!running) {
      running = work().finally(() => this.inFlight.delete(key));
      this.inFlight.set(key, running);
    }
    return running;
  }
}
