import { type Observation, standingAfter, type Symptom } from './standing.js';

const failing: Symptom = { kind: 'failing', code: 'upstream_failed', message: 'It fails.' };
const refused: Symptom = { kind: 'refused', code: 'upstream_unauthorized', message: 'It refuses.' };
const works = (at: number, caller: string): Observation => ({ at, caller });
const fails = (times: number[], caller: string, more = {}): Observation[] =>
  times.map((at) => ({ at, caller, symptom: failing, ...more }));

test.each<[string, Observation[], boolean]>([
  ['two failures', fails([1, 2], 'a'), false],
  ['three failures', fails([1, 2, 3], 'a'), true],
  ['failures with a success between', [...fails([1, 2], 'a'), works(3, 'a'), ...fails([4], 'a')], false],
  ['one refusal of the credential', [works(0, 'a'), ...fails([1], 'a', { symptom: refused })], true],
  ['one caller fails where another works', [works(0, 'b'), ...fails([1, 2, 3, 4], 'a')], false],
  ['and a second caller fails too', [works(0, 'b'), ...fails([1, 2], 'a'), ...fails([3], 'c')], true],
  ['and nothing works for a minute', [works(0, 'b'), ...fails([1, 2, 61_000], 'a')], true],
  [
    'what no caller can cause',
    [works(0, 'b'), ...fails([1], 'a', { symptom: { ...refused, isCertain: true } })],
    true,
  ],
  ["one person's own account fails", fails([1, 2, 61_000], 'a', { needsWitness: true }), false],
  ['failures that are reported after a later success', [works(9, 'a'), ...fails([1, 2, 3], 'a')], false],
  ['a success that is reported after later failures', [...fails([2, 3, 4], 'a'), works(1, 'a')], true],
])('%s', (_name, observations, isFaulty) => {
  expect(observations.reduce(standingAfter, {}).fault !== undefined).toBe(isFaulty);
});

test.each([
  ['another caller', 'ann', {}, false],
  ['the same caller', 'bob', {}, true],
  ['another caller, if no caller can cause them', 'ann', { isCertain: true }, true],
])(
  'failures are judged alike whether an earlier success of %s is stored before or after them',
  (_, caller, more, turns) => {
    const symptom = { kind: 'failing', code: 'upstream_failed', message: '', ...more };
    const [success, failures] = [{ at: 1, caller }, [2, 3, 4].map((at) => ({ at, caller: 'bob', symptom }))];
    const [inOrder, late] = [
      [success, ...failures],
      [...failures, success],
    ].map((all) => all.reduce(standingAfter, {}));
    expect(late).toEqual(inOrder);
    expect(late.fault !== undefined).toBe(turns);
  },
);
