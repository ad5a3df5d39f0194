import { run } from '@bufbuild/cel';
import * as fc from 'fast-check';
import { parseJson } from '#contracts/json';
import { Condition, conditionOf } from './condition.js';

const principal = { key: { kind: 'agent' }, groups: [] };
const evaluate = (text, args) =>
  new Condition(text).evaluate({
    principal,
    call: {},
    args: typeof args === 'string' ? parseJson(args) : args,
  });

test.each([
  ['args.n >', /at 1:/],
  ['arg.n > 1', /"arg" is not known/],
  ['caller.name == "x"', /no "name"/],
  ['args.s.beginsWith("x")', /no function "beginsWith"/],
  ['1 + 1', /true or false/],
  ['caller.agent > 1', /overload/],
  ['args.l.map(x, x + x).size() > 0', /map and filter/],
  [`${'args.l.all(x, '.repeat(8)}true${')'.repeat(8)}`, /too costly/],
  ['args.q.matches("(")', /matches always fails here: .*missing closing \)/],
  ['args.q.matches("(?<=a)b")', /no look-around/],
  ['has(args.q) && args.l.exists(x, x.matches("a" + "(?!b)"))', /no look-around/],
  ['args.q.startsWith(1)', /no overload for JSON.startsWith\(int\); write string.startsWith\(string\)/],
  ['args.q.contains()', /no overload/],
  ['contains(args.q, "a")', /no overload/],
  ['size(args.q).endsWith("a")', /no overload/],
  ['args.q > null', /no overload/],
  ['args.t > timestamp("2030-01-01T00:00:00Z")', /no overload/],
  ['timestamp(args.t) > timestamp("tomorrow")', /timestamp always fails/],
  ['timestamp(args.t).getHours("Mars/Base") > 1', /getHours always fails/],
  ['int(args.n) / 0 > 1', /always fails/],
  ['size(args.q) == "1"', /int cannot be compared with string/],
  ['caller.agent in [1, 2]', /cannot be compared/],
  ['caller.groups == "a"', /cannot be compared/],
  ['caller["name"] == "a"', /no "name"/],
  ['args.q in "abc"', /needs a list or a map/],
  ['args.q.lowerAscii().x == 1', /only a map/],
  ['args.a && "yes"', /true or false/],
  ['args.l.all(x, size(x))', /true or false/],
  ['size(args.q)', /true or false/],
])('%s is refused when saved', (text, reason) => {
  expect(() => new Condition(text)).toThrow(reason);
});

test.each(
  [
    ['args.id == 9007199254740993', '{"id":9007199254740993}', true],
    ['args.id == 9007199254740993', '{"id":9007199254740992}', false],
    ['args.price <= 1.1', '{"price":1.10}', true],
    [
      'args.to.all(x, x.lowerAscii().endsWith("@example.com"))',
      { to: Array(200).fill('Ann@Example.com') },
      true,
    ],
    ['args.ok', { ok: { $typeName: 'google.protobuf.BoolValue', value: true } }, 'unknown'],
    ['has(args.constructor)', {}, false],
    ['args["path"] == "a"', { path: 'a' }, true],
    ['args.s.matches("^(a+)+$")', { s: `${'a'.repeat(10_000)}b` }, false],
    ['args.path == "a"', { path: 'a', content: 'x'.repeat(8_000_000) }, true],
    ['args.s.matches("b")', { s: 'a'.repeat(8_000_000) }, 'unknown'],
    ['args.l.all(x, args.l.all(y, x == y))', { l: Array(5000).fill(1) }, 'unknown'],
  ].map(([text, args, value]) => ({ text, args, value })),
)('$text gives $value', ({ text, args, value }) => {
  expect(evaluate(text, args)).toBe(value);
});

