import { IssuerKeys } from './issuer-keys.js';

const MINUTE = 60_000;
let now, fetches, isDown, keys;

beforeEach(() => {
  [now, fetches, isDown] = [1e12, 0, false];
  const fetchKeys = async () => {
    fetches++;
    if (isDown) throw new Error('down');
    return { keys: [] };
  };
  keys = new IssuerKeys(fetchKeys, () => now);
});

test.each([false, true])(
  'however often it is asked, it fetches once in five seconds (down: %s)',
  async (down) => {
    isDown = down;
    for (const end = now + MINUTE; now < end; now += 100) await Promise.all([keys.refresh(), keys.refresh()]);
    expect(fetches).toBe(13);
  },
);

test('keys are renewed in the background, and outlast an outage for an hour', async () => {
  await keys.refresh();
  const first = keys.atHand();
  now += 2 * MINUTE;
  expect([keys.atHand(), fetches]).toEqual([first, 2]);
  await keys.refresh();
  const second = keys.atHand();
  expect(second).not.toBe(first);

  isDown = true;
  now += 59 * MINUTE;
  await keys.refresh();
  expect(keys.atHand()).toBe(second);
  now += 2 * MINUTE;
  expect(keys.atHand()).toBeUndefined();
});

test.each([false, true])(
  'after a quiet spell the issuer is asked before its keys are used (down: %s)',
  async (down) => {
    await keys.refresh();
    isDown = down;
    for (let spell = 0; spell < 2; spell++) {
      now += 5 * MINUTE;
      expect(keys.atHand()).toBeUndefined();
      await keys.refresh();
      expect(keys.atHand()).toBeDefined();
    }
  },
);
