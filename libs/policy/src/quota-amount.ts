import { isCelUint } from '@bufbuild/cel';
import { ToolgateError } from '#contracts/errors';
import type { Quota } from '#contracts/state';
import { Condition, type ConditionInput } from './condition.js';

const DECIMALS = 9;
/** As many as a double holds of any decimal. */
const DIGITS = 15;

/** The decimal that a double stands for, so that 3 * 0.1 is 0.3. The ledger adds these exactly. */
function asDecimal(value: number): number {
  if (Number.isInteger(value)) return value;
  return Math.max(Number(Number(value.toPrecision(DIGITS)).toFixed(DECIMALS)), Number(`1e-${DECIMALS}`));
}

export function checkSum({ sum }: { sum?: string | null }): void {
  if (sum) new Condition(sum, { isSum: true });
}

export function checkLimit({ limit, sum }: { limit: number; sum?: string | null }): void {
  const refuse = (reason: string): never => {
    throw new ToolgateError('invalid_request', `limit: ${reason}.`);
  };
  if (!sum && !Number.isInteger(limit))
    refuse('without a sum, calls are counted, so it must be a whole number');
  if (asDecimal(limit) !== limit) refuse(`it can have ${DIGITS} digits, and ${DECIMALS} after the point`);
}

const compiled = new WeakMap<Quota, Pick<Condition, 'valueFor'>>();

function sumOf(quota: Quota): Pick<Condition, 'valueFor'> {
  let sum = compiled.get(quota);
  if (!sum) {
    try {
      sum = new Condition(quota.sum!, { isStored: true, isSum: true });
    } catch {
      // Saved by a release that knew more of CEL than this one.
      sum = { valueFor: () => undefined };
    }
    compiled.set(quota, sum);
  }
  return sum;
}

/** What a call takes of a quota. NaN if that is negative, or is anything but a number beyond doubt. */
export function amountOf(quota: Quota, input: ConditionInput): number {
  if (quota.sum === null) return 1;
  const result = sumOf(quota).valueFor(input);
  const value = isCelUint(result) ? result.value : result;
  const amount = typeof value === 'number' || typeof value === 'bigint' ? Number(value) : NaN;
  return Number.isFinite(amount) && amount >= 0 ? asDecimal(Math.abs(amount)) : NaN;
}
