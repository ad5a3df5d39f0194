import { randomUUID } from 'node:crypto';
import { readChange } from './change-reader.js';
import { StateIndex } from './state-index.js';

const rule = (workspace, more = {}) => ({
  id: randomUUID(),
  workspace,
  connectionId: randomUUID(),
  target: 'tool:echo',
  effect: 'allow',
  agentId: null,
  groupId: null,
  memberId: null,
  isOwn: false,
  condition: null,
  approver: 'any',
  fromApproval: false,
  ...more,
});

function after(...changes) {
  const index = new StateIndex();
  for (const change of changes) index.apply(readChange({ revision: 1, ...change }));
  return index;
}

const understood = (index) => ['a', 'b'].filter((workspace) => index.understands(workspace));

test.each([
  ['a new field that is not in use', { rules: [rule('a', { startsAt: null })] }, ['a', 'b']],
  ['a new table that is empty', { budgets: [] }, ['a', 'b']],
  ['a new field that is in use', { rules: [rule('a', { startsAt: '2030-01-01T00:00:00Z' })] }, ['b']],
  ['a new effect', { rules: [rule('a', { effect: 'redact' })] }, ['b']],
  ['a new kind of target', { rules: [rule('a', { target: 'label:mail' })] }, ['b']],
  ['a row of a new table', { budgets: [{ id: randomUUID(), workspace: 'a' }] }, ['b']],
  ['a new setting of a workspace', { workspaces: [{ id: 'a', isFrozen: true }] }, ['b']],
  ['something new that belongs to no workspace', { isLockedDown: true }, []],
])('after %s, only the workspaces without it are served', (_what, change, served) => {
  expect(understood(after(change))).toEqual(served);
});

test('a workspace is served again once the row is removed, rewritten or missing from a snapshot', () => {
  const newer = rule('a', { effect: 'redact' });
  expect(understood(after({ rules: [newer] }, { rules: [rule('a')] }))).toEqual(['b']);
  expect(understood(after({ rules: [newer] }, { removed: [newer.id] }))).toEqual(['a', 'b']);
  expect(understood(after({ rules: [newer] }, { rules: [{ ...newer, effect: 'block' }] }))).toEqual([
    'a',
    'b',
  ]);

  const index = after({ rules: [newer] });
  index.replace(readChange({ revision: 2 }));
  expect(understood(index)).toEqual(['a', 'b']);
});
