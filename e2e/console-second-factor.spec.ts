import { jest } from '@jest/globals';
import { PASSWORD } from '#testing/test-person';
import { TestWorkspace } from '#testing/test-workspace';
import { accessibilityFaults, ConsoleBrowser } from './console/console-browser.js';
import { button, heading, notice, openDialog, PHONE, row, tab } from './console/locators.js';
import { addSecondFactor, codeOf } from './sign-in/authenticator.js';

jest.setTimeout(120_000);

let browser, workspace, ann;

const shown = (within, name) => within.getByRole('group', { name }).locator('code').innerText();
const codeField = (page) => page.getByRole('textbox', { name: 'Code' });

beforeAll(async () => {
  browser = await ConsoleBrowser.launch();
});
afterAll(() => browser?.close());
beforeEach(async () => {
  workspace = await TestWorkspace.create();
  ann = await workspace.invite('admin');
});
afterEach(async () => expect(await browser.closePages()).toEqual([]));

test('an admin requires a second factor, is led to set one up, and signs in with it', async () => {
  const page = await browser.openAs(ann, '/settings?tab=workspace', PHONE);
  await page.getByLabel('Require a second factor').check();
  await page.getByText(`${ann.email} (you)`).waitFor();
  await button(page, 'Save').click();
  await heading(page, 'Set up a second factor').waitFor();
  await page.getByLabel('Your password').fill(PASSWORD);
  await button(page, 'Continue').click();
  const secret = await shown(page, 'Secret');
  expect(await accessibilityFaults(page)).toEqual([]);
  await codeField(page).fill(codeOf(secret));
  await button(page, 'Confirm').click();
  const recoveryCodes = (await shown(page, 'Recovery codes')).split('\n');
  await button(page, 'Done').click();
  await heading(page, 'Settings').waitFor();

  await button(page, 'Sign out').click();
  await page.getByLabel('Email').fill(ann.email);
  await page.getByLabel(/^Password/).fill(PASSWORD);
  await button(page, 'Sign in').click();
  await codeField(page).fill('000000');
  await button(page, 'Sign in').click();
  await notice(page, 'The code is wrong').waitFor();
  await codeField(page).fill(codeOf(secret, 1));
  await button(page, 'Sign in').click();
  await heading(page, 'Settings').waitFor();

  await page.goto((await workspace.api('POST /sign-in-links', { email: ann.email })).url);
  await codeField(page).fill(recoveryCodes[0]);
  await button(page, 'Sign in').click();
  await button(page, 'Open the menu').waitFor();
  await page.goto(`${workspace.stack.adminUrl}/workspaces/${workspace.id}/capabilities`);
  const dialog = await openDialog(page, 'Second factor');
  await dialog.getByText('Recovery codes left: 9').waitFor();
  await dialog.getByLabel('Remove it').check();
  await dialog.getByLabel('Your password').fill(PASSWORD);
  await button(dialog, 'Remove second factor').click();
  await heading(page, 'Set up a second factor').waitFor();
});

test('an operator key is made, resets a lost second factor, and is revoked', async () => {
  const bob = await workspace.invite('power_user');
  await addSecondFactor(bob);
  const page = await browser.openAs(ann, '/settings?tab=operator');
  const unlock = async () => {
    await page.getByLabel('Admin key').fill(workspace.stack.adminKey);
    await button(page, 'Continue').click();
  };
  await unlock();
  let dialog = await openDialog(page, 'Create key');
  await dialog.getByLabel('Name').fill(workspace.id);
  await button(dialog, 'Create key').click();
  const key = await shown(dialog, 'Operator key');
  await button(dialog, 'Done').click();
  await workspace.api('POST /keys', { kind: 'management' }, key);

  await tab(page, 'People').click();
  await row(page, bob.email).getByText('Second factor').waitFor();
  dialog = await openDialog(page, `Reset factor for ${bob.email}`);
  await dialog.getByLabel('Admin key').fill(key);
  await button(dialog, 'Reset second factor').click();
  await row(page, bob.email).getByText('Second factor', { exact: true }).waitFor({ state: 'detached' });

  await tab(page, 'Operator').click();
  await unlock();
  dialog = await openDialog(page, `Revoke ${workspace.id}`);
  await dialog.getByText('keys (1)').waitFor();
  await button(dialog, 'Revoke').click();
  await row(page, workspace.id).getByText('Revoked').waitFor();
});

test('an invitation asks for the code of somebody who has a second factor', async () => {
  const { recoveryCodes } = await addSecondFactor(ann);
  const other = await TestWorkspace.create();
  const page = await browser.open((await other.api('POST /invitations', { email: ann.email })).url, PHONE);
  await page.getByLabel(/^Password/).fill(PASSWORD);
  await button(page, 'Accept invitation').click();
  await codeField(page).fill('000000');
  await button(page, 'Accept invitation').click();
  await notice(page, 'The code is wrong').waitFor();
  await codeField(page).fill(recoveryCodes[0]);
  await button(page, 'Accept invitation').click();
  await page.waitForURL(`**/workspaces/${other.id}**`);
});