test.each([
  // Another spelling of a name that is read.
  ['args.amount > 100', { amount: 1, Amount: 5000 }, 'unknown'],
  ['has(args.amount) && args.amount > 100', { Amount: 5000 }, 'unknown'],
  ['"task" in args', { 'ta\u017f\u212a': 1 }, 'unknown'],
  ['args["dry_run"]', { dry_run: true, dryRun: false }, 'unknown'],
  ['has(args.id)', { 'id\0x': 1 }, 'unknown'],
  ['has(args.id)', { '\u0130d\ud800': 1 }, 'unknown'],
  ['has(args.id)', '{"__proto__":{"id":1}}', 'unknown'],
  ['has(args.query.id)', { query: { 'id[0]': '1' } }, 'unknown'],
  ['args.a.b > 1', { a: { b: 0, B: 2 } }, 'unknown'],
  ['args.l.exists(x, has(x.n) && x.n > 1)', { l: [{ n: 0 }, { N: 2 }] }, 'unknown'],
  ['args.exists(name, name == "force")', { Force: true }, 'unknown'],
  ['args.exists(name, name.startsWith("admin"))', { Admin_id: 1 }, 'unknown'],
  ['args.m == {"a": 1}', { m: { A: 1 } }, 'unknown'],
  ['args.m != {"a": 1}', { m: { a: 2, A: 1 } }, 'unknown'],
  ['has(args.m.a)', { m: '{"a":1}' }, 'unknown'],
  ['args.amount > 100', { amount: 1, amounts: 500, a: 1, A: 2, m: { Amount: 500 } }, false],
  ['args.env.all(name, size(args.env[name]) < 3)', { env: { a: 'x', A: 'y' } }, true],
  ['args.m == {"a": 1}', { m: { a: 1 } }, true],
  ['args.m == {"a": 1}', { m: { a: 1, b: 1 } }, false],
  // Across types.
  ['args.force == true', { force: 'true' }, 'unknown'],
  ['args.force != true', { force: 1 }, 'unknown'],
  ['args.id in [42]', { id: '42' }, 'unknown'],
  ['args.id in [42, null]', { id: [42] }, 'unknown'],
  ['args.id in {42: true}', { id: '42' }, 'unknown'],
  ['42 in args.ids', { ids: [1, '42'] }, 'unknown'],
  ['42 in [args.a, args.b]', { a: 1, b: '42' }, 'unknown'],
  ['args.l == [{"a": 1}]', { l: [{ a: '1' }] }, 'unknown'],
  ['double(args.n) > 100.0', { n: '5,000' }, 'unknown'],
  ['args.id in [42, "42"]', { id: '7' }, false],
  ['args.id in [42, "42"]', { id: '42' }, true],
  ['args.id in []', { id: '42' }, false],
  ['args.id == null', { id: 1 }, false],
  ['args.id in [42]', { id: null }, false],
  ['args.id == 42', '{"id":42.0}', true],
  ['args.id == 42u', { id: 42 }, true],
  ['type(args.id) == string', { id: 42 }, false],
  ['has(args.cc) || has(args.m.a)', { cc: null, m: null }, false],
  // Logic decides what it can, and keeps the graver reason.
  ['args.a == 1 && args.b == 1', { a: '1', b: 2 }, false],
  ['args.a == 1 || args.b == 1', { a: '1', b: 1 }, true],
  ['args.a.b.contains("x")', { a: {} }, 'absent'],
  ['!(args.l[1] > 1)', { l: [1] }, 'absent'],
  ['args.a > 1 || args.b > 1', { b: '5' }, 'unknown'],
  ['args.a > 1 || (args.b > 1 && false)', { b: '5' }, 'absent'],
  ['args.l.exists(x, x.n > 1)', { l: [{}, { n: '5' }, {}] }, 'unknown'],
  ['args.l.exists_one(x, x.n > 1)', { l: [{ n: '5' }, {}] }, 'unknown'],
  ['args.l.exists_one(x, x.n > 1)', { l: [{ n: 5 }, { n: 0 }] }, true],
  // An absent argument does not hide the others.
  ['[args.to, args.cc].exists(x, x.contains("evil"))', { to: 'evil' }, 'unknown'],
  ['[args.to, args.cc, "me"].exists(x, x.contains("evil"))', {}, 'absent'],
  ['(args.subject + " " + args.body).contains("secret")', { body: 'secret' }, 'unknown'],
  ['(args.subject + " " + args.body).contains("secret")', {}, 'absent'],
  ['args.a + args.b > 100.0', { a: 5000 }, 'unknown'],
  ['args.dry == true ? false : args.amount > 100', { Amount: 5000 }, 'unknown'],
  ['args.dry == true ? false : args.amount > 100', {}, 'absent'],
  ['{"a": true}[args.k]', { k: 'b' }, 'unknown'],
  ['timestamp(args.t) - duration("1h") > timestamp(0)', { t: '2030-01-01T00:00:00Z' }, true],
  ['(has(args.n) ? args.n : 0.0) + 1.0 > 1', {}, false],
])('%s with %j gives %s', (text, args, value) => {
  expect(evaluate(text, args)).toBe(value);
});

test('nothing is absent from a body that could not be read', () => {
  const verdicts = ['has(args.body.a)', 'args.bodyBytes > 1', 'args.body == null'].map((text) =>
    new Condition(text).evaluate({ principal, call: {}, args: { body: null }, hasUnreadBody: true }),
  );
  expect(verdicts).toEqual(['unknown', 'unknown', true]);
});

test('a stored condition with a part that always fails still decides by the rest', () => {
  const condition = conditionOf({ condition: 'args.n > 1 || args.q.matches("(")' });
  expect([2, 0].map((n) => condition.evaluate({ principal, call: {}, args: { n, q: '' } }))).toEqual([
    true,
    'unknown',
  ]);
});

test('a condition that is decided is decided as CEL has it', async () => {
  const operand = fc.constantFrom(
    'args.a',
    'args.b',
    'args.a.b',
    'args.a[0]',
    '1',
    '"1"',
    'null',
    '[1]',
    '{"b": 1}',
  );
  const { test: condition } = fc.letrec((tie) => ({
    test: fc.oneof(
      { maxDepth: 3 },
      fc.tuple(operand, fc.constantFrom('==', '!=', '<', 'in'), operand).map((parts) => parts.join(' ')),
      fc.constantFrom('has(args.a)', 'has(args.a.b)', 'args.a.exists(x, x == 1)', 'args.b.all(x, x != "b")'),
      fc.tuple(tie('test'), fc.constantFrom('&&', '||'), tie('test')).map((parts) => `!(${parts.join(' ')})`),
    ),
  }));
  const value = fc.constantFrom(1, 2, '1', null, true, [1], ['1', 2], [], { b: 1 }, { B: 1 }, { b: null });
  const args = fc.record({ a: value, b: value }, { requiredKeys: [], noNullPrototype: true });
  await fc.assert(
    fc.property(condition, args, (text, given) => {
      const verdict = conditionOf({ condition: text }).evaluate({ principal, call: {}, args: given });
      const asMaps = JSON.parse(JSON.stringify(given), (_name, each) =>
        each?.constructor?.name === 'Object' ? new Map(Object.entries(each)) : each,
      );
      if (typeof verdict === 'boolean') expect(run(text, { args: asMaps })).toBe(verdict);
    }),
    { seed: 13, numRuns: 300 },
  );
});
