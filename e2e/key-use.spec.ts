import { FormBrowser } from '#testing/form-browser';
import { PASSWORD } from '#testing/test-person';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { OAuthClient } from './sign-in/oauth-client.js';

test('clients show their address, and they and keys their last use', async () => {
  const workspace = await TestWorkspace.create();
  const { adminUrl } = workspace.stack;
  const person = await workspace.invite('member');
  const client = new OAuthClient(`${adminUrl}/oauth`);
  await client.register();
  const browser = new FormBrowser([adminUrl]);
  const { url } = await browser.visit(await client.authorizationUrl());
  await browser.visit(url, { action: 'sign-in', email: person.email, password: PASSWORD });
  const tokens = await client.exchange(await client.code(browser, workspace.id));
  const issue = async (kind) => (await person.api('POST /keys', { kind })).key;
  const [personal, management] = [
    await issue('personal'),
    await issue('management'),
    await issue('personal'),
  ];
  const keys = async () => (await person.api('GET /keys')).items;
  expect(await keys()).toMatchObject([
    { kind: 'oauth', address: 'http://127.0.0.1:7777', publisher: null, lastUsedAt: null },
    ...Array(3).fill({ address: null, lastUsedAt: null }),
  ]);

  await workspace.connect(tokens.access_token);
  await workspace.connect(personal);
  await workspace.api('GET /people/me', undefined, management);
  await until(async () => (await keys()).slice(0, 3).every(({ lastUsedAt }) => lastUsedAt));
  expect((await keys())[3].lastUsedAt).toBeNull();
});
