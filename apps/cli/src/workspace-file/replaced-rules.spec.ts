import { notesOnWiderAllows, rulesThatStay } from './replaced-rules.js';

/** As in "allow a < 1". "approved" is an allow from an approval. */
function rule(text, more = {}) {
  const [word, ...when] = text.split(' ');
  const fromApproval = word === 'approved';
  const effect = fromApproval ? 'allow' : word;
  return {
    connection: 's',
    target: 'pay',
    effect,
    fromApproval,
    when: when.join(' ') || undefined,
    text,
    ...more,
  };
}

test.each([
  [['allow a < 100'], ['allow a < 10'], []],
  [['allow'], ['allow a < 10'], []],
  [['allow a < 100', 'allow a < 10'], ['allow a < 10'], []],
  [['block a > 10'], ['block a > 100'], []],
  [['review a > 10'], ['review'], []],
  [['allow a < 100'], ['review a < 10'], []],
  [['block has(b)', 'block a > 10'], ['block a > 20'], ['block has(b)']],
  [['block has(b)', 'block a > 10'], ['block a > 10'], ['block has(b)']],
  [['block has(b)'], ['allow a < 10'], ['block has(b)']],
  [['allow', 'block a > 10'], ['block a > 10'], ['allow']],
  [['allow', 'block a > 10'], ['block a > 20'], ['allow']],
  [['approved', 'allow a < 10'], ['allow a < 10'], ['approved']],
  [['approved', 'allow a < 100'], ['allow a < 10'], []],
])('of %j, a file with %j leaves %j', (live, file, staying) => {
  const others = [rule('allow', { target: 'echo' }), rule('allow', { agent: 'bot' })];
  const stay = rulesThatStay(
    [...live.map((text) => rule(text)), ...others],
    file.map((text) => rule(text)),
  );
  expect(stay).toEqual([...staying.map((text) => rule(text)), ...others]);
});

const [observing, expiring] = [{ mode: 'observe' }, { expiresAt: '2030-01-01T00:00:00.000Z' }];

test.each([
  ['block a > 10', {}, 'block a > 10', observing, false],
  ['block a > 10', observing, 'block a > 20', {}, false],
  ['block a > 10', {}, 'block a > 20', observing, true],
  ['review', {}, 'block', observing, true],
  ['allow', {}, 'allow a < 10', observing, true],
  ['allow', {}, 'allow', expiring, false],
  ['review', {}, 'block', expiring, true],
  ['block', {}, 'review', { approvers: { group: 'Finance', count: 2 } }, false],
])('%s %j, beside the entry %s %j, stays: %s', (old, ofOld, entry, ofEntry, stays) => {
  expect(rulesThatStay([rule(old, ofOld)], [rule(entry, ofEntry)])).toHaveLength(Number(stays));
});

test('an allow that a wider one outside the file makes pointless is pointed out', () => {
  const notes = (wide) =>
    notesOnWiderAllows({
      connections: new Map(),
      rules: [rule('allow', { agent: 'bot', index: 0 }), rule('allow', wide)],
    });
  expect(
    [{}, { target: '*' }, { agent: 'other' }, { target: 'echo' }].map((wide) => notes(wide).length),
  ).toEqual([1, 1, 0, 0]);
});
