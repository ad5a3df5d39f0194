import { Worker } from 'node:worker_threads';
import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { SMALL_JSON_BYTES } from '#contracts/large-json/outline';
import { FairLimiter } from '#infrastructure/fair-limiter';
import { within } from '#infrastructure/timing';
import type { Actor } from '../access/actor.js';
import type { Job, Outcome, Question } from './document-worker.js';
import { type DocumentKind, readers } from './documents.js';
import type { Outside } from './import-request.js';

const READ_SECONDS = 60;
const HEAP_MIB = 1024;

type Read<Kind extends DocumentKind> = Awaited<ReturnType<(typeof readers)[Kind]>>;

/**
 * Reads providers' definitions and API descriptions. Each gets a thread of its own rather than one of a pool: they
 * are rare, and ending the thread gives all its memory back. Even a small description can take long, by its references.
 */
@Injectable()
export class DocumentReader {
  /** One for a workspace, so that an import that waits for a slow address keeps no other workspace waiting. */
  private readonly threads = new FairLimiter([2, 1]);

  /** A request without a body has no bytes. */
  read<Kind extends DocumentKind>(
    actor: Actor,
    kind: Kind,
    body: Buffer | object,
    outside: Outside = {},
  ): Promise<Read<Kind>> {
    const bytes = Buffer.isBuffer(body) ? body : Buffer.alloc(0);
    const reading =
      kind === 'definition' && bytes.length <= SMALL_JSON_BYTES
        ? readers.definition(bytes)
        : this.threads.run([actor.workspace, actor.name], () => onThread(kind, bytes, outside));
    return reading as Promise<Read<Kind>>;
  }
}

async function onThread(kind: DocumentKind, given: Buffer, outside: Outside): Promise<unknown> {
  const bytes = new Uint8Array(given);
  const offered = (['load', 'previous'] as const).filter((name) => outside[name]);
  const worker = new Worker(new URL('./document-worker.js', import.meta.url), {
    workerData: { kind, bytes, offered } satisfies Job,
    transferList: [bytes.buffer],
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MIB },
  });
  try {
    const outcome = await within(READ_SECONDS * 1000, outcomeOf(worker, outside));
    if (!outcome) throw tooLarge(`${READ_SECONDS} s`);
    if (outcome.failure) throw ToolgateError.from(outcome.failure);
    return outcome.value;
  } finally {
    await worker.terminate();
  }
}

function outcomeOf(worker: Worker, outside: Outside): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    worker.on('error', (error: NodeJS.ErrnoException) =>
      reject(error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? tooLarge(`${HEAP_MIB} MiB of memory`) : error),
    );
    worker.on('message', (message: Outcome | Question) => {
      if (!('ask' in message)) return resolve(message);
      outside[message.ask]!(message.argument).then(
        (value) => message.port.postMessage({ value }),
        (error: unknown) =>
          error instanceof ToolgateError
            ? message.port.postMessage({ failure: error.toJSON() })
            : reject(error as Error),
      );
    });
  });
}

function tooLarge(limit: string): ToolgateError {
  return new ToolgateError('request_too_large', `The document could not be read within ${limit}.`);
}
