import { RunnerService } from './runner.service.js';

test('with hosting off, no runner is asked, and the refusal says what the operator can do', async () => {
  const runners = new RunnerService({ TOOLGATE_HOSTING: 'off' }, undefined, undefined);
  const advice = expect.stringContaining('TOOLGATE_HOSTING=on');
  await expect(runners.requireSandbox('w', [])).rejects.toMatchObject({ code: 'forbidden', message: advice });
  expect(await runners.describe('w')).toEqual({ refusal: advice, mountFolders: [] });
});
