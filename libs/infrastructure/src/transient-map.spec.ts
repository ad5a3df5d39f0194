import * as fc from 'fast-check';
import { TransientMap } from './transient-map.js';

test('it holds what a Map holds, after any sets and deletions', () => {
  const step = fc.record({ key: fc.nat(5), value: fc.option(fc.record({ text: fc.string() })) });
  return fc.assert(
    fc.property(fc.array(step), (steps) => {
      const [map, model] = [new TransientMap(), new Map()];
      for (const { key, value } of steps) {
        for (const each of [map, model]) void (value ? each.set(key, value) : each.delete(key));
        expect(map.get(key)).toBe(model.get(key));
        expect([map.size, new Set(map.values())]).toEqual([model.size, new Set(model.values())]);
      }
    }),
    { seed: 1 },
  );
});
