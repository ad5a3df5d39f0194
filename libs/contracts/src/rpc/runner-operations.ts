import { z } from 'zod';
import {
  type FromProgram,
  hostedServerSchema,
  launchSchema,
  PACKAGE_VERSION,
  type ToProgram,
} from '../hosted.js';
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
  /** Sets `pinnedVersion`, if the server still has this `installId` and no version yet. Otherwise it does nothing. */
  'registry.pinPackage': returning<void>()({
    callers: ['runner'],
    input: z.object({
      workspace: z.string(),
      id: z.uuid(),
      installId: z.uuid(),
      version: z.string().regex(PACKAGE_VERSION),
    }),
    deadlineMs: 5000,
  }),
};
