import * as fc from 'fast-check';
import { givenConnectionIds, reaches } from './reach.js';

const ids = ['a', 'b', 'c'];
const holder = { connectionIds: fc.subarray(ids) };
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined });
const anyPrincipal = fc.record({
  workspace: fc.constant('w'),
  key: fc.record({ kind: fc.constantFrom('agent', 'personal', 'platform', 'webhook', 'console') }),
  agent: maybe(fc.record({ kind: fc.constantFrom('bound', 'base', 'portable'), ...holder })),
  member: maybe(
    fc.record({
      id: fc.constant('ann'),
      role: fc.constantFrom('admin', 'member'),
      switches: fc.dictionary(fc.constantFrom(...ids), fc.boolean()),
    }),
  ),
  groups: fc.array(fc.record(holder), { maxLength: 2 }),
});

test('a list overlooks no shared connection that is within reach', async () => {
  let reached = 0;
  await fc.assert(
    fc.property(anyPrincipal, fc.constantFrom('granted', 'opt_in'), (principal, availability) => {
      if (
        !reaches(principal, {
          id: 'a',
          label: 'a',
          workspace: 'w',
          enabled: true,
          ownerId: null,
          availability,
        })
      )
        return;
      reached++;
      expect(givenConnectionIds(principal) ?? ids).toContain('a');
    }),
    { seed: 1, numRuns: 1000 },
  );
  expect(reached).toBeGreaterThan(100);
});
