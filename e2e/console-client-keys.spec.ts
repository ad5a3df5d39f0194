import { TestAuthority } from '#testing/certificates';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { accessibilityFaults, ConsoleBrowser } from './console/console-browser.js';
import { button, notice, openDialog, PHONE } from './console/locators.js';

const authority = new TestAuthority();
let browser;

beforeAll(async () => {
  browser = await ConsoleBrowser.launch();
});
afterAll(() => browser?.close());
afterAll(() => authority.remove());

test('a client gets a key and a certificate, and replacing the key asks first', async () => {
  const workspace = await TestWorkspace.create();
  const auth = { type: 'client_credentials', clientId: 'gate', clientSecret: 'a-secret' };
  await workspace.api('POST /servers', {
    label: 'crm',
    url: 'https://127.0.0.1:9/mcp',
    auth,
    enabled: false,
  });
  const page = await browser.openAs(await workspace.invite('admin'), '/servers/crm?tab=settings', PHONE);
  const [own, other] = [authority.issue('own'), authority.issue('other')];
  await page.getByLabel('The client proves itself by').selectOption('private_key_jwt');
  await page.getByText('Add a client certificate').click();
  await page.getByLabel('Certificate', { exact: true }).fill(own.certificate);
  await page.getByLabel('Its private key').fill(other.privateKey);
  await button(page, 'Save').click();
  await notice(page, 'not the key of this certificate').waitFor();
  await page.getByLabel('Its private key').fill(own.privateKey);
  await button(page, 'Save').click();
  await page.getByText('CN=own, valid until').waitFor();
  const { clientKey } = await workspace.api('GET /servers/crm');
  await page.getByText(clientKey.jwksUrl).waitFor();
  expect(await page.getByLabel('Its private key').inputValue()).toBe('');
  expect(await accessibilityFaults(page)).toEqual([]);

  await page.getByLabel('Signing key').selectOption('made');
  await page.getByLabel('Remove the certificate').check();
  await button(await openDialog(page, 'Save'), 'Save anyway').click();
  await until(async () => (await workspace.api('GET /servers/crm')).clientCertificate === null);
  expect((await workspace.api('GET /servers/crm')).clientKey.jwk).not.toEqual(clientKey.jwk);
  expect(await browser.closePages()).toEqual([]);
});
