import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { accessibilityFaults, ConsoleBrowser } from './console/console-browser.js';
import { button, choose, link, openDialog, PHONE, row, setEffect, tab } from './console/locators.js';

const WALK_MS = 120_000;

let browser: ConsoleBrowser;
let workspace: TestWorkspace;
let upstream: ScriptedUpstream;

beforeAll(async () => {
  browser = await ConsoleBrowser.launch();
});
afterAll(() => browser?.close());
beforeEach(async () => {
  workspace = await TestWorkspace.create();
  upstream = await ScriptedUpstream.start({ tools: { look: () => 'seen', pay: () => 'paid' } });
  await workspace.addServer('bank', upstream.url);
  await workspace.api('POST /groups', { name: 'Finance' });
});
afterEach(async () => expect(await browser.closePages()).toEqual([]));

const rules = async () => (await workspace.api('GET /rules')).items;

test(
  'a rule for every connection is written, observed, found in the audit log, explained and enforced',
  async () => {
    const page = await browser.openAs(await workspace.invite('admin'), '/policy');
    let dialog = await openDialog(page, 'Add rule');
    await choose(page, 'Server or account', 'Every connection (*)');
    await dialog.getByLabel('Target').and(page.locator('input')).fill('pay');
    await choose(page, 'Decided by the group', 'Finance');
    await dialog.getByLabel('People who must approve').fill('2');
    await dialog.getByLabel('Name').fill('Payments');
    await dialog.getByLabel('Message').fill('Ask Finance.');
    await dialog.getByLabel('Mode').selectOption('Observe');
    await dialog.getByLabel('Expires (optional)').fill('2099-01-02T17:00');
    expect(await accessibilityFaults(page)).toEqual([]);
    await button(dialog, 'Add rule').click();
    await row(page, /Payments.*Every connection.*Observing.*By 2 of Finance.*Expires.*Never/).waitFor();

    const agent = await workspace.addAgent(['bank']);
    const client = await workspace.connect(agent.key);
    await Promise.all([client.call('bank__pay'), client.call('bank__look')]);
    await until(async () => (await rules())[0].observedCalls === 1);
    await page.reload();
    await link(page, '1 observed call').click();
    await row(page, /pay.*Allow.*Observed: review/).waitFor();
    expect(await row(page, /./).count()).toBe(1);
    await (await openDialog(page, 'pay')).getByText('by Payments').waitFor();
    await page.goBack();

    await page.setViewportSize(PHONE.viewport);
    const [before] = await rules();
    dialog = await openDialog(page, 'Edit the rule for pay on every connection');
    await dialog.getByLabel('Mode').selectOption('Enforce');
    await button(dialog, 'Save').click();
    await dialog.waitFor({ state: 'detached' });
    expect((await rules())[0]).toEqual({ ...before, mode: 'enforce' });
    expect(await accessibilityFaults(page)).toEqual([]);

    await tab(page, 'Explain').click();
    await choose(page, 'Server or account', 'bank');
    await choose(page, 'Tool or scope', 'pay');
    await choose(page, 'Agent', agent.name);
    await button(page, 'Explain').click();
    await page
      .getByRole('status')
      .filter({ hasText: /2 of Finance, not counting.*Ask Finance\./ })
      .waitFor();
    await page.getByLabel('At (optional)').fill('2099-02-01T00:00');
    await button(page, 'Explain').click();
    await page.getByText('The connection’s default').waitFor();
  },
  WALK_MS,
);

test(
  "the switch shows a workspace's rule, also to a member, ignores what observes, and asks before it drops approvers",
  async () => {
    for (const rule of [
      { connection: '*', target: 'pay', effect: 'block' },
      { connection: 'bank', target: 'look', effect: 'block', mode: 'observe' },
      { connection: 'bank', target: 'look', effect: 'review', approvers: { group: 'Finance' } },
    ])
      await workspace.api('POST /rules', rule);
    const page = await browser.openAs(await workspace.invite('power_user'), '/servers/bank');
    await setEffect(page, 'pay', 'Allow');
    await row(page, 'By a rule for the whole workspace, over its own rule (allow)')
      .getByRole('radio', { name: 'Block', checked: true })
      .waitFor();
    await setEffect(page, 'look', 'Allow');
    await page.getByRole('dialog').getByText('by 1 of Finance').waitFor();
    await button(page.getByRole('dialog'), 'Replace').click();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    expect((await rules()).filter(({ target }) => target === 'look')).toMatchObject([
      { effect: 'block', mode: 'observe' },
      { effect: 'allow', approvers: null },
    ]);
    await link(page, 'Policy').click();
    await row(page, /Every connection.*Admins only/).waitFor();

    const member = await workspace.invite('member');
    const url = upstream.url.replace('127.0.0.1', 'localhost');
    await member.api('POST /servers', { label: 'mine', url, personal: true, defaultEffect: 'allow' });
    await member.api('POST /servers/mine/discover');
    const hers = await browser.openAs(member, '/servers/mine', PHONE);
    await row(hers, /pay.*By a rule for the whole workspace/)
      .getByRole('radio', { name: 'Block', checked: true })
      .waitFor();
    await workspace.api('PATCH /servers/bank', { availability: 'everyone' });
    expect((await member.request('GET /people/me/servers/bank/tools?effects=true')).status).toBe(400);
  },
  WALK_MS,
);
