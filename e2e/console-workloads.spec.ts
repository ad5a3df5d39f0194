import { jest } from '@jest/globals';
import { TestWorkspace } from '#testing/test-workspace';
import { accessibilityFaults, ConsoleBrowser } from './console/console-browser.js';
import { button, openDialog, PHONE, row } from './console/locators.js';

jest.setTimeout(120_000);

let browser, workspace, ann;

beforeAll(async () => {
  [browser, workspace] = await Promise.all([ConsoleBrowser.launch(), TestWorkspace.create()]);
  ann = await workspace.invite('admin');
  await workspace.api('POST /agents', { name: 'deployer' });
});
afterAll(() => browser?.close());
afterEach(async () => expect(await browser.closePages()).toEqual([]));

test('an identity is added and removed', async () => {
  const page = await browser.openAs(ann, '/agents/deployer?tab=identities', PHONE);
  const dialog = await openDialog(page, 'Add identity');
  await dialog.getByRole('textbox', { name: 'Issuer' }).fill('https://ci.example');
  await dialog.getByLabel('Subject').fill('repo:acme/shop:ref:refs/heads/main');
  await dialog.getByLabel('Audience').fill(workspace.id);
  await button(dialog, 'Add identity').click();
  await row(page, 'https://ci.example').waitFor();
  await dialog.waitFor({ state: 'hidden' });
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(await openDialog(page, 'Remove repo:acme/shop:ref:refs/heads/main'), 'Remove').click();
  await page.getByText('No workload identities').waitFor();
});

test('a stale key is pointed out, and rotated', async () => {
  const { id } = await workspace.api('POST /agents/deployer/keys', { name: 'CI' });
  await workspace.sql(`UPDATE registry.keys SET created_at = now() - interval '31 days' WHERE id = $1`, [id]);
  const page = await browser.openAs(ann, '');
  await page.getByText('1 stale key').click();
  await row(page, 'Stale').waitFor();
  const dialog = await openDialog(page, 'Rotate CI');
  await button(dialog, 'Rotate key').click();
  await dialog.getByText('The old key works until').waitFor();
  await button(dialog, 'Done').click();
  await row(page, 'Ending').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
});

test('revoking a key that has rotated itself names its successor, and ends it', async () => {
  const old = await ann.api('POST /keys', { kind: 'management', name: 'Leaked' });
  await workspace.api('POST /agents/deployer/keys', { name: 'Planted' }, old.key);
  const fresh = await workspace.api(`POST /keys/${old.id}/rotate`, { overlapSeconds: 0 }, old.key);
  const page = await browser.openAs(ann, '/settings?tab=keys', { viewport: { width: 1280, height: 800 } });
  const name = row(page, 'Planted').getByText('deployer', { exact: true });
  await name.waitFor();
  const lines = await name.evaluate((element) => {
    const range = element.ownerDocument.createRange();
    range.selectNodeContents(element);
    return range.getClientRects().length;
  });
  expect(lines).toBe(1);
  await button(row(page, 'Replaced'), 'Revoke Leaked').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByText(fresh.prefix).waitFor();
  await dialog.getByText('Planted').waitFor();
  await button(dialog, 'Revoke').click();
  await row(page, 'Planted').getByText('Revoked').waitFor();
});
