import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { accessibilityFaults, ConsoleBrowser } from './console/console-browser.js';
import { button, link, openDialog, tab } from './console/locators.js';

let browser;
beforeAll(async () => {
  browser = await ConsoleBrowser.launch();
});
afterAll(() => browser?.close());
afterEach(async () => expect(await browser.closePages()).toEqual([]));

test('a manager asks for own tokens, and a member enters, replaces and removes theirs', async () => {
  const workspace = await TestWorkspace.create();
  const [admin, member] = await Promise.all([workspace.invite('admin'), workspace.invite('member')]);
  const { url } = await ScriptedUpstream.start({
    intercept: ({ headers }, response) =>
      headers.authorization !== 'Bearer a-good-token' && Boolean(response.writeHead(401).end()),
  });
  await workspace.addServer('up', url, {
    auth: { type: 'bearer', token: 'a-good-token' },
    availability: 'everyone',
  });

  let page = await browser.openAs(admin, '/servers/up');
  await tab(page, 'Settings').click();
  await page.getByLabel('Whose credential').selectOption('per_person');
  await page.getByRole('button', { name: /^Save/ }).click();
  await button(page, 'Save anyway').click();
  await page.getByText('Your calls fail until you enter a token.').waitFor();

  page = await browser.openAs(member, '/capabilities');
  await link(page, 'Connect up').click();
  await page.getByLabel(/^Token/).fill('mistyped');
  await button(page, 'Connect').click();
  await page.getByText('has refused the token').waitFor();
  await page.getByLabel(/^Token/).fill('a-good-token');
  await button(page, 'Replace token').click();
  await page.getByText('It is connected').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(await openDialog(page, 'Remove token'), 'Remove').click();
  await button(page, 'Connect').waitFor();
  expect((await member.api('GET /servers/up/credential')).hasCredential).toBe(false);
});
