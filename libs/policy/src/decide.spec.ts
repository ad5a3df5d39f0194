import * as fc from 'fast-check';
import { rulesKeyOf } from '#contracts/state';
import { judge } from './decide.js';
import { examine } from './examine.js';

const effects = ['allow', 'review', 'block'];
const subjects = {
  anyone: {},
  agent: { agentId: 'agent' },
  otherAgent: { agentId: 'other' },
  group: { groupId: 'g1' },
  secondGroup: { groupId: 'g2' },
  person: { memberId: 'ann' },
  own: { memberId: 'ann', isOwn: true },
};
const rule = (target, effect, subject = 'anyone', condition = null, approver = 'any') => ({
  id: [target, effect, subject, condition, approver].join(),
  ...{ target, effect, condition, approver, ...subjects[subject] },
});

function judgeWith(rules, { defaultEffect = null, classes, ...question } = {}, decide = judge) {
  const member = { id: 'ann', email: 'ann@example.com', role: 'member', switches: {} };
  const groups = ['g1', 'g2'].map((id) => ({ id, name: id }));
  return decide({
    workspace: { id: 'w', defaultEffect: 'review' },
    principal: {
      workspace: 'w',
      key: { kind: 'platform' },
      agent: { id: 'agent', name: 'bot', kind: 'base' },
      member,
      groups,
    },
    connection: {
      id: 'c',
      workspace: 'w',
      enabled: true,
      availability: 'everyone',
      allowedTools: null,
      riskClasses: {},
      formerRiskClasses: {},
      ...classes,
      defaultEffect,
    },
    target: { kind: 'tool', name: 't' },
    rulesFor: (target) => rules.filter((each) => rulesKeyOf(each) === target),
    ...question,
  });
}

test.each([
  ['the workspace decides when nothing else does', [], {}, 'review'],
  ["the connection's default comes before it", [], { defaultEffect: 'allow' }, 'allow'],
  ['any rule comes before a default', [rule('*', 'allow')], { defaultEffect: 'block' }, 'allow'],
  [
    'in a layer a tool beats its class',
    [rule('risk:destructive', 'block'), rule('tool:t', 'allow')],
    {},
    'allow',
  ],
  ['and a class beats *', [rule('*', 'block'), rule('risk:destructive', 'allow')], {}, 'allow'],
  ['on a tie the strictest wins', [rule('tool:t', 'allow'), rule('tool:t', 'review')], {}, 'review'],
  ['between layers the strictest wins', [rule('*', 'block'), rule('tool:t', 'allow', 'agent')], {}, 'block'],
  [
    'each group is a layer',
    [rule('*', 'block', 'group'), rule('tool:t', 'allow', 'secondGroup')],
    {},
    'block',
  ],
  [
    "another agent's rule does not apply",
    [rule('*', 'block', 'otherAgent')],
    { defaultEffect: 'allow' },
    'allow',
  ],
  ['an own rule cannot loosen a default', [rule('tool:t', 'allow', 'own')], {}, 'review'],
  ['a changed definition needs review', [rule('tool:t', 'allow')], { isChanged: true }, 'review'],
  [
    'a failing allow does not match',
    [rule('tool:t', 'allow', 'anyone', 'args.none')],
    { args: {} },
    'review',
  ],
  ['a failing block matches', [rule('tool:t', 'block', 'anyone', 'args.none')], { args: {} }, 'block'],
  [
    'a failing review does not hide a block',
    [rule('*', 'block'), rule('tool:t', 'review', 'anyone', 'args.none')],
    { args: {} },
    'block',
  ],
])('%s', (_title, rules, question, effect) => {
  expect(judgeWith(rules, question).strictest.effect).toBe(effect);
});

