import { jest } from '@jest/globals';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { accessibilityFaults, ConsoleBrowser } from './console/console-browser.js';
import { button, notice, openDialog, PHONE, row } from './console/locators.js';

jest.setTimeout(120_000);

let browser, workspace, ann, client;

beforeAll(async () => {
  browser = await ConsoleBrowser.launch();
});
afterAll(() => browser?.close());
beforeEach(async () => {
  workspace = await TestWorkspace.create();
  ann = await workspace.invite('admin');
  const upstream = await ScriptedUpstream.start({ tools: { send: () => 'sent' } });
  await workspace.addServer('mail', upstream.url, { defaultEffect: 'review', availability: 'everyone' });
  await workspace.api('POST /agents', { name: 'writer', kind: 'base', everyone: true });
  client = await workspace.connect((await ann.api('POST /keys', { kind: 'personal', agent: 'writer' })).key);
});
afterEach(async () => expect(await browser.closePages()).toEqual([]));

const pendingId = async (to) =>
  (await client.call('mail__send', { to })).result._meta['toolgate/error'].approval.id;

test('"Always allow" offers the narrow rule first, and the second call\'s page says that it ran under it', async () => {
  const [first, second] = await Promise.all(['bob', 'cy'].map(pendingId));
  const page = await browser.openAs(ann, `/approvals/${first}`, PHONE);
  const dialog = await openDialog(page, 'Always allow');
  expect(await dialog.getByRole('radio', { name: `writer, when it acts for ${ann.email}` }).isChecked()).toBe(
    true,
  );
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(dialog, 'Approve and save rule').click();
  await notice(page, /A new rule.*has not run yet/).waitFor();

  await page.goto(page.url().replace(first, second));
  await notice(page, 'It allows this call now').waitFor();
  await page.getByText('“Always allow” is not offered. Policy already allows this call.').waitFor();
  await client.call('toolgate__resume_call', { id: second });
  await notice(page, /The call ran.*a rule came to allow it.*Allow send on mail/).waitFor();
});

test('an approval is sent once however it is clicked, and the log names its approver', async () => {
  const id = await pendingId('bob');
  const page = await browser.openAs(ann, `/approvals/${id}`);
  const decisions = [];
  page.on('request', (request) => request.url().endsWith('/decision') && decisions.push(request));
  await button(page, 'Approve').evaluate((approve) => [approve.click(), approve.click()]);
  await notice(page, `Approved by ${ann.email}`).waitFor();
  await client.call('toolgate__resume_call', { id });
  await notice(page, 'The call ran').waitFor();
  expect(decisions).toHaveLength(1);

  await page.goto(page.url().replace(`approvals/${id}`, `audit?agent=writer`));
  await row(page, 'Success').getByRole('cell', { name: ann.email, exact: true }).waitFor();
  await row(page, /approval\.approved.*send on mail for person/).waitFor();
  await row(page, 'agent.created').waitFor();
});

test('the second half of a double click does nothing, and a refused field is named by its label', async () => {
  const page = await browser.openAs(ann, '/agents');
  const dialog = await openDialog(page, 'Create agent');
  const posts = [];
  page.on('request', (request) => request.method() === 'POST' && posts.push(request));
  await dialog.getByLabel('Name').fill('-');
  const submit = dialog.locator('[type=submit]');
  await submit.click();
  await notice(dialog, /^Name: use letters/).waitFor();
  await submit.dispatchEvent('click', { detail: 2 });
  await dialog.getByLabel('Name').fill('reader');
  await submit.click();
  await dialog.waitFor({ state: 'detached' });
  expect(posts).toHaveLength(2);
});
