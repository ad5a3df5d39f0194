import { rulesKeyOf } from '#contracts/state';
import { restrictsNothing } from './conditional-allow.js';

const nobody = { agentId: null, groupId: null, memberId: null, isOwn: false };
const rule = (target, effect, more?) => ({ id: target, target, effect, condition: null, ...nobody, ...more });
const when = { condition: 'args.n < 5' };

test.each([
  ['a default of allow', 'allow', ['tool:pay'], [], true],
  ['a default of review', 'review', ['tool:pay'], [], false],
  ['an allow of the same tool', 'block', ['tool:pay'], [rule('tool:pay', 'allow')], true],
  ['an allow of its class', 'block', ['tool:pay'], [rule('risk:write', 'allow'), rule('*', 'block')], true],
  ['a block of everything', 'allow', ['tool:pay'], [rule('*', 'block')], false],
  ['a block of other calls', 'allow', ['tool:pay'], [rule('tool:pay', 'block', when)], false],
  ['a condition on everything', 'allow', ['tool:pay'], [rule('*', 'block', when)], true],
  ["another agent's block", 'allow', ['tool:pay'], [rule('*', 'block', { agentId: 'b' })], true],
  ['an allow for anyone', 'block', ['tool:pay', { agentId: 'a' }], [rule('*', 'allow')], true],
  ['a default of allow, for a class', 'allow', ['risk:read'], [rule('risk:write', 'block')], true],
  ['a default of allow, for everything', 'allow', ['*'], [rule('risk:destructive', 'block')], true],
  ['a default of allow, from an approval', 'allow', ['tool:pay', { fromApproval: true }], [], false],
  ['a blocked template', 'allow', ['resource:db://a/1'], [rule('template:db://a/{id}', 'block')], false],
  ['a default of allow, for what is unmapped', 'allow', ['scope:unmapped'], [], false],
])('an allow with a condition, beside %s', (_title, defaultEffect, [target, more], others, expected) => {
  const allow = rule(target, 'allow', { ...when, ...more });
  const policy = {
    workspace: { defaultEffect },
    connection: { kind: 'server', defaultEffect: null, riskClasses: { 'tool:pay': 'write' } },
    rulesFor: (key) => [allow, ...others].filter((each) => rulesKeyOf(each) === key),
  };
  expect(restrictsNothing(allow, policy)).toBe(expected);
});
