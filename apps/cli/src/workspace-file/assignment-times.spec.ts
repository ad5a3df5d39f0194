import { commonAssignments } from './assignment-times.js';

test('on the way from one file to another, an assignment has the earlier of its ends', () => {
  const before = { servers: ['a', 'b', 'c'], accounts: [], until: { a: '2030', b: '2032', c: '2030' } };
  const after = { servers: ['a', 'b', 'd'], accounts: [], until: { b: '2031', d: '2030' } };
  expect(commonAssignments(before, after)).toEqual({
    servers: ['a', 'b'],
    accounts: [],
    until: { a: '2030', b: '2031' },
  });
});
