import { z } from 'zod';
import {
  type FromProgram,
  type HostedReport,
  hostedServerSchema,
  launchSchema,
  PACKAGE_VERSION,
  programSchema,
  serverRefSchema,
  type ToProgram,
} from '../../hosted.js';
import { returning, streaming } from '../operation.js';

/** Hosted servers. */
export const runnerOperations = {
  /** Starts a program in a sandbox. It runs for as long as the stream is open. */
  'runner.launch': streaming<ToProgram, FromProgram>()({
    callers: ['executor', 'discovery'],
    input: launchSchema,
    deadlineMs: 10_000,
  }),
  /** `problem` says why no program can start, and what to do. A folder that may not be mounted is an `invalid_request`. */
  'runner.describe': returning<{ problem: string | null; mountFolders: string[] }>()({
    callers: ['registry'],
    input: z.object({ workspace: z.string(), mounts: programSchema.shape.mounts }),
    deadlineMs: 15_000,
  }),
  /** The latest lines of a server's log, and the hosts that it was refused. */
  'runner.report': returning<HostedReport>()({
    callers: ['registry'],
    input: serverRefSchema.extend({ maxLines: z.int().nonnegative() }),
    deadlineMs: 10_000,
  }),
  /** Stops a removed server's processes, and deletes its homes, packages and log. */
  'runner.forget': returning<void>()({
    callers: ['registry'],
    input: serverRefSchema,
    deadlineMs: 60_000,
  }),
  /** Deletes a server's homes, but for those whose names begin with `keptId`. */
  'runner.deleteHomes': returning<void>()({
    callers: ['registry'],
    input: serverRefSchema.extend({ keptId: z.uuid() }),
    deadlineMs: 60_000,
  }),
  /** Those of the ids that still exist. `ownerIds` are those in the names of homes. */
  'registry.hostedInUse': returning<{ serverIds: string[]; ownerIds: string[] }>()({
    callers: ['runner'],
    input: z.object({ workspace: z.string(), serverIds: z.array(z.uuid()), ownerIds: z.array(z.uuid()) }),
    deadlineMs: 30_000,
  }),
  /** Installs the program's package, if it has one that is not installed. */
  'runner.prepare': returning<void>()({
    callers: ['discovery'],
    input: z.object({ server: hostedServerSchema }),
    deadlineMs: 330_000,
  }),
  /** Installs a package beside the one in use, for a change that is not saved yet. */
  'runner.install': returning<{ version: string }>()({
    callers: ['registry'],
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