test.each(['allow', 'review'])(
  'a narrower %s lifts a conditional block only if it is false, or lacks its argument',
  (effect) => {
    const rules = [rule('*', 'block', 'anyone', 'args.text.contains("secret")'), rule('tool:t', effect)];
    const effectOf = (args) => judgeWith(rules, { args }).strictest.effect;
    expect(
      [{ text: 'a secret' }, { text: ['secret'] }, { Text: 'secret' }, { text: null }].map(effectOf),
    ).toEqual(Array(4).fill('block'));
    expect([{ text: 'hello' }, {}].map(effectOf)).toEqual([effect, effect]);
    expect(judgeWith(rules)).toMatchObject({ strictest: { effect: 'block' }, mildest: { effect } });
  },
);

test('a rule from an approval spares a plain review, and nothing stricter', () => {
  const always = { ...rule('tool:t', 'allow', 'agent'), fromApproval: true };
  const effectOf = (others, more) => judgeWith([always, ...others], { args: {}, ...more }).strictest.effect;
  expect([
    effectOf([]),
    effectOf([rule('*', 'review', 'agent')]),
    effectOf([rule('*', 'review', 'agent', null, 'other')]),
    effectOf([rule('*', 'block', 'agent')]),
    effectOf([rule('risk:destructive', 'block', 'agent', 'args.none')]),
    effectOf([], { defaultEffect: 'block' }),
  ]).toEqual(['allow', 'allow', 'review', 'block', 'block', 'block']);
});

test('a former class restricts and never permits, until the tool is classed again', () => {
  const effectOf = (rules, former, riskClasses = {}) =>
    judgeWith(rules, { classes: { formerRiskClasses: { 'tool:t': former }, riskClasses } }).mildest.effect;
  const noWrites = [rule('risk:write', 'block'), rule('*', 'allow')];
  expect([
    effectOf(noWrites, 'write'),
    effectOf([rule('risk:read', 'allow')], 'read'),
    effectOf(noWrites, 'write', { 'tool:t': 'read' }),
  ]).toEqual(['block', 'review', 'allow']);
});

test('a resource is allowed only as it is sent, and blocked however it is read', () => {
  const effectsOf = (rules, ...uris) =>
    uris.map((name) => {
      const classes = { riskClasses: { 'resource:a://b/read': 'read' } };
      return judgeWith(rules, { target: { kind: 'resource', name }, classes, args: {} }).strictest.effect;
    });
  const allows = [rule('resource:a://b/c', 'allow'), rule('risk:read', 'allow')];
  expect(effectsOf(allows, 'a://b/c', 'A://b/%63', 'a://b/read')).toEqual(Array(3).fill('allow'));
  expect(effectsOf(allows, 'a://b/c#d', 'a://b/d/../c', 'a://b/\tc', 'a://b/read#d')).toEqual(
    Array(4).fill('review'),
  );
  const blocks = [rule('template:a://{id}/keys', 'block')];
  expect(effectsOf(blocks, 'a://1/2/keys', 'a://1/keys#x', 'a://1#/keys', 'a://1%2Fkeys')).toEqual(
    Array(4).fill('block'),
  );
});

test('a list takes conditions on arguments as unknown, and evaluates those on the caller', () => {
  const isListed = (condition) =>
    judgeWith([rule('tool:t', 'block', 'anyone', condition)]).mildest.effect !== 'block';
  expect(['args.n > 1', 'caller.agent == "bot"', '"g3" in caller.groups'].map(isListed)).toEqual([
    true,
    false,
    true,
  ]);
});

const anyRule = fc
  .tuple(
    fc.constantFrom('*', 'risk:destructive', 'risk:read', 'tool:t', 'tool:u'),
    fc.constantFrom(...effects),
    fc.constantFrom(...Object.keys(subjects)),
    fc.constantFrom(null, null, 'args.n > 1', 'args.n == 0', 'caller.role == "admin"'),
    fc.constantFrom('any', 'other'),
  )
  .map((parts) => rule(...parts));
