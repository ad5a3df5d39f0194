import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { accessibilityFaults, ConsoleBrowser } from './console/console-browser.js';
import { button, PHONE } from './console/locators.js';

let browser;

beforeAll(async () => {
  browser = await ConsoleBrowser.launch();
});
afterAll(() => browser?.close());
afterEach(async () => expect(await browser.closePages()).toEqual([]));

test('an admin has a server told who calls, and a power user can only read what it must check', async () => {
  const workspace = await TestWorkspace.create();
  const { url } = await ScriptedUpstream.start();
  await workspace.addServer('hr', url);
  const place = '/servers/hr?tab=settings';
  const page = await browser.openAs(await workspace.invite('admin'), place);
  await page.getByLabel('Tell it who calls').check();
  await button(page, 'Save').click();
  await page.getByRole('group', { name: 'Audience of statements' }).getByText(url).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);

  const phone = await browser.openAs(await workspace.invite('power_user'), place, PHONE);
  await phone.getByRole('group', { name: 'Issuer of statements' }).getByText(workspace.id).waitFor();
  expect(await phone.getByLabel('Tell it who calls').isDisabled()).toBe(true);
});
