import { newRecoveryCodes, recoveryHashOf, stepOf } from './one-time-codes.js';

/** "12345678901234567890", the secret of RFC 6238's test vectors. */
const SECRET = 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ';

test.each([
  [59, '287082'],
  [1111111109, '081804'],
  [1234567890, '005 924'],
  [2000000000, '279037'],
])("the RFC's code for %i s counts for one step either side", (seconds, code) => {
  const step = Math.floor(seconds / 30);
  const found = [-1, 0, 1, 2].map((offset) => stepOf(SECRET, code, (seconds + offset * 30) * 1000));
  expect(found).toEqual([step, step, step, undefined]);
});

test.each(['', '28708', '2870822', '２８７０８２', '28708\0'])('%j is no code', (code) => {
  expect(stepOf(SECRET, code, 59_000)).toBeUndefined();
});

test('a recovery code may be typed in any case and grouping, and is of one user', () => {
  const code = newRecoveryCodes()[0]!;
  expect(recoveryHashOf('ann', code.toUpperCase().replaceAll('-', ' '))).toBe(recoveryHashOf('ann', code));
  expect(recoveryHashOf('bob', code)).not.toBe(recoveryHashOf('ann', code));
});
