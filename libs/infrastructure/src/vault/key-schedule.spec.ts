import { LEAD_MS, liveKeys, newKey, rotated, signerOf, startingWith } from './key-schedule.js';

const TOKEN_MS = 900_000;
const idsOf = (keys) => keys.map(({ jwk }) => jwk.kid);

test.each([1, 2, 3])(
  'however often it rotates, a key is published before and after it signs (seed %i)',
  async (seed) => {
    const random = () => (seed = (seed * 48_271 + 11) % 2_147_483_647) / 2_147_483_647;
    let keys = await startingWith(await newKey());
    const publishedAt = new Map(idsOf(keys).map((id) => [id, -Infinity]));
    const lastSignedAt = new Map();
    for (let step = 0, now = 1e12; step < 300; step++, now += Math.floor(random() ** 4 * 400_000)) {
      if (random() < 0.4) keys = (await rotated(keys, TOKEN_MS, now)) ?? keys;
      const published = idsOf(liveKeys(keys, TOKEN_MS, now));
      for (const id of published) if (!publishedAt.has(id)) publishedAt.set(id, now);
      const { kid } = signerOf(keys, now).jwk;
      lastSignedAt.set(kid, now);
      expect(now - publishedAt.get(kid)).toBeGreaterThanOrEqual(LEAD_MS);
      for (const [id, at] of lastSignedAt) if (now - at <= TOKEN_MS) expect(published).toContain(id);
    }
    expect(lastSignedAt.size).toBeGreaterThan(20);
    expect(liveKeys(keys, TOKEN_MS, 2e12)).toHaveLength(2);
  },
);
