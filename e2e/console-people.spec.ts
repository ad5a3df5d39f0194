import { logInAtProvider, signInBySso } from '#testing/browser-sign-in';
import { IdentityProvider } from '#testing/identity-provider';
import { requestJson } from '#testing/request-json';
import { PASSWORD } from '#testing/test-person';
import { startTestStack } from '#testing/test-stack';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { accessibilityFaults, ConsoleBrowser } from './console/console-browser.js';
import { button, heading, link, notice, openDialog, PHONE, row } from './console/locators.js';
import { OAuthClient } from './sign-in/oauth-client.js';

let stack, browser, provider, workspace;

const sso = (method, body, query = '') =>
  requestJson(`${stack.adminUrl}/api/v1/sso${query}`, stack.adminKey, method, body);
const shownSecret = (page, label) => page.getByRole('group', { name: label }).locator('code').innerText();

async function signIn(page, email, password) {
  await page.getByLabel('Email').fill(email);
  await page.getByLabel('Password').first().fill(password);
  await page.keyboard.press('Enter');
  await button(page, 'Sign out').waitFor();
}

async function unlock(page) {
  await page.getByLabel('Admin key').fill(stack.adminKey);
  await page.keyboard.press('Enter');
}

beforeAll(async () => {
  [stack, browser] = await Promise.all([
    startTestStack({ env: { TOOLGATE_SSO_RECHECK_SECONDS: '1' } }),
    ConsoleBrowser.launch(),
  ]);
  provider = await IdentityProvider.start([`${stack.adminUrl}/oauth/sso/callback`]);
});
beforeEach(async () => (workspace = await TestWorkspace.create(stack)));
afterEach(async () => {
  await sso('DELETE', undefined, '?force=true');
  expect(await browser.closePages()).toEqual([]);
});
afterAll(() => Promise.all([browser.close(), stack.stop()]));

test("the first admin sets a password, and resets another's as the sign-in form says", async () => {
  const { email } = await workspace.invite('member');
  const { url } = await workspace.api('POST /sign-in-links', { email: 'first@example.com', role: 'admin' });
  const page = await browser.open(url);
  await link(page, 'Settings').click();
  await heading(page, 'Settings').waitFor();
  await openDialog(page, 'Set a password');
  await page.keyboard.type(`${PASSWORD}\n`);
  await page.getByText('You have no password yet').waitFor({ state: 'detached' });
  await button(page, 'Sign out').click();
  await page.getByText('Forgot your password').click();
  await page.getByText('Ask an admin of your workspace for a reset link').waitFor();
  await signIn(page, 'first@example.com', PASSWORD);

  const answer = Promise.withResolvers();
  await page.route('**/invitations', (route) => answer.promise.then(() => route.continue()));
  const dialog = await openDialog(page, `Reset password for ${email}`);
  await unlock(page);
  await until(() => button(dialog, 'Cancel').isDisabled());
  await page.keyboard.press('Escape');
  answer.resolve();
  const theirs = await browser.open(await shownSecret(page, 'Reset link'), PHONE);
  await theirs.getByText('this ends your sessions').waitFor();
  expect(await accessibilityFaults(theirs)).toEqual([]);
  await theirs.keyboard.type('a password that is new\n');
  await button(theirs, 'Change password').waitFor();
});

test('single sign-on is tested, switched on, first used and ended, each time with a word beforehand', async () => {
  const admin = await workspace.invite('admin');
  await admin.api('POST /keys', { kind: 'personal', name: 'Laptop' });
  provider.people.set('boss', { email: admin.email, groups: ['staff'] });
  const page = await browser.openAs(admin, '/settings?tab=sso');
  await unlock(page);
  await page.getByLabel('Name').fill('Example ID');
  await page.getByLabel('Issuer').fill(provider.issuer);
  await page.getByLabel('Client ID').fill(provider.clientId);
  await page.getByLabel('Client secret').fill(provider.clientSecret);
  await button(page, 'Test these settings').click();
  const [tab] = await Promise.all([page.waitForEvent('popup'), link(page, 'Sign in as a test').click()]);
  await logInAtProvider(tab, 'boss');
  await heading(tab, 'The test sign-in worked').waitFor();
  await tab.close();

  await button(page, 'Save').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByText(/\(you\).*Laptop/).waitFor();
  expect((await sso('GET')).status).toBe(404);
  await button(dialog, 'Switch it on').click();
  await button(page, 'End it').waitFor();

  await button(page, 'Sign out').click();
  await signInBySso(page, 'boss');
  await page.getByRole('listitem').getByText('Laptop').waitFor();
  await button(page, 'Continue and end these').dblclick();
  await unlock(page);
  await button(page, 'End it').click();
  await notice(dialog, 'You are suspended too').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
});

test('a mapped group stays, a client shows its address and use, and a suspended person is told', async () => {
  await workspace.api('POST /groups', { name: 'sales' });
  const mapping = { providerGroup: 'staff', workspace: workspace.id, role: 'admin', groups: ['sales'] };
  await sso('PUT', provider.ssoSettings([mapping]));
  provider.people.set('ann', { email: 'ann@example.com', groups: [] });
  const home = `${stack.adminUrl}/workspaces/${workspace.id}`;
  const page = await browser.open(`${home}/settings?tab=groups`, PHONE);
  await signInBySso(page, 'ann');
  await notice(page, 'None of your groups').waitFor();
  provider.people.get('ann').groups = ['staff'];
  await link(page, 'Try again').click();
  await logInAtProvider(page, 'ann');

  const dialog = await openDialog(page, 'Remove sales');
  await notice(dialog, 'Take it out of the mappings').waitFor();
  expect(await button(dialog, 'Remove').isDisabled()).toBe(true);

  const client = new OAuthClient(`${stack.adminUrl}/oauth`);
  await client.register();
  const { browser: forms } = await provider.signInToConsole(stack.adminUrl, 'ann');
  await workspace.connect((await client.exchange(await client.code(forms, workspace.id))).access_token);
  await until(async () => (await workspace.api('GET /keys')).items[0].lastUsedAt);
  await page.goto(`${home}/capabilities?tab=clients`);
  expect(await row(page, 'http://127.0.0.1:7777').innerText()).not.toContain('None recorded');
  expect(await accessibilityFaults(page)).toEqual([]);

  provider.people.get('ann').groups = [];
  await heading(page, 'Your access is suspended').waitFor();
});
