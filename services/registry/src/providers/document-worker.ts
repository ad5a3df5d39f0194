import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { once } from 'node:events';
import { type Failure, ToolgateError } from '#contracts/errors';
import { type DocumentKind, readers } from './documents.js';
import type { Outside } from './import-request.js';

export interface Job {
  kind: DocumentKind;
  bytes: Uint8Array;
  offered: (keyof Outside)[];
}

export interface Outcome {
  value?: unknown;
  failure?: Failure;
}

/** The thread asks the main one for something of `Outside`, to be answered on `port`. */
export interface Question {
  ask: keyof Outside;
  argument: string;
  port: MessagePort;
}

async function askMainThread(ask: keyof Outside, argument: string): Promise<unknown> {
  const { port1, port2: port } = new MessageChannel();
  parentPort!.postMessage({ ask, argument, port } satisfies Question, [port]);
  const [{ value, failure }] = (await once(port1, 'message')) as [Outcome];
  port1.close();
  if (failure) throw ToolgateError.from(failure);
  return value;
}

const { kind, bytes, offered } = workerData as Job;
const outside = Object.fromEntries(
  offered.map((ask) => [ask, (argument: string) => askMainThread(ask, argument)]),
);
try {
  parentPort!.postMessage({ value: await readers[kind](Buffer.from(bytes.buffer), outside) });
} catch (error) {
  if (!(error instanceof ToolgateError)) throw error;
  parentPort!.postMessage({ failure: error.toJSON() });
}
