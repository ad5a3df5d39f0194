import * as fc from 'fast-check';
import pg from 'pg/lib/utils.js';
import { arrayLiteral } from './array-literal.js';

test('an array is written as `pg` writes it', () => {
  const text = fc.string({ unit: fc.constantFrom(...'"\\{},$& \nä', 'NULL') });
  return fc.assert(
    fc.property(fc.array(fc.oneof(text, fc.constantFrom(null, undefined))), (texts) => {
      expect(arrayLiteral(texts)).toBe(pg.prepareValue(texts));
    }),
    { seed: 1 },
  );
});
