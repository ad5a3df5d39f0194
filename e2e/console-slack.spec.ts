import { SlackMock } from '#testing/slack-mock';
import { TestWorkspace } from '#testing/test-workspace';
import { accessibilityFaults, ConsoleBrowser } from './console/console-browser.js';
import { button, openDialog, PHONE, row } from './console/locators.js';

let browser, workspace, slack;

beforeAll(async () => {
  browser = await ConsoleBrowser.launch();
});
afterAll(() => browser?.close());
beforeEach(async () => {
  [workspace, slack] = [await TestWorkspace.create(), await SlackMock.start()];
});
afterEach(async () => {
  await workspace.request('DELETE /slack');
  await slack.stop();
  expect(await browser.closePages()).toEqual([]);
});

test('an admin sets Slack up, links a person, sees it fail, and removes it', async () => {
  const ann = await workspace.invite('admin');
  const page = await browser.openAs(ann, '/settings?tab=slack');
  await page.getByText('socket_mode_enabled').waitFor();
  let dialog = await openDialog(page, 'Set up');
  await dialog.getByText('Everybody in the channel can read').waitFor();
  await dialog.getByLabel('Channel ID').fill('C0WRONG');
  await dialog.getByLabel(/^Bot token/).fill(slack.botToken);
  await dialog.getByLabel(/^App-level token/).fill(slack.appToken);
  await button(dialog, 'Test and save').click();
  await dialog.getByText(/invite the app/).waitFor();
  await dialog.getByLabel('Channel ID').fill(slack.channel);
  await button(dialog, 'Test and save').click();
  await page.getByText('Connected', { exact: true }).waitFor();

  dialog = await openDialog(page, 'Link a person');
  await dialog.getByLabel(/^Person/).selectOption(ann.email);
  await dialog.getByLabel('Slack member ID').fill('U0ANN');
  await button(dialog, 'Link').click();
  await row(page, /U0ANN.*On the word of/).waitFor();

  slack.outage = 'token_revoked';
  slack.refreshConnections();
  await page.getByText(/token_revoked/).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(await openDialog(page, 'Remove'), 'Remove').click();
  await button(page, 'Set up').waitFor();
});

test('a member links their own Slack account on a phone, and unlinks it', async () => {
  await workspace.api('PUT /slack', slack.settings);
  const page = await browser.openAs(await workspace.invite('member'), '/capabilities?tab=slack');
  await page.setViewportSize(PHONE.viewport);
  const dialog = await openDialog(page, 'Link Slack');
  await button(dialog, 'Get a code').click();
  const command = await dialog.locator('code').textContent();
  await slack.command(command, 'U0BOB');
  await page.getByText('The Slack user U0BOB decides as you.').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(await openDialog(page, 'Unlink'), 'Unlink').click();
  await button(page, 'Link Slack').waitFor();
});