const anyRules = fc.array(anyRule, { maxLength: 8 });
const anyCall = fc.record({
  args: fc.constantFrom({}, { n: 0 }, { n: 2 }, { n: 'text' }),
  defaultEffect: fc.constantFrom(null, ...effects),
  isChanged: fc.boolean(),
});
const runs = { seed: 4, numRuns: 2000 };
const level = (rules, call) => effects.indexOf(judgeWith(rules, call).strictest.effect);

test('whatever can be called is listed', async () => {
  await fc.assert(
    fc.property(
      anyRules,
      anyCall,
      (rules, call) =>
        level(rules, call) === 2 || judgeWith(rules, { ...call, args: undefined }).mildest.effect !== 'block',
    ),
    runs,
  );
});

test('adding a block rule, or any own rule, never permits more', async () => {
  await fc.assert(
    fc.property(anyRules, anyRule, anyCall, (rules, added, call) => {
      const before = level(rules, call);
      expect(level([...rules, { ...added, effect: 'block' }], call)).toBeGreaterThanOrEqual(before);
      const others = rules.filter(({ isOwn }) => !isOwn);
      expect(before).toBeGreaterThanOrEqual(level(others, call));
    }),
    runs,
  );
});

test('a condition that fails is never more permissive than one that is true or false', async () => {
  await fc.assert(
    fc.property(anyRules, anyRule, anyCall, (rules, added, call) => {
      const args = { ...call.args, text: '' };
      const withCondition = (condition) => level([...rules, { ...added, condition }], { ...call, args });
      return withCondition('args.text > 1') >= Math.max(withCondition('true'), withCondition('false'));
    }),
    runs,
  );
});

test('a conditional block that holds always blocks, and a rule from an approval never lifts a block', async () => {
  await fc.assert(
    fc.property(anyRules, anyRule, anyCall, (rules, added, call) => {
      expect(level([...rules, rule('*', 'block', 'agent', 'true')], call)).toBe(2);
      if (level(rules, call) === 2) expect(level([...rules, { ...added, fromApproval: true }], call)).toBe(2);
    }),
    runs,
  );
});

test('the order of rules does not matter', async () => {
  const shuffled = anyRules.chain((rules) =>
    fc.tuple(fc.constant(rules), fc.shuffledSubarray(rules, { minLength: rules.length })),
  );
  await fc.assert(
    fc.property(shuffled, anyCall, ([rules, other], call) =>
      expect(judgeWith(other, call)).toEqual(judgeWith(rules, call)),
    ),
    runs,
  );
});

describe('a rule of the whole workspace', () => {
  const wide = (...parts) => ({ ...rule(...parts), id: `wide ${parts.join()}`, connectionId: null });
  const personal = (more) => ({ classes: { ownerId: 'ann', label: 'mine', ...more } });

  test.each([
    [
      'is not lifted by a rule of the connection',
      [wide('risk:destructive', 'review'), rule('tool:t', 'allow')],
      {},
      'review',
    ],
    ['nor by its default', [wide('*', 'block')], { defaultEffect: 'allow' }, 'block'],
    ['does not loosen its default', [wide('*', 'review')], { defaultEffect: 'block' }, 'block'],
    ['allows on a shared connection without a default', [wide('*', 'allow')], {}, 'allow'],
    ['and on none that has one', [wide('*', 'allow')], { defaultEffect: 'review' }, 'review'],
    ['or is personal', [wide('*', 'allow')], personal(), 'review'],
    ['where it is no exception either', [wide('*', 'block'), wide('tool:t', 'allow')], personal(), 'block'],
    [
      "follows a manager's class",
      [wide('risk:destructive', 'block')],
      { classes: { riskClasses: { 'tool:t': 'read' } } },
      'review',
    ],
    [
      "but not an owner's",
      [wide('risk:destructive', 'block')],
      personal({ riskClasses: { 'tool:t': 'read' } }),
      'block',
    ],
    [
      'unless that restricts',
      [wide('risk:write', 'block')],
      personal({ riskClasses: { 'tool:t': 'write' } }),
      'block',
    ],
    [
      "is not lifted by an owner's label",
      [wide('*', 'block', 'anyone', 'call.connection != "mine"')],
      personal(),
      'block',
    ],
    [
      'nor by label and class together',
      [wide('*', 'block', 'anyone', 'call.connection == "mine" && call.risk != "read"')],
      personal({ riskClasses: { 'tool:t': 'read' } }),
      'block',
    ],
  ])('%s', (_title, rules, question, effect) => {
    expect(judgeWith(rules, question).strictest.effect).toBe(effect);
  });
});

