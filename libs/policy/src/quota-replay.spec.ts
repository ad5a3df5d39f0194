import { refusedByQuotas } from './quota-replay.js';

const call = (second, ...amounts) => ({
  call: { id: second, time: new Date(second * 1000).toISOString() },
  demands: amounts.map((amount, quota) => ({ quota, pool: 'p', amount })),
});
const refused = (quotas, calls) =>
  refusedByQuotas(quotas, calls.toReversed()).map(({ id, quota }) => [id, quota]);

test('a window slides, decimals add exactly, and a refused call takes nothing of any quota', () => {
  const quotas = [
    { limit: 3, window: 100 },
    { limit: 0.3, window: 10 },
  ];
  const calls = [
    call(0, 1, 0.1),
    call(1, 1, 0.2),
    call(9, 1, 0.1),
    call(10, 1, 0.1),
    call(11, 1, 0),
    call(200, 1, null),
  ];
  expect(refused(quotas, calls)).toEqual([
    [9, 1],
    [11, 0],
    [200, 1],
  ]);
});
