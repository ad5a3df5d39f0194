import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { accessibilityFaults, ConsoleBrowser } from './console/console-browser.js';
import { button, choose, notice, openDialog, PHONE, row, tab } from './console/locators.js';

let browser: ConsoleBrowser;
let workspace: TestWorkspace;

beforeAll(async () => {
  browser = await ConsoleBrowser.launch();
});
afterAll(() => browser?.close());
beforeEach(async () => {
  workspace = await TestWorkspace.create();
  await workspace.addServer('bank', (await ScriptedUpstream.start({ tools: { pay: () => 'paid' } })).url);
});
afterEach(async () => expect(await browser.closePages()).toEqual([]));

test('a quota is added, fills up, is explained, edited and removed', async () => {
  const page = await browser.openAs(await workspace.invite('admin'), '/policy');
  const clients = [await workspace.client(['bank']), await workspace.client(['bank'])];
  await tab(page, 'Quotas').click();
  let dialog = await openDialog(page, 'Add quota');
  await choose(page, 'Server or account', 'bank');
  await choose(page, 'Target', 'pay');
  await dialog.getByLabel('Counts').selectOption('agent');
  await dialog.getByLabel('At most').fill('2000');
  await dialog.getByLabel('Unit').selectOption('day');
  await dialog.getByLabel('Name (optional)').fill('Refunds');
  await dialog.getByLabel('Amount to add up').fill('amount');
  await button(dialog, 'Add quota').click();
  await notice(dialog, 'is not known').waitFor();
  await dialog.getByLabel('Amount to add up').fill('args.amount');
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(dialog, 'Add quota').click();
  await row(page, '2,000 of args.amount per day').waitFor();

  await clients[0]!.call('bank__pay', { amount: 2000 });
  await clients[1]!.call('bank__pay', { amount: 12.5 });
  await row(page, 'agent-1: 2,000 of 2,000 Full').getByText('The next fullest').click();
  await page.getByText('agent-2: 12.5 of 2,000').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);

  await tab(page, 'Explain').click();
  await choose(page, 'Server or account', 'bank');
  await choose(page, 'Tool or scope', 'pay');
  await choose(page, 'Agent', 'agent-1');
  await button(page, 'Explain').click();
  await page.getByText(/Refunds.*2,000 used. There is room in 24 hours/).waitFor();
  await page.getByText('but a quota has no room').waitFor();

  await tab(page, 'Quotas').click();
  dialog = await openDialog(page, 'Edit the quota Refunds');
  const [{ id }] = (await workspace.api('GET /quotas')).items;
  await workspace.api(`PATCH /quotas/${id}`, { message: 'Set meanwhile' });
  await dialog.getByLabel('At most').fill('2500.5');
  await button(dialog, 'Save').click();
  await row(page, '2,000 of 2,500.5').waitFor();
  expect(await workspace.api(`GET /quotas/${id}`)).toMatchObject({
    window: 86_400,
    message: 'Set meanwhile',
  });
  await button(await openDialog(page, 'Remove the quota Refunds'), 'Remove').click();
  await page.getByText('No quotas').waitFor();
}, 120_000);

test('on a phone, each role is offered only what it may change, and the log names the quota', async () => {
  const quota = { target: '*', limit: 1, window: 3600 };
  await workspace.api('POST /quotas', { ...quota, connection: '*', name: 'Trial', mode: 'observe' });
  await workspace.api('POST /quotas', { ...quota, connection: 'bank', name: 'Bank' });
  const client = await workspace.client(['bank']);
  for (let times = 0; times < 2; times++) await client.call('bank__pay');
  await workspace.audit();

  const page = await browser.openAs(await workspace.invite('power_user'), '/policy', PHONE);
  await tab(page, 'Quotas').click();
  await row(page, 'Would have refused 1 call').waitFor();
  expect(await row(page, 'Trial').getByRole('button').count()).toBe(0);
  expect(await accessibilityFaults(page)).toEqual([]);
  await openDialog(page, 'Add quota');
  await button(page, 'Cancel').click();
  await page.getByText('Would have refused 1 call').click();
  await page.getByRole('option', { name: 'Trial', includeHidden: true }).waitFor({ state: 'attached' });
  await row(page, 'pay').getByRole('button').first().click();
  await page.getByText('The quota “Bank”').waitFor();
  await page.getByText('by the quota “Trial”').waitFor();

  const audited = await browser.openAs(await workspace.invite('auditor'), '/servers/bank', PHONE);
  await tab(audited, 'Quotas').click();
  await row(audited, '1 of 1').waitFor();
  expect(await audited.getByRole('button', { name: /quota/, disabled: false }).count()).toBe(0);
}, 120_000);