test('a rule ends at its expiry', () => {
  const rules = [{ ...rule('tool:t', 'allow'), expiresAt: new Date(1000).toISOString() }];
  expect([999, 1000].map((now) => judgeWith(rules, { now }).strictest.effect)).toEqual(['allow', 'review']);
});

test('a list shows a tool that only the time blocks', () => {
  const rules = [rule('tool:t', 'block', 'anyone', 'now.getHours() < 9')];
  expect(judgeWith(rules, { now: 0 }).mildest.effect).toBe('block');
  expect(judgeWith(rules, { now: 0, isListing: true }).mildest.effect).toBe('review');
});

test('the demands of all rules that ask for approvers add up, and a rule from an approval lifts none', () => {
  const asking = (target, subject, groupId, count) => ({
    ...rule(target, 'review', subject),
    approvers: { groupId, count },
  });
  const rules = [
    asking('*', 'agent', 'finance', 2),
    asking('tool:t', 'anyone', 'finance', 1),
    asking('tool:t', 'group', 'legal', 1),
    rule('tool:t', 'review', 'person', null, 'other'),
    { ...rule('tool:t', 'allow', 'agent'), fromApproval: true },
  ];
  for (const some of [rules, rules.toReversed()])
    expect(judgeWith(some).strictest).toMatchObject({
      needsOtherApprover: true,
      approvers: [
        { groupId: 'finance', count: 2 },
        { groupId: 'legal', count: 1 },
      ],
    });
});

test('an observing rule changes nothing, and says what it would have done', () => {
  const observing = (...parts) => ({ ...rule(...parts), mode: 'observe' });
  const rules = [rule('tool:t', 'allow'), observing('*', 'block'), observing('*', 'block', 'agent')];
  const { strictest, matched, observed } = judgeWith(rules, {}, examine);
  expect([strictest.effect, matched.length]).toEqual(['allow', 3]);
  expect(observed).toEqual([{ ruleId: rules[2].id, effect: 'block' }]);
});

