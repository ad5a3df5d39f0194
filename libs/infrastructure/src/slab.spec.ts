import * as fc from 'fast-check';
import { Slab } from './slab.js';

test('a slab holds what a map would, in no more places than it has had values at once', () =>
  fc.assert(
    fc.property(fc.array(fc.option(fc.nat(), { freq: 2 }), { size: 'medium' }), (steps) => {
      const [slab, model] = [new Slab(), new Map()];
      let most = 0;
      steps.forEach((pick, step) => {
        if (pick === null || model.size === 0) {
          const [value, place] = [{ step }, slab.nextPlace];
          expect([model.has(place), slab.add(value)]).toEqual([false, place]);
          most = Math.max(most, model.set(place, value).size);
          expect(place).toBeLessThan(most);
        } else {
          const place = [...model.keys()][pick % model.size];
          slab.remove(place);
          model.delete(place);
        }
        expect(new Set(slab.values())).toEqual(new Set(model.values()));
        for (let place = 0; place <= most; place++) expect(slab.get(place)).toBe(model.get(place));
      });
    }),
    { seed: 1, numRuns: 30 },
  ));
