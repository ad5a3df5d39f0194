import { jest } from '@jest/globals';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { accessibilityFaults, ConsoleBrowser } from './console/console-browser.js';
import { button, link, notice, openDialog, PHONE, row } from './console/locators.js';

jest.setTimeout(120_000);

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

test('one click pauses an agent, and a reason can follow', async () => {
  await workspace.api('POST /agents', { name: 'deployer' });
  const page = await browser.openAs(ann, '/agents', PHONE);
  await button(page, 'Pause deployer').click();
  await row(page, 'Paused').waitFor();
  await link(page, 'deployer').click();
  const dialog = await openDialog(page, 'Reason');
  await dialog.getByRole('textbox').fill('Incident 7');
  await button(dialog, 'Save').click();
  await notice(page, /deployer is paused.*Incident 7/).waitFor();
  await workspace.api('PATCH', { paused: true });
  await notice(page, /The workspace .* is paused/).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(page, 'Resume deployer').click();
  await until(async () => !(await workspace.api('GET /agents/deployer')).paused);
});

test("a membership is given an end in the person's own time zone", async () => {
  await workspace.api('POST /groups', { name: 'contractors' });
  await workspace.api('POST /people', { email: 'bob@example.com', groups: ['contractors'] });
  const page = await browser.openAs(ann, '/settings', { timezoneId: 'Europe/Berlin' });
  const dialog = await openDialog(page, 'Edit bob@example.com');
  await dialog.getByText('Give some of these an end').click();
  await dialog.getByLabel('contractors until').fill('2099-06-05T17:00');
  await button(dialog, 'Save').click();
  await row(page, 'contractors, until').waitFor();
  expect((await workspace.api('GET /people/bob@example.com')).groupsUntil).toEqual({
    contractors: '2099-06-05T15:00:00.000Z',
  });
});
