import { requestJson } from '#testing/request-json';
import { PASSWORD } from '#testing/test-person';
import { TestWorkspace } from '#testing/test-workspace';

let workspace, email;

const send = (route, body, credentials = {}) =>
  requestJson(
    `${workspace.stack.adminUrl}/api/v1${route.split(' ')[1]}`,
    credentials,
    route.split(' ')[0],
    body,
  );
const tokenOf = ({ url }) => new URL(url).hash.slice(1);
const sessionOf = ({ headers }) => ({ cookie: headers.getSetCookie()[0].split(';')[0] });
const inspect = async (invitation) =>
  (
    await send('POST /invitations/inspect', {
      token: tokenOf(await workspace.api('POST /invitations', invitation)),
    })
  ).body;

async function signInByLink(to = workspace) {
  const link = await to.api('POST /sign-in-links', { email, role: 'admin' });
  return sessionOf(await send('POST /session/link', { token: tokenOf(link) }));
}

beforeEach(async () => {
  workspace = await TestWorkspace.create();
  email = `first@${workspace.id}.example`;
});

test('the first admin sets a password, and needs it for the next change', async () => {
  const session = await signInByLink();
  const set = await send('PUT /session/password', { newPassword: PASSWORD }, session);
  expect(set.body).toMatchObject({ hasPassword: true, canSetPassword: false });
  expect((await send('POST /session', { email, password: PASSWORD })).status).toBe(200);
  expect((await send('GET /session', undefined, session)).status).toBe(401);
  expect((await send('PUT /session/password', { newPassword: PASSWORD }, sessionOf(set))).status).toBe(403);
});

test("the operator's link replaces a forgotten password, and goes on working in other workspaces", async () => {
  await send('PUT /session/password', { newPassword: 'one that is forgotten' }, await signInByLink());
  const session = await signInByLink(await TestWorkspace.create());
  expect((await send('GET /session', undefined, session)).body.canSetPassword).toBe(true);
  await send('PUT /session/password', { newPassword: PASSWORD }, session);
  expect((await send('POST /session', { email, password: PASSWORD })).status).toBe(200);
});

test('an invitation says beforehand that it resets a password, or cannot be accepted', async () => {
  await signInByLink();
  expect(await inspect({ email })).toMatchObject({ obstacle: expect.stringContaining('has no password') });
  expect(await inspect({ email, resetPassword: true })).toMatchObject({
    resetsPassword: true,
    obstacle: null,
  });
});
