import { approvalMessage } from './approval-message.js';

test('a pending call names the first call with each label, and no personal connection', () => {
  const marks = [
    { labels: ['untrusted'], tool: 'issue', connection: 'up' },
    { labels: ['untrusted'], tool: 'later', connection: 'up' },
    { labels: ['private'], tool: null, connection: null },
  ];
  const approval = {
    ...{
      status: 'pending',
      method: 'tools/call',
      tool: 'post',
      arguments: '{}',
      expiresAt: '2030-01-01T00:00',
    },
    ...{ scopes: [], operations: [], answers: [], approvers: [], findings: [], marks },
  };
  const text = JSON.stringify(approvalMessage(approval, 'current'));
  expect(text).toMatch(/labelled untrusted, by issue on up.*labelled private, by a personal connection/);
  expect(text).not.toContain('later');
});