describe('labels and marks', () => {
  const FLOW = '"outbound" in call.labels && "untrusted" in caller.seen && "private" in caller.seen';
  const flow = rule('*', 'review', 'anyone', FLOW);
  const ofWorkspace = (each) => ({ ...each, connectionId: null });
  const seeing = (...all) => ({ all, sure: all });
  const marked = seeing('private', 'untrusted');
  const outbound = { labels: { 'tool:t': ['outbound'] } };
  const effectOf = (rules, classes, seen, more) =>
    judgeWith(rules, { defaultEffect: 'allow', classes, seen, ...more }).strictest.effect;

  test.each([
    ['both marks hold an outbound call', outbound, marked, 'review'],
    ['one does not', outbound, seeing('private'), 'allow'],
    ['marks that are unknown hold it', outbound, undefined, 'review'],
    ['but no other call', {}, undefined, 'allow'],
    ['a tool has the labels of * too', { labels: { '*': ['outbound'], 'tool:t': ['x'] } }, marked, 'review'],
  ])('%s', (_name, classes, seen, effect) => expect(effectOf([flow], classes, seen)).toBe(effect));

  test('a review that reads marks only tightens: no other rule lifts it, and it lifts none', async () => {
    const anyRule = fc
      .tuple(
        fc.constantFrom('*', 'risk:destructive', 'tool:t'),
        fc.constantFrom(...effects),
        fc.constantFrom(...Object.keys(subjects)),
        fc.boolean(),
      )
      .map(([target, effect, subject, fromApproval]) => ({ ...rule(target, effect, subject), fromApproval }));
    const places = fc.constantFrom(flow, ofWorkspace(flow), rule('tool:t', 'review', 'agent', FLOW));
    await fc.assert(
      fc.property(
        fc.array(anyRule),
        places,
        fc.constantFrom(null, ...effects),
        (rules, own, defaultEffect) => {
          const without = effectOf(rules, outbound, marked, { defaultEffect });
          expect(effectOf([...rules, own], outbound, marked, { defaultEffect })).toBe(
            without === 'block' ? 'block' : 'review',
          );
          expect(effectOf([...rules, own], outbound, seeing(), { defaultEffect })).toBe(without);
        },
      ),
      { seed: 19 },
    );
  });

  test('marks are unknown to a condition that does not name them', () => {
    const verdictOf = (when) => effectOf([rule('*', 'block', 'anyone', when)], {}, seeing());
    expect(verdictOf('"private" in caller["seen"]')).toBe('allow');
    expect(verdictOf('"private" in caller["se" + "en"]')).toBe('block');
  });

  test.each([
    ['file:///hr/pay', 'review'],
    ['file:///hr/pay?x=1', 'review'],
    ['file:///docs/../hr/pay', 'review'],
    ['file:///docs/a#b', 'review'],
    ['file:///keys/a/b', 'review'],
    ['file:///docs/a', 'allow'],
  ])('the resource %s gets %s', (name, effect) => {
    const labels = { 'resource:file:///hr/pay': ['private'], 'template:file:///keys/{+path}': ['private'] };
    const rules = [rule('*', 'review', 'anyone', '"private" in call.labels')];
    expect(effectOf(rules, { labels }, seeing(), { target: { kind: 'resource', name } })).toBe(effect);
  });

  test('a label or a mark that is in doubt restricts, and never permits', () => {
    const moved = { ...outbound, unconfirmedLabels: ['tool:t'] };
    const closed = { defaultEffect: 'block' };
    const byLabel = [rule('*', 'allow', 'anyone', '"outbound" in call.labels')];
    const byMark = [rule('*', 'allow', 'anyone', '"vetted" in caller.seen')];
    expect(effectOf([flow], moved, { ...marked, sure: [] })).toBe('review');
    expect([outbound, moved].map((each) => effectOf(byLabel, each, marked, closed))).toEqual([
      'allow',
      'block',
    ]);
    expect(effectOf(byMark, {}, seeing('vetted'), closed)).toBe('allow');
    expect(effectOf(byMark, {}, { all: ['vetted'], sure: [] }, closed)).toBe('block');
  });

  test("an owner's labels lift no rule of the workspace, to which a personal server is outbound", () => {
    const unlessSafe = ofWorkspace(rule('*', 'block', 'anyone', '!("safe" in call.labels)'));
    expect(effectOf([unlessSafe], { labels: { '*': ['safe'] } })).toBe('allow');
    expect(effectOf([unlessSafe], { ownerId: 'ann', labels: { '*': ['safe'] } })).toBe('block');
    expect(effectOf([ofWorkspace(flow)], { ownerId: 'ann' }, marked)).toBe('review');

    const target = { kind: 'scope', name: 'send', risk: 'write', labels: ['outbound'] };
    const labels = { 'scope:send': ['other'] };
    expect(effectOf([ofWorkspace(flow)], { labels }, marked, { target })).toBe('allow');
    expect(effectOf([ofWorkspace(flow)], { labels, ownerId: 'ann' }, marked, { target })).toBe('review');
  });
});
