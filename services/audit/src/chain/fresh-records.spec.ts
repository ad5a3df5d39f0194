import * as fc from 'fast-check';
import { sortOut } from './fresh-records.js';

const delivery = fc.record({
  id: fc.constantFrom('a', 'b', 'c', 'd'),
  phase: fc.constantFrom('start', 'end'),
});

test('any split, order and repetition of starts and ends stores and counts each once', async () => {
  await fc.assert(
    fc.property(fc.array(fc.array(delivery, { maxLength: 6 })), (batches) => {
      const [chain, counted, open] = [[], [], new Set()];
      for (const batch of batches) {
        const { fresh, rows, opened, closed } = sortOut(batch, chain);
        chain.push(...rows);
        counted.push(...fresh.map(({ id, phase }) => `${id} ${phase}`));
        for (const id of closed) open.delete(id);
        for (const { id } of opened) open.add(id);
      }
      const sent = new Set(batches.flat().map(({ id, phase }) => `${id} ${phase}`));
      const stored = chain.flatMap(({ id, phase }) =>
        phase === 'whole' ? [`${id} start`, `${id} end`] : `${id} ${phase}`,
      );
      expect(stored.sort()).toEqual([...sent].sort());
      expect(counted.sort()).toEqual([...sent].sort());
      expect([...open].sort()).toEqual(
        [...'abcd'].filter((id) => sent.has(`${id} start`) && !sent.has(`${id} end`)),
      );
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.each([
  ['start', 'end'],
  ['end', 'start'],
])('a %s and then its %s make one record, at the time of the start', (...phases) => {
  const parts = {
    start: { time: 'early', tool: 't', executor: 'e' },
    end: { time: 'late', outcome: 'success' },
  };
  const records = phases.map((phase) => ({ id: 'a', phase, ...parts[phase] }));
  expect(sortOut(records, []).rows).toEqual([
    { id: 'a', phase: 'whole', time: 'early', tool: 't', outcome: 'success' },
  ]);
});
