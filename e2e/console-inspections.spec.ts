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

test('an inspection is added with a pattern and an outside service, edited and removed', async () => {
  const page = await browser.openAs(await workspace.invite('admin'), '/policy');
  await tab(page, 'Inspections').click();
  let dialog = await openDialog(page, 'Add inspection');
  await choose(page, 'Server or account', 'Every server and account');
  await button(dialog, 'Add a pattern').click();
  await dialog.getByLabel('Pattern 1, in RE2').fill('(');
  await dialog.getByLabel('Also ask an outside service').check();
  await dialog.getByText('personal servers and accounts').waitFor();
  await dialog.getByLabel('URL').fill('http://127.0.0.1:9/scan?key=1');
  await dialog.getByLabel('Name (optional)').fill('Leaks');
  await button(dialog, 'Add inspection').click();
  await notice(dialog, 'not valid RE2').waitFor();
  await dialog.getByLabel('Pattern 1, in RE2').fill('ACME-\\d+');
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(dialog, 'Add inspection').click();
  await dialog.getByText(/^whsec_/).waitFor();
  await button(dialog, 'Done').click();

  dialog = await openDialog(page, 'Edit the inspection Leaks');
  await dialog.getByLabel('Card numbers').check();
  await button(dialog, 'Save').click();
  await row(page, 'Secrets, Card numbers, pattern').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);

  const member = await browser.openAs(await workspace.invite('member'), '/capabilities');
  await member.getByText('is sent for inspection to 127.0.0.1:9').waitFor();

  await button(await openDialog(page, 'Remove the inspection Leaks'), 'Remove').click();
  await page.getByText('No inspections').waitFor();
}, 120_000);

test('on a phone, a power user cannot touch an outside service, and sees that it has ended', async () => {
  const [maker] = [await workspace.invite('admin'), await workspace.invite('admin')];
  const plain = { connection: 'bank', on: 'arguments', action: 'review' };
  await maker.api('POST /inspections', { ...plain, name: 'Theirs', detect: [{ url: 'http://127.0.0.1:9' }] });
  await workspace.api('POST /inspections', { ...plain, name: 'Cards', detect: ['card'] });
  await workspace.api(`DELETE /people/${maker.email}`);
  const page = await browser.openAs(
    await workspace.invite('power_user'),
    '/servers/bank?tab=inspections',
    PHONE,
  );
  await row(page, 'Calls fail').waitFor();
  expect(await row(page, 'Theirs').getByRole('button').count()).toBe(0);
  const dialog = await openDialog(page, 'Edit the inspection Cards');
  await button(dialog, 'Add a pattern').click();
  expect(await dialog.getByLabel('Also ask an outside service').count()).toBe(0);
  expect(await accessibilityFaults(page)).toEqual([]);
}, 120_000);

test('revoking a management key warns of the outside service that ends with it', async () => {
  const admin = await workspace.invite('admin');
  const { key } = await admin.api('POST /keys', { kind: 'management', name: 'CI' });
  const settings = {
    connection: 'bank',
    on: 'results',
    action: 'flag',
    detect: [{ url: 'http://127.0.0.1:9' }],
  };
  await workspace.api('POST /inspections', settings, key);
  const page = await browser.openAs(admin, '/settings?tab=keys');
  await (await openDialog(page, 'Revoke CI')).getByText('these calls fail: everything on bank').waitFor();
}, 120_000);

test('the approver and the audit page show what was found', async () => {
  await workspace.api('POST /inspections', {
    connection: 'bank',
    on: 'arguments',
    detect: ['card'],
    action: 'review',
  });
  const asking = (await workspace.client(['bank'])).call('bank__pay', { note: '4111 1111 1111 1111' });
  const { id } = await workspace.nextApproval();
  const page = await browser.openAs(await workspace.invite('admin'), `/approvals/${id}`);
  const found = page.getByText('Card numbers in the arguments, at arguments.note');
  await found.waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await asking;
  await page.goto(page.url().replace(/approvals.*/, 'policy?tab=inspections'));
  await page.getByText('See findings').click();
  await row(page, 'Found: Card numbers').getByRole('button').click();
  await found.waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
}, 120_000);
