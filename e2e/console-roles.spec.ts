import { ProviderMock } from '#testing/provider-mock';
import { requestJson } from '#testing/request-json';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { accessibilityFaults, ConsoleBrowser, settled } from './console/console-browser.js';
import { button, notice, openDialog, PHONE, row } from './console/locators.js';

const CHANGES =
  /^(Add|Create|Edit|Remove|Revoke|Save|Invite|Pause|Approve|Deny|Accept|Test|Connect|Switch|Use sugg|Import)/;

let browser, workspace, upstream, ann;

beforeAll(async () => {
  browser = await ConsoleBrowser.launch();
});
afterAll(() => browser?.close());
beforeEach(async () => {
  workspace = await TestWorkspace.create();
  upstream = await ScriptedUpstream.start();
  ann = await workspace.invite('member');
  await ann.api('POST /servers', {
    label: 'mine',
    url: `http://localhost:${upstream.port}/mcp`,
    personal: true,
  });
});
afterEach(async () => expect(await browser.closePages()).toEqual([]));

/** Within the page, which is quicker than loading it again. */
async function goTo(page, place) {
  await page.evaluate((path) => history.pushState({}, '', path), `/workspaces/${workspace.id}${place}`);
}

test('an auditor is shown every page, with nothing that would be refused', async () => {
  await workspace.addServer('up', upstream.url, { defaultEffect: 'review' });
  await (await ProviderMock.start()).addAccount(workspace, 'gmail');
  const { name, key } = await workspace.addAgent(['up']);
  await workspace.api('POST /groups', { name: 'sales' });
  await workspace.api('POST /invitations', { email: 'new@example.com' });
  await workspace.api('POST /webhooks', {
    name: 'Pager',
    url: upstream.url,
    events: ['tool-catalog-changed'],
  });
  await workspace.api('POST /rules', { connection: 'up', target: 'echo', effect: 'review' });
  const call = { tool: 'up__echo', arguments: { message: 'hello' }, async: true };
  const { approval } = (await requestJson(`${workspace.stack.edgeUrl}/v1/calls`, key, 'POST', call)).body;

  const page = await browser.openAs(await workspace.invite('auditor'), '/audit');
  const refused = [];
  page.on('response', (answer) => answer.status() === 403 && refused.push(answer.url()));
  await page.getByRole('heading', { name: 'Audit', level: 1 }).waitFor();
  for (const [place, text] of [
    ['', 'waits for approval'],
    [`/approvals/${approval.id}`, 'hello'],
    ['/servers', upstream.url],
    ['/servers/up', 'Its own rule'],
    ['/servers/up?tab=settings', 'Authentication'],
    ['/accounts', 'mock-gmail'],
    ['/accounts/gmail', 'unmapped'],
    ['/providers', 'endpoints'],
    [`/agents/${name}`, 'Servers, accounts and limits'],
    [`/agents/${name}?tab=keys`, 'tg_agent_'],
    ['/policy', 'echo'],
    ['/policy?tab=quotas', 'No quotas'],
    ['/settings?tab=slack', 'Slack'],
    ['/settings', 'new@example.com'],
    ['/settings?tab=groups', 'sales'],
    ['/settings?tab=webhooks', 'Pager'],
    ['/settings?tab=personal', ann.email],
    ['/settings?tab=workspace', 'Keep the arguments'],
  ]) {
    await goTo(page, place);
    const main = page.getByRole('main');
    await main.getByText(text).first().waitFor();
    await settled(page);
    const controls = [
      main.getByRole('button', { name: CHANGES, disabled: false }),
      main.getByRole('link', { name: CHANGES }),
      main.getByRole('radiogroup'),
      main.locator(':is(input:not([type=search], [type=hidden]), textarea):enabled'),
    ].reduce((one, other) => one.or(other));
    expect([place, await controls.evaluateAll((all) => all.map(({ outerHTML }) => outerHTML))]).toEqual([
      place,
      [],
    ]);
  }
  expect(await accessibilityFaults(page)).toEqual([]);

  await goTo(page, '/policy?tab=simulate');
  await button(page, 'Simulate').click();
  await goTo(page, '/capabilities');
  const dialog = await openDialog(page, 'Create key');
  await button(dialog, 'Create key').click();
  await dialog.getByText('tg_management_').first().waitFor();
  expect(refused).toEqual([]);
});

test('an admin narrows the hosts and switches a server off, and its owner is told why', async () => {
  const page = await browser.openAs(await workspace.invite('admin'), '/settings?tab=personal');
  const owners = await browser.openAs(ann, '/capabilities', PHONE);
  const hosts = page.getByPlaceholder('mcp.example.com');
  await hosts.press('Backspace');
  await hosts.fill('mcp.example.com');
  await button(page, 'Save').click();
  await row(page, /mine.*Not allowed/).waitFor();
  await row(owners, /is not among the hosts.*Stopped/).waitFor();

  await button(await openDialog(page, `Switch off mine of ${ann.email}`), 'Switch off').click();
  await row(page, /mine.*Switched off/).waitFor();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await page.getByLabel('Who may have them').selectOption('groups');
  await button(page, 'Save').click();
  await button(owners, 'Add server').waitFor({ state: 'detached' });
  expect(await accessibilityFaults(page)).toEqual([]);

  await goTo(owners, '/servers/mine');
  await notice(owners, 'only an admin can switch it on').waitFor();
  expect(await owners.getByRole('switch', { name: 'Enabled' }).isDisabled()).toBe(true);
});
