import { TestWorkspace } from '#testing/test-workspace';
import { accessibilityFaults, ConsoleBrowser } from './console/console-browser.js';
import { button, openDialog, PHONE, row } from './console/locators.js';
import { startReceiver } from './sinks/receiver.js';

let browser, workspace, ann, receiver;

beforeAll(async () => {
  browser = await ConsoleBrowser.launch();
});
afterAll(() => browser?.close());
beforeEach(async () => {
  workspace = await TestWorkspace.create();
  ann = await workspace.invite('admin');
  receiver = await startReceiver(({ headers }) => (headers.authorization === 'right' ? undefined : [401]));
});
afterEach(async () => expect(await browser.closePages()).toEqual([]));

test('a sink shows its error and lag, catches up when its header is mended, and is removed', async () => {
  const page = await browser.openAs(ann, '/settings?tab=sinks');
  let dialog = await openDialog(page, 'Add sink');
  await dialog.getByLabel('URL').fill(receiver.url);
  await dialog.getByLabel('Name').fill('SIEM');
  await button(dialog, 'Add header').click();
  await dialog.getByLabel(/^Header/).fill('Authorization');
  await dialog.getByLabel(/^Value/).fill('wrong');
  await button(dialog, 'Add sink').click();
  await row(page, /SIEM.*Failing.*HTTP 401.*\d+ records behind/).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);

  dialog = await openDialog(page, 'Edit SIEM');
  await dialog.getByLabel(/^Value/).fill('right');
  await button(dialog, 'Save').click();
  await row(page, /SIEM.*Delivering.*Up to date/).waitFor();
  await button(page, 'Test SIEM').click();
  await page.getByText(/was delivered to SIEM/).waitFor();

  await button(await openDialog(page, 'Remove SIEM'), 'Remove').click();
  await page.getByText('No sinks').waitFor();
});

test('the overview leads to a sink whose owner has left, and a new name keeps its headers', async () => {
  const bob = await workspace.invite('admin');
  const headers = { authorization: 'right' };
  await bob.api('POST /audit/sinks', { name: 'SIEM', type: 'otlp', url: receiver.url, headers });
  await ann.api(`DELETE /people/${bob.email}`);
  const page = await browser.openAs(ann, '', PHONE);
  await page.getByRole('link', { name: /The audit sink SIEM is orphaned.*was removed/ }).click();
  await row(page, /Orphaned/).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(await openDialog(page, 'Adopt SIEM'), 'Adopt').click();
  await row(page, new RegExp(`owned by ${ann.email}`)).waitFor();

  const dialog = await openDialog(page, 'Edit SIEM');
  await dialog.getByLabel('Name').fill('Collector');
  await button(dialog, 'Save').click();
  await button(page, 'Test Collector').click();
  await page.getByText(/was delivered to Collector/).waitFor();
});
