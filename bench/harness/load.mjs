import { stopLater } from './cleanup.mjs';
import { median } from './report.mjs';
import { cpuMicroseconds } from './usage.mjs';

export const CALLERS = 32;
/** Enough for V8 to have compiled the way of a call. */
const WARM_UP_CALLS = 12_000;

let sent = 0;

/** Each message is new, so that no cache can answer and every audit record is its own. */
export async function checkedCall(caller) {
  const message = `message ${++sent}`;
  const answer = await caller.call(message);
  if (answer !== message) throw new Error(`"${message}" was answered with: ${answer}`);
}

/**
 * A subject is what is measured: `connect(index)` gives a caller, `processes` names pids, and `settle()`, if there
 * is one, resolves when the work that its calls left behind is done.
 */
export async function warmUp(subject) {
  const callers = [];
  await inParallel(0, CALLERS, async (index) => (callers[index] = await subject.connect(index)));
  stopLater(() => Promise.all(callers.map((caller) => caller.close())));
  const warm = { ...subject, callers };
  let left = subject.warmUpCalls ?? WARM_UP_CALLS;
  await drive(warm, CALLERS, () => left-- > 0);
  return warm;
}

/** Callers each send their next call when they have their answer. The clock stops only once the subject has settled. */
async function drive({ callers, processes, settle }, callerCount, goesOn) {
  const watched = Object.entries({ ...processes, generator: process.pid });
  const cpu = () => watched.map(([name, pid]) => cpuMicroseconds(pid, { children: name === 'postgres' }));
  const [cpuBefore, start, times] = [cpu(), performance.now(), []];
  await Promise.all(
    callers.slice(0, callerCount).map(async (caller) => {
      while (goesOn()) {
        const sentAt = performance.now();
        await checkedCall(caller);
        times.push(performance.now() - sentAt);
      }
    }),
  );
  await settle?.(times.length);
  return {
    rate: times.length / ((performance.now() - start) / 1000),
    medianMs: median(times),
    p99Ms: times.sort((one, other) => one - other)[Math.floor(times.length * 0.99)],
    cpu: Object.fromEntries(
      cpu().map((used, index) => [watched[index][0], (used - cpuBefore[index]) / times.length]),
    ),
  };
}

/** After a lead-in that does not count: a process that has rested through the others' turns is slow at first. */
export async function driveFor(seconds, subject, callerCount = CALLERS) {
  const run = (length) => {
    const end = performance.now() + length * 1000;
    return drive(subject, callerCount, () => performance.now() < end);
  };
  await run(seconds / 3);
  return run(seconds);
}

/** Measures each in turn, again and again, beginning each round with another. Gives each one's results. */
export async function interleave(rounds, subjects, measure) {
  const results = subjects.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < subjects.length; turn++) {
      const index = (round + turn) % subjects.length;
      results[index].push(await measure(subjects[index]));
    }
  }
  return results;
}

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs `work(index)` for each index from `from` up to `to`, a few at a time. */
export async function inParallel(from, to, work) {
  let next = from;
  const worker = async () => {
    while (next < to) await work(next++);
  };
  await Promise.all(Array.from({ length: 8 }, worker));
}
