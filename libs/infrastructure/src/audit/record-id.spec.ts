import { z } from 'zod';
import { nextRecordId } from './record-id.js';

test('ids are UUIDs that keep rising, within a millisecond and when the clock goes back', () => {
  const start = Date.now();
  const times = [...Array(5000).fill(start), start - 60_000, start + 1, start + 60_000, start];
  const ids = times.map((time) => nextRecordId(time));

  expect(ids.every((id) => z.uuidv7().safeParse(id).success)).toBe(true);
  expect(new Set(ids.map((id) => id.slice(0, 18))).size).toBe(ids.length);
  expect(ids).toEqual(ids.toSorted());
  expect(parseInt(ids[0].replace('-', '').slice(0, 12), 16)).toBe(start);
});
