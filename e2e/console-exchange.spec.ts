import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { accessibilityFaults, ConsoleBrowser } from './console/console-browser.js';
import { button } from './console/locators.js';

let browser;

beforeAll(async () => {
  browser = await ConsoleBrowser.launch();
});
afterAll(() => browser?.close());
afterEach(async () => expect(await browser.closePages()).toEqual([]));

test('an admin sets up token exchange and changes its flow, and a power user is not offered it', async () => {
  const workspace = await TestWorkspace.create();
  const { url } = await ScriptedUpstream.start();
  const { origin } = new URL(url);
  await workspace.api('PATCH', { tokenForwardingOrigins: [origin] });
  await workspace.api('POST /servers', { label: 'crm', url });
  const storedAuth = async () => (await workspace.api('GET /servers/crm')).auth;
  const place = '/servers/crm?tab=settings';

  const others = await browser.openAs(await workspace.invite('power_user'), place);
  expect(await others.getByLabel('Authentication').innerText()).not.toContain('Token exchange');

  const page = await browser.openAs(await workspace.invite('admin'), place);
  await page.getByLabel('Authentication').selectOption('Token exchange');
  await page.getByLabel('Client ID').fill('ours');
  await page.getByLabel('Client secret').fill('a-secret');
  await page.getByLabel('Audience').fill('crm');
  await page.getByLabel('Issuer').fill(origin);
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(page, 'Save').click();
  await until(async () => (await storedAuth()).audience === 'crm');

  await page.reload();
  await page.getByLabel('Flow').selectOption('Enterprise-managed (ID-JAG)');
  await page.getByText('Use another client at the identity provider').click();
  await page.getByLabel('Provider’s token endpoint').fill(`${origin}/token`);
  await page.getByLabel('Provider’s client ID').fill('theirs');
  await button(page, 'Save').click();
  await until(async () => (await storedAuth()).flow === 'id_jag');
  expect(await storedAuth()).toMatchObject({ idpClientId: 'theirs', hasClientSecret: true });
  expect(await storedAuth()).not.toHaveProperty('audience');
});
