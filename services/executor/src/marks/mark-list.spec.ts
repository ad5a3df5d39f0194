import * as fc from 'fast-check';
import { joined } from '#policy/labels';
import { withMark } from './mark-list.js';

const mark = (tool, all, sure = all) => ({ connection: 'c', tool, all, sure });

test('no number of later calls washes a label out, or the call that first set it', async () => {
  const anyMark = fc
    .tuple(fc.nat(40), fc.subarray(['a', 'private', 'untrusted'], { minLength: 1 }), fc.boolean())
    .map(([tool, all, isSure]) => mark(`t${tool}`, all, isSure ? all : []));
  await fc.assert(
    fc.property(fc.array(anyMark, { minLength: 1, maxLength: 80, size: 'max' }), (given) => {
      const kept = given.reduce(withMark, []);
      expect(joined(kept)).toEqual(joined(given));
      for (const label of joined(given).all)
        expect(kept).toContain(given.find(({ all }) => all.includes(label)));
      expect(kept.length).toBeLessThanOrEqual(16);
    }),
    { seed: 19 },
  );
});

test('a list that is full of own labels refuses another, and still takes the built-in ones', () => {
  const full = Array.from({ length: 64 }, (_, at) => mark('t', [`own${at}`])).reduce(withMark, []);
  expect(() => withMark(full, mark('t', ['more']))).toThrow('a person must clear');
  expect(joined(withMark(full, mark('t', ['private']))).all).toContain('private');
});
