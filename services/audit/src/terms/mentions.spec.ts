import { mentionsOf } from './mentions.js';

test.each([
  [
    { action: 'person.signed_in', actor: 'ann@a.example', subject: 'ann@a.example' },
    ['person:ann@a.example'],
  ],
  [{ action: 'account.updated', actor: 'admin-key', subject: 'gmail' }, ['connection:gmail']],
  [
    { action: 'rule.created', details: { agent: null, when: `caller.agent == "a" || caller.agent=='b'` } },
    ['agent:a', 'agent:b'],
  ],
  [{ action: 'group.removed', subject: 'gmail' }, []],
  [
    {
      action: 'approval.denied',
      actor: "o'neil@a.example (through a platform)",
      details: { agent: 'x', connection: 'y' },
    },
    ['agent:x', 'connection:y', "person:o'neil@a.example"],
  ],
  [
    { action: 'key.revoked', details: { agents: ['a', 'b'], reason: 'It was made by Bob@b.example.' } },
    ['agent:a', 'agent:b', 'person:bob@b.example'],
  ],
  [{ action: 'request.refused', subject: 'DELETE /agents/my bot/servers/x' }, ['agent:my bot']],
  [{ action: 'request.refused', subject: 'PATCH /people/ann@a.example/password' }, ['person:ann@a.example']],
  [
    {
      action: 'request.refused',
      subject: `GET /servers/${'x'.repeat(300)}`,
      details: { agent: 'a\0', server: 1 },
    },
    [],
  ],
])('%j', (record, mentions) => {
  expect(mentionsOf(record)).toEqual(mentions);
});
