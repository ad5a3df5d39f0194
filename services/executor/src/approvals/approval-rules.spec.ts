import { covers } from './approval-rules.js';

const connection = { url: 'https://bank.example/mcp', ownerId: null };
const stored = {
  ...{ approval: 'approved', decidedBy: 'ann', decidedByMemberId: 'ann', memberId: null },
  ...{ origin: 'https://bank.example', answers: [{ memberId: 'ann', decision: 'approve' }] },
};

describe.each([
  ['a manager', undefined],
  ['one of a group', [{ groupId: 'finance', count: 1 }]],
])('the approval of %s', (_who, approvers) => {
  test.each([
    ['counts while nothing has changed', {}, true],
    ['does not count while they are suspended', { suspended: true }, false],
    ['does not count while they are paused', { pause: { reason: null } }, false],
    ['does not count while they are an auditor', { role: 'auditor' }, false],
  ])('%s', (_name, change, counts) => {
    const ann = { id: 'ann', role: 'admin', groupIds: ['finance'], suspended: false, pause: null, ...change };
    const state = {
      members: new Map([['ann', ann]]),
      groups: new Map([['finance', { id: 'finance', name: 'Finance' }]]),
      keyLineFrom: () => [],
    };
    const call = {
      connection,
      target: { kind: 'tool' },
      matched: [],
      decision: { effect: 'review', approvers },
    };
    expect(covers(stored, call, state)).toBe(counts);
  });
});
