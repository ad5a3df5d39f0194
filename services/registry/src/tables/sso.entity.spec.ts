import { roleFrom } from './sso.entity.js';

test.each([
  [['member', 'auditor'], 'auditor'],
  [['auditor', 'power_user'], 'power_user'],
  [['auditor', 'admin'], 'admin'],
])('of the mapped roles %j, %s counts', (roles, wanted) => {
  expect(roleFrom(roles.map((role) => ({ role })) as never)).toBe(wanted);
});
