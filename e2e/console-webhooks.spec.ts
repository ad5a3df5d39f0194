import { serveOnLoopback } from '#testing/loopback-server';
import { TestWorkspace } from '#testing/test-workspace';
import { accessibilityFaults, ConsoleBrowser } from './console/console-browser.js';
import { button, notice, openDialog, PHONE, row } from './console/locators.js';

let browser, workspace, ann, receiver, status, requests;

beforeAll(async () => {
  browser = await ConsoleBrowser.launch();
});
afterAll(() => browser?.close());
beforeEach(async () => {
  workspace = await TestWorkspace.create();
  ann = await workspace.invite('admin');
  [status, requests] = [500, 0];
  receiver = await serveOnLoopback((_request, response) => response.writeHead(status).end(`${++requests}`));
});
afterEach(async () => expect(await browser.closePages()).toEqual([]));

test('a webhook is named, tested once by a double click, and renamed', async () => {
  const page = await browser.openAs(ann, '/settings?tab=webhooks');
  let dialog = await openDialog(page, 'Add webhook');
  await dialog.getByLabel('URL').fill(receiver.origin);
  await dialog.getByLabel('Name').fill('On call');
  await button(dialog, 'Add webhook').click();
  await button(dialog, 'Done').click();
  await row(page, /On call.*Not tried yet/).waitFor();

  await button(page, 'Test On call').dblclick();
  await notice(page, /The test of On call failed.*HTTP 500/).waitFor();
  await row(page, /Failing.*HTTP 500/).waitFor();
  expect(requests).toBe(1);
  expect(await accessibilityFaults(page)).toEqual([]);

  dialog = await openDialog(page, 'Edit On call');
  await dialog.getByLabel('Name').fill('Pager');
  await button(dialog, 'Save').click();
  await row(await openDialog(page, 'Deliveries to Pager'), /Test.*HTTP 500.*Failed/).waitFor();
});

test('the overview leads to a failing webhook, which a test by keyboard shows to be mended', async () => {
  const { id } = await ann.api('POST /webhooks', { name: 'On call', url: receiver.origin });
  await ann.api(`POST /webhooks/${id}/test`);
  const page = await browser.openAs(ann, '', PHONE);
  await page.getByRole('link', { name: /The webhook On call is failing.*HTTP 500/ }).click();

  status = 200;
  await button(page, 'Test On call').press('Enter');
  await row(page, /On call.*Delivering/).waitFor();
  expect(await page.locator(':focus').getAttribute('aria-label')).toBe('Test On call');
  expect(await accessibilityFaults(page)).toEqual([]);
});
