import { ToolgateError } from '#contracts/errors';
import { describeLimit } from '#contracts/quota-limit';
import type { Quota } from '#contracts/state';
import type { Demand } from '#policy/quota-demands';
import type { Target } from '#policy/target';
import type { Shortage } from './ledger.service.js';

/** Worded for a model, like a rule's refusal: what happened, and when trying again can help. */
export function refusalForNow({ quota, amount, used, waitMs }: Shortage): ToolgateError {
  const need = quota.sum === null ? '' : `, and this call needs ${amount}`;
  const seconds = Math.ceil(waitMs / 1000);
  const time = new Date(Math.ceil((Date.now() + waitMs) / 1000) * 1000).toISOString().replace('.000', '');
  return new ToolgateError(
    'quota_exceeded',
    `${titleOf(quota)} has no room: ${used} used${need}. There is room again in ${seconds} s, at ${time}.${noteOf(quota)}`,
    { retryAfterMs: waitMs },
  );
}

/** For an amount that is unreadable, or above the whole limit. */
export function refusalForGood({ quota, amount }: Demand, target: Target): ToolgateError {
  const reason =
    target.kind === 'request' && target.isOpaque
      ? 'cannot count what is inside a batch, or inside GraphQL that is not plain application/json. Send each request by itself'
      : Number.isNaN(amount)
        ? 'cannot read the amount of this call. It must be a number that is not negative, under exactly that name'
        : `never has room for ${amount} in one call`;
  return new ToolgateError(
    'blocked',
    `${titleOf(quota)} ${reason}. Repeating the call unchanged will not help.${noteOf(quota)}`,
  );
}

export function refusalUnchecked(error: unknown): ToolgateError {
  const cause = error instanceof ToolgateError ? error.message : 'PostgreSQL has failed.';
  return new ToolgateError('unavailable', `This call is under a quota, which could not be checked. ${cause}`);
}

function titleOf(quota: Quota): string {
  return `Toolgate's quota ${quota.name ? `"${quota.name}" ` : ''}(${describeLimit(quota)})`;
}

function noteOf({ message }: Quota): string {
  return message ? ` The quota says: ${message}` : '';
}
