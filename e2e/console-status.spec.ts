import { connectServer } from '#testing/connecting';
import { OAuthUpstream } from '#testing/oauth-upstream';
import { ProviderMock } from '#testing/provider-mock';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { accessibilityFaults, ConsoleBrowser } from './console/console-browser.js';
import { button, heading, link, notice, openDialog, PHONE, row } from './console/locators.js';

let browser, workspace, ann;

beforeAll(async () => {
  browser = await ConsoleBrowser.launch();
});
afterAll(() => browser?.close());
beforeEach(async () => {
  workspace = await TestWorkspace.create();
  ann = await workspace.invite('admin');
});
afterEach(async () => expect(await browser.closePages()).toEqual([]));

test('a refused key shows live in the list, on the overview and on the page, and a scope shows its endpoints', async () => {
  const api = await ProviderMock.start();
  const github = await api.addAccount(workspace, 'github', { auth: { type: 'api_key', key: api.token } });
  const page = await browser.openAs(ann, '/accounts');
  await row(page, 'Not checked').waitFor();
  await github.send('GET /user');
  await row(page, 'Healthy').waitFor();
  api.expireToken();
  await github.send('GET /user');
  await row(page, 'Credential refused').waitFor();
  await link(page, 'Overview').click();
  await page.getByRole('link', { name: 'GitHub: credential refused' }).click();
  await notice(page, 'HTTP 401').waitFor();
  await page
    .getByRole('button', { name: /endpoints of / })
    .first()
    .click();
  await row(page.getByRole('dialog'), /(GET|POST|PUT|DELETE) \//)
    .first()
    .waitFor();
});

test('a server that is added by its URL is connected for the workspace, and the page can be reloaded', async () => {
  await workspace.api('POST /servers', { label: 'crm', url: (await OAuthUpstream.start()).url });
  const page = await browser.openAs(ann, '/connect/crm', PHONE);
  expect(await page.getByLabel('One for the workspace').isChecked()).toBe(true);
  await button(page, 'Connect').dblclick();
  await heading(page, /^Connected$/).waitFor();
  await page.reload();
  await heading(page, /^Connected$/).waitFor();
});

test('saving "Whose account" names the people whom it signs out', async () => {
  const { url } = await OAuthUpstream.start();
  await workspace.api('POST /servers', { label: 'crm', url, auth: { type: 'oauth', grant: 'per_person' } });
  await connectServer(ann, 'crm');
  const page = await browser.openAs(ann, '/servers/crm?tab=settings', PHONE);
  await page.getByLabel('Whose account').selectOption('shared');
  let dialog = await openDialog(page, 'Save');
  await dialog.getByText(ann.email).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.keyboard.press('Escape');
  expect((await ann.api('GET /servers/crm/grant')).status).toBe('connected');
  dialog = await openDialog(page, 'Save');
  await button(dialog, 'Save anyway').click();
  await page.getByRole('heading', { name: 'Not connected' }).waitFor();
});

test('a dropped credential is asked for again', async () => {
  const { url } = await ScriptedUpstream.start();
  const { id } = await ann.api('POST /servers', {
    label: 'mine',
    url: url.replace('127.0.0.1', 'localhost'),
    personal: true,
    enabled: false,
  });
  const dropped = { authType: 'bearer', authHeaderNames: ['authorization'], oauth: null };
  await workspace.sql('UPDATE registry.connections SET dropped_auth = $2 WHERE id = $1', [id, dropped]);
  const page = await browser.openAs(ann, '/servers/mine');
  await link(notice(page, 'single sign-on'), 'Give it again').click();
  await page.getByRole('textbox', { name: 'Token' }).fill('a-new-token');
  await button(page, 'Save and enable').click();
  await page.getByText('Healthy', { exact: true }).waitFor();
});

test('a plain-HTTP API is imported, and removed with the personal account that is named', async () => {
  const { origin } = await ProviderMock.start();
  const page = await browser.openAs(ann, '/providers');
  let dialog = await openDialog(page, 'Import OpenAPI');
  const buffer = Buffer.from(JSON.stringify({ openapi: '3.0.0', paths: { '/pets': { get: {} } } }));
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'pets.json', mimeType: 'application/json', buffer });
  await dialog.getByLabel('Name').fill('Pets');
  await dialog.getByLabel('Hosts').fill(origin);
  await dialog.getByLabel('Header for the API key').fill('X-Key');
  await button(dialog, 'Preview').click();
  await notice(dialog, 'unencrypted').waitFor();
  await button(dialog, 'Add provider').click();
  await button(page, 'Pets').waitFor();

  const bob = await workspace.invite('member');
  await bob.api('POST /accounts', { provider: 'pets', personal: true, auth: { type: 'api_key', key: 'k' } });
  dialog = await openDialog(page, 'Remove the provider Pets');
  await dialog.getByText(bob.email).waitFor();
  await button(dialog, 'Remove with 1 account').click();
  await button(page, 'Pets').waitFor({ state: 'detached' });
});

test("a status does not use the API's names for fields", async () => {
  const { url } = await ScriptedUpstream.start({
    intercept: (_request, response) => response.writeHead(401).end(),
  });
  await workspace.api('POST /servers', {
    label: 'crm',
    url,
    auth: { type: 'bearer', token: 'a-dead-token' },
  });
  const page = await browser.openAs(ann, '/servers/crm');
  expect(await notice(page, 'Credential refused').innerText()).toContain('update its authentication');
});

test('an agent is not given what it cannot use without a word, and the keyboard takes any of several away', async () => {
  const { url } = await OAuthUpstream.start();
  await workspace.api('POST /servers', { label: 'crm', url, auth: { type: 'oauth', grant: 'per_person' } });
  await workspace.api('POST /servers', { label: 'wiki', url });
  await workspace.api('POST /agents', { name: 'bot', servers: ['crm', 'wiki'] });
  const page = await browser.openAs(ann, '/agents/bot');
  page.setDefaultTimeout(10_000);
  const warning = page.getByText('A bound agent acts for nobody, so it cannot use crm');
  await warning.waitFor();
  await page.getByPlaceholder('Add a server').focus();
  await page.keyboard.type('crm');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await warning.waitFor({ state: 'detached' });
});

test("a person's buttons all fit on a phone", async () => {
  const page = await browser.openAs(ann, '/settings', PHONE);
  const [cells, last] = [
    await row(page, ann.email).boundingBox(),
    await row(page, ann.email).getByRole('button').last().boundingBox(),
  ];
  expect(last.x + last.width).toBeLessThanOrEqual(cells.x + cells.width);
});

test('what is edited while a slow preview is under way is not saved unasked', async () => {
  const { url } = await OAuthUpstream.start();
  await workspace.api('POST /servers', { label: 'crm', url, auth: { type: 'oauth', grant: 'per_person' } });
  await connectServer(ann, 'crm');
  const page = await browser.openAs(ann, '/servers/crm?tab=settings');
  const answer = Promise.withResolvers();
  await page.route('**/preview', (route) => answer.promise.then(() => route.continue()));
  await page.getByLabel('Name', { exact: true }).fill('Customers');
  await button(page, 'Save').click();
  await page.getByLabel('Whose account').selectOption('shared');
  answer.resolve();
  await button(page, 'Save anyway').or(page.getByText('Server saved')).waitFor();
  expect((await workspace.api('GET /servers/crm')).auth.grant).toBe('per_person');
});
