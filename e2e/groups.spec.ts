import { TestWorkspace } from '#testing/test-workspace';

test('a group tells what names it', async () => {
  const workspace = await TestWorkspace.create();
  const groups = ['sales'];
  await workspace.api('POST /groups', { name: 'sales' });
  await workspace.api('POST /people', { email: 'ann@example.com', groups });
  await workspace.api('POST /invitations', { email: 'bob@example.com', groups });
  await workspace.api('POST /agents', { name: 'assistant', kind: 'base', groups });
  await workspace.api('POST /keys', { kind: 'platform', name: 'Portal', agents: ['assistant'], groups });
  const rule = { connection: 'toolgate', target: '*', effect: 'block' };
  await workspace.api('POST /rules', { ...rule, group: 'sales' });
  for (const name of ['sales', 'presales'])
    await workspace.api('POST /rules', { ...rule, when: `"${name}" in caller.groups` });
  expect(await workspace.api('GET /groups/sales/uses')).toEqual({
    mappings: [],
    people: ['ann@example.com'],
    invitations: ['bob@example.com'],
    agents: ['assistant'],
    keys: [expect.stringContaining('"Portal"')],
    allowsPersonalConnections: false,
    rules: 1,
    quotas: 0,
    conditions: 1,
  });
});

test.each([
  ['groups', { name: 'sales' }],
  ['people', { email: 'ann@example.com' }],
  ['invitations', { email: 'ann@example.com' }],
])('two requests at once leave one of %s', async (list, body) => {
  const workspace = await TestWorkspace.create();
  await Promise.all([0, 1].map(() => workspace.request(`POST /${list}`, body)));
  expect((await workspace.api(`GET /${list}`)).items).toHaveLength(1);
});
