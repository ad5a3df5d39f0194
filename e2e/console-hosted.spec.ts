import { serveOnLoopback } from '#testing/loopback-server';
import { TestWorkspace } from '#testing/test-workspace';
import { accessibilityFaults, ConsoleBrowser } from './console/console-browser.js';
import { button, heading, notice, openDialog, PHONE, row, tab } from './console/locators.js';
import { tinyPackage } from './hosted/tiny-package.js';

let browser, workspace, ann, tiny;

beforeAll(async () => {
  browser = await ConsoleBrowser.launch();
});
afterAll(() => browser?.close());
beforeEach(async () => {
  workspace = await TestWorkspace.create();
  ann = await workspace.invite('admin');
  tiny = tinyPackage(workspace);
});
afterEach(async () => expect(await browser.closePages()).toEqual([]));

test('an admin hosts a server, allows a host that it was refused, and edits it without losing its secret', async () => {
  const { origin } = await serveOnLoopback((_request, response) => void response.end());
  const { host } = new URL(origin);
  const page = await browser.openAs(ann, '/servers');
  const dialog = await openDialog(page, 'Add server');
  await dialog.getByText('Hosted by Toolgate').click();
  await dialog.getByLabel(/^Name/).fill('Tiny');
  await dialog.getByLabel(/^Command/).fill(`node "${tiny.script}"`);
  await button(dialog, 'Mount a folder').click();
  await dialog.getByLabel(/^Folder/).fill(tiny.folder);
  const variable = (number) => page.getByRole('group', { name: `Variable ${number}` });
  for (const [index, [name, value]] of [
    ['REACH', origin],
    ['API_TOKEN', 'a-token-that-is-secret'],
  ].entries()) {
    await button(dialog, 'Add variable').click();
    await variable(index + 1)
      .getByLabel(/^Variable/)
      .fill(name);
    await variable(index + 1)
      .getByLabel(/^Value/)
      .fill(value);
  }
  await button(dialog, 'Add server').click();
  await notice(dialog, /API_TOKEN: this looks like a credential.*Choose a kind of secret/).waitFor();
  await variable(2).getByLabel('Kind').selectOption('secret');
  await variable(2)
    .getByLabel(/^Sent only to/)
    .fill('api.example.com');
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(dialog, 'Add server').click();

  await heading(page, 'Tiny').waitFor();
  await tab(page, 'Sandbox').click();
  await page.getByText('tiny is up').first().waitFor();
  await row(page, host).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(await openDialog(page, `Allow ${host}`), 'Allow').click();
  await row(page, host).waitFor({ state: 'detached' });

  await tab(page, 'Settings').click();
  await variable(2)
    .getByLabel(/^Variable/)
    .fill('FORMER');
  await button(page, 'Save').click();
  await page.getByText('Server saved').waitFor();
  expect(await ann.api('GET /servers/tiny')).toMatchObject({
    allowedHosts: ['api.example.com', host],
    env: { FORMER: origin, API_TOKEN: { hosts: ['api.example.com'] } },
  });
});

test('a package shows its version and is upgraded, and a power user is told what is for admins', async () => {
  const env = { EXPOSED: { value: 'a-database-password', expose: true } };
  await ann.api('POST /servers', {
    label: 'tiny',
    command: 'npx',
    args: [tiny.folder],
    env,
    mounts: [{ path: tiny.folder }],
  });
  await ann.api('POST /servers/tiny/discover');
  let page = await browser.openAs(ann, '/servers/tiny?tab=sandbox', PHONE);
  await page.getByText('The program holds it.').waitFor();
  await page.getByText('At version 1.0.0').waitFor();
  tiny.publish('2.0.0');
  await button(await openDialog(page, 'Upgrade'), 'Upgrade').click();
  await page.getByText('At version 2.0.0').waitFor();
  await button(await openDialog(page, 'Empty homes'), 'Empty homes').click();
  await page.getByText('Its homes are empty').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);

  page = await browser.openAs(await workspace.invite('power_user'), '/servers/tiny?tab=sandbox');
  await page.getByText('Only admins see its log').waitFor();
  await tab(page, 'Settings').click();
  await page.getByText('Only an admin can change or remove').waitFor();
});
