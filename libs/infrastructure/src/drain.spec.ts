import { setImmediate as endOfTurn } from 'node:timers/promises';
import { Drain } from './drain.js';
import { whenAborted } from './timing.js';

test('work that arrives late from a slow NATS is finished before the replica stops', async () => {
  const [drain, intake, work] = [new Drain(), Promise.withResolvers(), Promise.withResolvers()];
  const events = [];
  drain.closeFirst({ drain: () => intake.promise });
  const stopping = drain.run().then(() => events.push('stopped'));

  await whenAborted(drain.signal);
  await endOfTurn();
  drain.waitFor(work.promise.then(() => events.push('finished')));
  intake.resolve();
  await endOfTurn();
  work.resolve();
  await stopping;
  expect(events).toEqual(['finished', 'stopped']);
});
