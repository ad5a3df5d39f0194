import { accessibilityFaults, ConsoleBrowser } from './console/console-browser.js';
import { button, notice, openDialog, row, tab } from './console/locators.js';
import { FLOW, setUpStory } from './marks/story.js';

let browser;
beforeAll(async () => {
  browser = await ConsoleBrowser.launch();
});
afterAll(() => browser?.close());
afterEach(async () => expect(await browser.closePages()).toEqual([]));

test('a tool is labelled, the preset holds its call, the approver sees why, and the marks are cleared', async () => {
  const { workspace, call, readBoth, seen } = await setUpStory({ rule: null });
  const admin = await workspace.invite('admin');
  let page = await browser.openAs(admin, '/servers/up');
  let dialog = await openDialog(page, 'Edit the labels of time');
  await dialog.getByLabel('outbound').check();
  await dialog.getByLabel('Labels of your own').fill('clock');
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(dialog, 'Save').click();
  await row(page, 'clock').getByText('outbound').waitFor();

  page = await browser.openAs(admin, '/policy');
  await tab(page, 'Data flow').click();
  await button(await openDialog(page, 'Add the preset'), 'Add the preset').click();
  await page.getByText('These rules read marks').waitFor();
  await readBoth();
  expect(await call('time')).toBe('approval_pending');

  const approval = await browser.openAs(admin, `/approvals/${(await workspace.nextApproval()).id}`);
  await approval.getByRole('note').getByText('file on up').waitFor();
  expect(await accessibilityFaults(approval)).toEqual([]);

  await page.reload();
  await row(page, 'issue on up').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  dialog = await openDialog(page, 'Clear the marks of agent-1');
  await button(dialog, 'Clear').click();
  await page.getByText('No marks').waitFor();
  expect(await seen()).toEqual([]);
});

test("the rule form has the preset and warns of a mistyped label, and a scope gets its provider's labels back", async () => {
  const { workspace } = await setUpStory({ rule: null });
  const admin = await workspace.invite('admin');
  let page = await browser.openAs(admin, '/policy');
  let dialog = await openDialog(page, 'Add rule');
  await button(dialog, 'Preset: review data flow').click();
  expect(await dialog.getByLabel('Condition').inputValue()).toBe(FLOW);
  await dialog.getByLabel('Condition').fill(FLOW.replace('private', 'privte'));
  await button(dialog, 'Add rule').click();
  await notice(dialog, 'Did you mean "private"').waitFor();

  await workspace.api('POST /accounts', {
    provider: 'resend',
    label: 'mail',
    auth: { type: 'api_key', key: 'unused' },
  });
  await workspace.api('PATCH /accounts/mail/labels', { 'emails.send': [] });
  page = await browser.openAs(admin, '/accounts/mail');
  dialog = await openDialog(page, 'Edit the labels of emails.send');
  await button(dialog, 'Use the provider’s labels').click();
  await row(page, 'emails.send').getByText('outbound').waitFor();
});

test('a member is offered no clearing that a blocking rule forbids', async () => {
  const { workspace, readBoth } = await setUpStory({ rule: { effect: 'block' } });
  await workspace.api('PATCH /servers/up', { availability: 'everyone' });
  const ann = await workspace.invite('member');
  await readBoth(await workspace.connect(await ann.personalKey()));
  const page = await browser.openAs(ann, '/capabilities?tab=marks');
  await page.getByText('A manager can clear them').waitFor();
});
