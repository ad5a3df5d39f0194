import * as fc from 'fast-check';
import { parseJson } from '#contracts/json';
import { checkLimit, checkSum } from './quota-amount.js';
import { demandsOf } from './quota-demands.js';

const principal = {
  key: { kind: 'platform' },
  agent: { id: 'bot' },
  member: { id: 'ann' },
  groups: [{ id: 'g' }],
};
const server = { id: 'c', label: 'bank', riskClasses: {}, formerRiskClasses: {} };
const scope = (name, risk = 'write') => ({ kind: 'scope', name, risk });

function demand(quota, { connection, ...asking } = {}) {
  const whole = { id: 'q', connectionId: 'c', target: '*', limit: 10, sum: null, ...quota };
  const target = { kind: 'tool', name: 'pay' };
  const demands = demandsOf([whole], {
    principal,
    target,
    args: {},
    now: 0,
    ...asking,
    connection: { ...server, ...connection },
  });
  expect(demands.length).toBeLessThan(2);
  return demands[0];
}
const amountOf = (sum, json) => demand({ sum }, { args: parseJson(json) }).amount;

test.each([
  [{ target: 'tool:pay' }, {}, true],
  [{ target: 'tool:look' }, {}, false],
  [{ connectionId: 'other' }, {}, false],
  [{ connectionId: null, target: 'risk:destructive' }, {}, true],
  [{ agentId: 'other' }, {}, false],
  [{ groupId: 'g' }, {}, true],
  [{ memberId: 'bob' }, {}, false],
  [{ target: 'risk:write' }, { connection: { formerRiskClasses: { 'tool:pay': 'write' } } }, true],
  [
    { connectionId: null, target: 'risk:destructive' },
    { connection: { riskClasses: { 'tool:pay': 'read' } } },
    false,
  ],
  [
    { connectionId: null, target: 'risk:destructive' },
    { connection: { ownerId: 'ann', riskClasses: { 'tool:pay': 'read' } } },
    true,
  ],
  [{ target: 'resource:file:///a' }, { target: { kind: 'resource', name: 'file:///b/../a#x' } }, true],
  [{ target: 'template:file:///a/{name}' }, { target: { kind: 'resource', name: 'file:///a/b/c' } }, true],
  [{ target: 'template:file:///a/{name}' }, {}, false],
  [{ target: 'risk:write' }, { target: { kind: 'request', scopes: [scope('a'), scope('b')] } }, true],
  [{}, { target: { kind: 'request', scopes: [] } }, false],
])('%j with %j counts the call: %s', (quota, asking, counts) => {
  expect(demand(quota, asking)?.amount).toBe(counts ? 1 : undefined);
});

test('a batch hides what it holds from all but a count of every request', () => {
  const target = { kind: 'request', scopes: [scope('send')], isOpaque: true };
  expect(demand({ target: 'scope:send' }, { target }).amount).toBeNaN();
  expect(demand({}, { target }).amount).toBe(1);
});

test('a caller without the party that per names gets the pool of the other', () => {
  const pools = (per) =>
    [{}, { agent: undefined }, { member: undefined }].map(
      (less) => demand({ per }, { principal: { ...principal, ...less } }).pool,
    );
  expect([null, 'agent', 'person'].map(pools)).toEqual([
    ['q', 'q', 'q'],
    ['bot', 'ann', 'bot'],
    ['ann', 'ann', 'bot'],
  ]);
});

test.each([
  '{}',
  '{"n": null}',
  '{"n": "5"}',
  '{"n": true}',
  '{"n": [5]}',
  '{"n": -0.01}',
  '{"n": 1e400}',
  '{"N": 5}',
  '{"n": 1, "N": 5000}',
])('the amount of %s is unreadable', (json) => expect(amountOf('args.n', json)).toBeNaN());

test.each([
  ['args.n', '{"n": 1.10}', 1.1],
  ['args.n', '{"n": -0}', 0],
  ['args.n', '{"n": 1e-300}', 1e-9],
  ['args.n * 0.1', '{"n": 3}', 0.3],
  ['double(args.n)', '{"n": "12.5"}', 12.5],
  ['double(args.n)', '{"n": "5,000"}', NaN],
  ['size(args.to)', '{"to": ["a", "b"]}', 2],
  ['has(args.n) ? args.n : 0', '{}', 0],
  ['has(args.n) ? args.n : 0', '{"N": 9}', NaN],
])('%s of %s is %d', (sum, json, amount) => expect(amountOf(sum, json)).toBe(amount));

test('an amount of money is taken to the cent', async () => {
  const isKept = (cents) => amountOf('args.n', `{"n": ${cents}e-2}`) === Number(`${cents}e-2`);
  await fc.assert(fc.property(fc.bigInt(0n, 10n ** 15n), isKept), { seed: 7, numRuns: 500 });
});

test('what could never work is refused when it is saved', () => {
  expect(() => checkSum({ sum: 'args.n > 1' })).toThrow(/^sum: it must be a number/);
  expect(() => checkSum({ sum: 'amount' })).toThrow(/^sum: "amount" is not known/);
  expect(() => checkLimit({ limit: 1.5 })).toThrow(/whole number/);
  expect(() => checkLimit({ limit: 1e-10, sum: 'args.n' })).toThrow(/after the point/);
});
