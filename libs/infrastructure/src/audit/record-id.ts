import { randomUUID } from 'node:crypto';

const MAX_COUNT = 0xfff;

let millisecond = 0;
let count = 0;
let timePart = '';

/**
 * A UUID of version 7 (RFC 9562) that sorts after every earlier one of this process, even if the clock goes back.
 * PostgreSQL adds such ids at the end of their index, which costs less than adding them all over it.
 */
export function nextRecordId(now = Date.now()): string {
  if (now > millisecond || ++count > MAX_COUNT) {
    millisecond = Math.max(now, millisecond + 1);
    count = 0;
    const hex = millisecond.toString(16).padStart(12, '0');
    timePart = `${hex.slice(0, 8)}-${hex.slice(8)}`;
  }
  // The last two groups of a random UUID have the same variant bits.
  return `${timePart}-${(0x7000 + count).toString(16)}${randomUUID().slice(18)}`;
}
