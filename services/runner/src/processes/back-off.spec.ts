import type { Launch } from '#contracts/hosted';
import { BackOff } from './back-off.js';

const launchOf = (home: string | null, command = 'server'): Launch =>
  ({ home, server: { id: 'id', program: { command } } }) as Launch;

function afterCrashes(launch: Launch, ranMs = 0): BackOff {
  const backOff = new BackOff();
  for (let count = 0; count < 6; count++) backOff.noteCrash(launch, ranMs, 'It exited with code 1.');
  return backOff;
}

it('refuses during a long pause, but not for another home or after an edit', async () => {
  const backOff = afterCrashes(launchOf('alice'));
  await expect(backOff.wait(launchOf('alice'))).rejects.toMatchObject({
    code: 'upstream_busy',
    message: expect.stringContaining('6 times in a row. It exited with code 1.'),
    retryAfterMs: expect.any(Number),
  });
  await backOff.wait(launchOf('bob'));
  await backOff.wait(launchOf('alice', 'mended'));
});

it("counts neither discovery's crashes nor those that are far apart", async () => {
  await expect(afterCrashes(launchOf(null)).wait(launchOf(null))).resolves.toBeUndefined();
  await expect(afterCrashes(launchOf('alice'), 3_600_000).wait(launchOf('alice'))).resolves.toBeUndefined();
});
