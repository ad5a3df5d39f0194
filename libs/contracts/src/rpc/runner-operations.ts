import { z } from 'zod';
import { type FromProgram, hostedServerSchema, launchSchema, type ToProgram } from '../hosted.js';
import { returning, streaming } from './operation.js';

/** Hosted servers. */
export const runnerOperations = {
  /** Starts a program in a sandbox. It runs for as long as the stream is open. */
  'runner.launch': streaming<ToProgram, FromProgram>()({
    callers: ['executor', 'discovery'],
    input: launchSchema,
    deadlineMs: 10_000,
  }),
  /** Installs the program's package, if it has one that is not installed. */
  'runner.prepare': returning<void>()({
    callers: ['discovery'],
    input: z.object({ server: hostedServerSchema }),
    deadlineMs: 330_000,
  }),
};
