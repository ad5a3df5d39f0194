import { ToolgateError } from '#contracts/errors';
import { log } from '../log.js';

const DISK_FULL = '53100';
/** PostgreSQL exits when its WAL has no room, and can then no longer say why. */
const REMEMBER_MS = 10 * 60_000;

let diskFullAt = -Infinity;

/** What a caller is told of an error that came before a transaction's work began. */
export function unreachablePostgres(error: unknown): ToolgateError {
  const explained = explainPostgresError(error);
  if (explained instanceof ToolgateError) return explained;
  const ageMs = Date.now() - diskFullAt;
  const hint = ageMs < REMEMBER_MS ? ` Its disk was full ${Math.ceil(ageMs / 1000)} s ago.` : '';
  return new ToolgateError('unavailable', `Postgres cannot be reached (${(error as Error).message}).${hint}`);
}

/** A transaction whose commit has failed may have been stored all the same. */
export function isOfCommit(error: unknown): boolean {
  return (error as { query?: unknown } | undefined)?.query === 'COMMIT';
}

/** Turns a full disk into a refusal that names it, and leaves any other error as it is. */
export function explainPostgresError(error: unknown): unknown {
  // TypeORM copies the driver's fields to its own error.
  if ((error as { code?: unknown } | undefined)?.code !== DISK_FULL) return error;
  if (Date.now() - diskFullAt > 60_000) log.error({ err: error }, "PostgreSQL's disk is full");
  diskFullAt = Date.now();
  return new ToolgateError(
    'unavailable',
    'Toolgate cannot write to PostgreSQL, whose disk is full. Try again once there is room.',
    // A commit may have reached the WAL just before that ran out of room.
    { ran: isOfCommit(error) ? 'unknown' : 'no' },
  );
}
