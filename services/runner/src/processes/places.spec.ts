import { type Occupant, Places } from './places.js';

function occupant(workspace: string, activeAt = 0, askToLeave = (): void => undefined): Occupant {
  return { workspace, activeAt, isLeaving: false, askToLeave };
}

it('asks only the one that has been silent longest, if that gives way', async () => {
  const places = new Places(3);
  const asked: number[] = [];
  for (const activeAt of [20, 10, 30]) {
    const each = occupant('one', activeAt, () => asked.push(activeAt) && places.release(each));
    await places.take(each);
  }
  await places.take(occupant('one'));
  expect(asked).toEqual([10]);
});

it('keeps room for other workspaces beside one that is busy', async () => {
  const places = new Places(16);
  const flood = Promise.allSettled(Array.from({ length: 16 }, () => places.take(occupant('greedy'))));
  await Promise.all([places.take(occupant('second')), places.take(occupant('third'))]);
  expect((await flood).flatMap((each) => (each.status === 'rejected' ? each.reason.code : []))).toEqual([
    'upstream_busy',
    'upstream_busy',
  ]);
});
