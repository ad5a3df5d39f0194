import { commonPolicy, withDecided } from './common-policy.js';

const rules = (...written) => written.map(([target, effect, more]) => ({ target, effect, ...more }));

test.each([
  ['the default', 'send', [], 'review', 'default'],
  ['a rule for everything', 'send', [['*', 'block']], 'block', 'all'],
  [
    'its class before that',
    'send',
    [
      ['*', 'block'],
      ['write', 'allow'],
    ],
    'allow',
    'risk',
  ],
  [
    'its name before that',
    'send',
    [
      ['write', 'block'],
      ['send', 'allow'],
    ],
    'allow',
    'own',
  ],
  [
    'the strictest of a tie',
    'send',
    [
      ['send', 'allow'],
      ['send', 'block'],
    ],
    'block',
    'own',
  ],
  ['no rule of a class that it is named like', 'read', [['read', 'allow']], 'review', 'default'],
  ['a name that needs its kind', 'read', [['tool:read', 'allow']], 'allow', 'own'],
  ['no rule of a prompt that it is named like', 'prompt:a', [['prompt:a', 'allow']], 'review', 'default'],
])("a tool's switch shows %s", (_title, name, written, effect, source) => {
  expect(commonPolicy(rules(...written), 'tool', 'review')(name, 'write')).toMatchObject({ effect, source });
});

test('rules for certain callers or arguments are counted, and never changed by the switch', () => {
  const narrow = rules(
    ['send', 'block', { agent: 'bot' }],
    ['*', 'block', { when: 'args.a' }],
    ['send', 'block', { own: true }],
  );
  expect(commonPolicy(narrow, 'tool', 'allow')('send', 'write')).toEqual({
    effect: 'allow',
    source: 'default',
    ownRules: [],
    exceptions: 3,
    overruled: 0,
  });
});

test('an allow that a rule for anyone wins over is no exception', () => {
  const allows = [
    ['send', 'allow', { agent: 'bot' }],
    ['send', 'allow', { when: 'args.a' }],
  ];
  const beside = (target) =>
    commonPolicy(rules(...allows, [target, 'review']), 'tool', 'allow')('send', 'write');
  expect([beside('send'), beside('*')]).toMatchObject([
    { exceptions: 0, overruled: 2 },
    { exceptions: 1, overruled: 1 },
  ]);
});

test("a tool's own allow overrides a broader review with a condition, but not such a block", () => {
  const all = rules(
    ['send', 'allow'],
    ['*', 'review', { when: 'args.a' }],
    ['*', 'block', { when: 'args.b' }],
  );
  expect(commonPolicy(all, 'tool', 'allow')('send', 'write')).toMatchObject({ exceptions: 1, overruled: 1 });
});

test('a former class restricts, and never permits', () => {
  const effectOf = commonPolicy(rules(['write', 'block'], ['read', 'allow']), 'tool', 'review');
  expect(['write', 'read'].map((former) => effectOf('send', 'destructive', former).effect)).toEqual([
    'block',
    'review',
  ]);
});

test('what is unmapped is allowed only by name', () => {
  const effectUnder = (target) =>
    commonPolicy(rules([target, 'allow']), 'scope', 'block')('unmapped', 'destructive').effect;
  expect(['*', 'destructive', 'unmapped'].map(effectUnder)).toEqual(['review', 'review', 'allow']);
});

const wide = { connection: '*' };

test.each([
  [
    'an observing rule',
    [['send', 'block', { mode: 'observe' }]],
    false,
    { effect: 'review', ownRules: [], exceptions: 0 },
  ],
  [
    'an expired rule',
    [['send', 'block', { expiresAt: '2020-01-01T00:00:00Z' }]],
    false,
    { source: 'default' },
  ],
  [
    'a stricter rule of the workspace',
    [
      ['send', 'allow'],
      ['write', 'block', wide],
    ],
    false,
    { effect: 'block', source: 'workspace' },
  ],
  [
    'a milder one',
    [
      ['send', 'block'],
      ['send', 'allow', wide],
    ],
    false,
    { effect: 'block', source: 'own' },
  ],
  ['its allow', [['*', 'allow', wide]], false, { effect: 'allow', source: 'workspace' }],
  ['its allow beside a default', [['*', 'allow', wide]], true, { effect: 'review', source: 'default' }],
  [
    'its exception beside a default',
    [
      ['*', 'block', wide],
      ['send', 'allow', wide],
    ],
    true,
    { effect: 'block' },
  ],
  [
    'its condition',
    [
      ['send', 'allow'],
      ['*', 'review', { ...wide, when: 'args.a' }],
    ],
    true,
    { effect: 'allow', exceptions: 1 },
  ],
])('a switch tells the truth under %s', (_title, written, hasOwnDefault, expected) => {
  expect(commonPolicy(rules(...written), 'tool', 'review', hasOwnDefault)('send', 'write')).toMatchObject(
    expected,
  );
});

test('a rule of the workspace names a scope only as such', () => {
  const effectUnder = (target) =>
    commonPolicy(rules([target, 'block', wide]), 'scope', 'allow')('send', 'write').effect;
  expect(['send', 'scope:send'].map(effectUnder)).toEqual(['allow', 'block']);
});

test("on a personal connection, a rule that its owner cannot see is the workspace's", () => {
  const common = commonPolicy([], 'tool', 'allow')('send', 'write');
  const decided = { effect: 'block', mildestEffect: 'review', decidedBy: 'rule', ruleId: 'r' };
  expect(withDecided(common, decided, new Set())).toMatchObject({
    effect: 'review',
    source: 'workspace',
    exceptions: 1,
  });
});

test("an operation's own rule comes before its scope's, and is no rule of the scope", () => {
  const all = rules(['pets.write', 'block'], ['operation:addPet', 'allow']);
  const ofOperation = (name) =>
    commonPolicy(all, 'operation', 'review')(name, 'write', undefined, 'pets.write');
  expect(ofOperation('addPet')).toMatchObject({ effect: 'allow', source: 'own' });
  expect(ofOperation('renamePet')).toMatchObject({ effect: 'block', source: 'scope', ownRules: [] });
  expect(commonPolicy(all, 'scope', 'review')('pets.write', 'write').ownRules).toHaveLength(1);
});
