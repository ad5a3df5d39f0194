import { jetstreamManager } from '@nats-io/jetstream';
import { connectNats } from '#testing/inspection';
import { startTestStack } from '#testing/test-stack';
import { until } from '#testing/until';
import { setUpStory } from './marks/story.js';

const STREAM = 'KV_TOOLGATE_MARKS';
const REPLICAS = [0, 1, 2];
let stack;
beforeAll(async () => {
  stack = await startTestStack({ replicas: { executor: REPLICAS.length } });
}, 120_000);
afterAll(() => stack.stop());

test('over three executors, a post that follows the two reads at once is held every time', async () => {
  const { upstream, call, readBoth, clear } = await setUpStory({ stack, rule: { effect: 'block' } });
  for (let round = 0; round < 40; round++) {
    expect([...(await readBoth()), await call('post')]).toEqual(['ran', 'ran', 'blocked']);
    await clear();
    expect(await call('post')).toBe('ran');
  }
  expect(upstream.requests()).toHaveLength(3 * 40);
});

test('without their store, marks are unknown and labelled results are withheld, and other calls go on', async () => {
  const [enforced, observed] = [
    await setUpStory({ stack }),
    await setUpStory({ stack, rule: { mode: 'observe' } }),
  ];
  const nats = await connectNats(stack.internals.natsUrl);
  const { streams } = await jetstreamManager(nats);
  const { config } = await streams.info(STREAM);
  await streams.delete(STREAM);
  try {
    const reply = JSON.stringify(await enforced.client.call('up__file'));
    expect(reply).toMatch(/did run.*result_withheld/);
    expect(reply).not.toContain('salaries');
    await until(async () => {
      const sent = enforced.upstream.requests().length;
      return (await enforced.call('file')) === 'unavailable' && enforced.upstream.requests().length === sent;
    });
    expect([await enforced.call('time'), await enforced.call('post')]).toEqual(['ran', 'approval_pending']);
    expect(await enforced.workspace.nextApproval()).toMatchObject({ marks: [], marksUnknown: true });
    expect([await observed.call('file'), await observed.call('post')]).toEqual(['ran', 'ran']);
  } finally {
    await streams.add(config);
    await nats.close();
  }
  expect([await enforced.call('file'), await enforced.call('post')]).toEqual(['ran', 'ran']);
});

test('each call on another executor, with the others killed and NATS restarted in between', async () => {
  const { workspace, call } = await setUpStory({ stack });
  const onlyOn = async (index) => {
    await stack.startService('executor', index);
    await until(async () => (await call('time').catch(() => 'away')) === 'ran');
  };
  await Promise.all([1, 2].map((index) => stack.stopService('executor', index, 'SIGKILL')));
  await until(async () => (await call('issue')) === 'ran');
  await stack.stopService('executor', 0, 'SIGKILL');
  await onlyOn(1);
  expect(await call('file')).toBe('ran');
  await stack.stopService('executor', 1, 'SIGKILL');
  await stack.server('nats').stop();
  await stack.server('nats').start();
  await onlyOn(2);
  expect(await call('post')).toBe('approval_pending');
  expect((await workspace.nextApproval()).marks).toMatchObject([{ tool: 'issue' }, { tool: 'file' }]);
  expect(await call('post', {}, await workspace.client(['up']))).toBe('ran');
}, 120_000);
