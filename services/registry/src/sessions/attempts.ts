import type { EntityManager } from 'typeorm';
import { ToolgateError } from '#contracts/errors';
import { hashKey } from '#contracts/keys';

const FREE_ATTEMPTS = 5;
const FIRST_PAUSE_SECONDS = 5;
const MAX_PAUSE_SECONDS = 900;

/**
 * Slows down guessing at one secret, across replicas. Commit it before the guess is checked, so that guesses sent at
 * once are counted too.
 */
export async function takeAttempt(manager: EntityManager, subject: string): Promise<void> {
  const [{ count, seconds }] = await manager.query<[{ count: number; seconds: number }]>(
    `INSERT INTO registry.sign_in_attempts AS known VALUES ($1, 0, now())
     ON CONFLICT (email_hash) DO UPDATE SET count = known.count
     RETURNING count, extract(epoch FROM clock_timestamp() - last_at)::float8 AS seconds`,
    [hashKey(subject)],
  );
  const pause = Math.min(FIRST_PAUSE_SECONDS * 2 ** (count - FREE_ATTEMPTS), MAX_PAUSE_SECONDS);
  if (count >= FREE_ATTEMPTS && seconds < pause) throw tooManyAttempts(Math.ceil(pause - seconds));
  await manager.query(
    'UPDATE registry.sign_in_attempts SET count = count + 1, last_at = now() WHERE email_hash = $1',
    [hashKey(subject)],
  );
}

export async function forgetAttempts(manager: EntityManager, subject: string): Promise<void> {
  await manager.query('DELETE FROM registry.sign_in_attempts WHERE email_hash = $1', [hashKey(subject)]);
}

export function tooManyAttempts(seconds: number): ToolgateError {
  return new ToolgateError('rate_limited', `Too many attempts. Try again in ${seconds} s.`, {
    retryAfterMs: seconds * 1000,
  });
}
