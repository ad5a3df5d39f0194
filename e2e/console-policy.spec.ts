import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { accessibilityFaults, ConsoleBrowser, settled } from './console/console-browser.js';
import { button, choose, notice, openDialog, PHONE, row, setEffect, tab } from './console/locators.js';

const WALK_MS = 240_000;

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
  await workspace.addServer('bank', upstream.url, { defaultEffect: null, availability: 'everyone' });
});
afterEach(async () => expect(await browser.closePages()).toEqual([]));

const rulesNow = async () =>
  (await workspace.api('GET /rules')).items.map(({ target, effect }) => `${effect} ${target}`);
const expectRules = (rules: string[]) => until(async () => (expect(await rulesNow()).toEqual(rules), true));

test(
  'on a tool, moving the focus saves nothing, choosing what is inherited does, and a trial keeps what was typed',
  async () => {
    const page = await browser.openAs(await workspace.invite('admin'), '/servers/bank');
    const writes: string[] = [];
    page.on('request', (sent) => sent.method() !== 'GET' && writes.push(sent.method()));
    const press = async (...keys: string[]) => {
      for (const key of keys) await page.keyboard.press(key);
    };

    await page.getByLabel('Risk class of pay').focus();
    await press('ArrowDown', 'w');
    await page.getByText('Press Enter to save').waitFor();
    await press('Tab', 'ArrowDown', 'ArrowDown', 'ArrowLeft');
    expect(await page.locator(':focus').innerText()).toBe('Block');
    expect(await page.getByLabel('Risk class of pay').inputValue()).toBe('');
    await press('Space');
    await expectRules(['block pay']);
    expect(writes).toEqual(['POST']);

    await page.getByLabel('Risk class of look').focus();
    await press('ArrowDown', 'Enter');
    await until(async () => (await workspace.api('GET /servers/bank')).risks.look === 'read');
    await setEffect(page, 'look', 'Review');
    await expectRules(['block pay', 'review look']);
    await settled(page);
    expect(await accessibilityFaults(page)).toEqual([]);

    const drawer = await openDialog(page, 'look');
    const asJson = drawer.getByRole('switch');
    await asJson.click();
    await drawer.getByLabel('Arguments', { exact: true }).fill('{"typed": 1}');
    await asJson.click();
    await asJson.click();
    await button(drawer, 'Call tool').click();
    const { id } = await workspace.nextApproval();
    await workspace.api(`POST /approvals/${id}/decision`, { decision: 'approve' });
    await drawer.getByText('The tool answered').waitFor();
    expect(upstream.requests()[0]!.message.params.arguments).toEqual({ typed: 1 });
  },
  WALK_MS,
);

test(
  'a proposal comes into force as it was simulated, and an allow that restricts nothing says so',
  async () => {
    await workspace.api('POST /rules', { connection: 'bank', target: 'look', effect: 'allow' });
    await (await workspace.client([])).call('bank__look');
    const page = await browser.openAs(await workspace.invite('admin'), '/policy?tab=simulate');
    const allowOnlyWhen = async (opener: string, target: string, submit: string) => {
      const dialog = await openDialog(page, opener);
      await choose(page, 'Server or account', 'bank');
      await choose(page, 'Target', target);
      await dialog.getByLabel('Effect').selectOption('Allow');
      await dialog.getByLabel('Condition').fill('args.cents < 100');
      await button(dialog, submit).click();
    };
    await allowOnlyWhen('Propose a rule', 'pay', 'Add to the proposal');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await choose(page, 'Rules to leave out', 'Allow look on bank (Anyone)');
    await page.getByLabel('The workspace’s default').selectOption('Allow');
    await tab(page, 'Rules').click();
    await tab(page, 'Simulate').click();
    await button(page, 'Simulate').click();
    await button(page, 'Review the other calls').click();
    await page.getByText('Add 2 rules.').waitFor();

    await workspace.api('PATCH /servers/bank/risks', { pay: 'write' });
    await button(page, 'Put into force').click();
    await notice(page, 'The policy has changed since the simulation').waitFor();
    expect(await rulesNow()).toEqual(['allow look']);
    await button(page, 'Simulate').click();
    await notice(page, 'The policy has changed since the simulation').waitFor({ state: 'detached' });
    await button(page, 'Put into force').click();
    await expectRules(['allow pay', 'review pay']);
    expect((await workspace.api('GET')).defaultEffect).toBe('allow');

    await tab(page, 'Rules').click();
    await allowOnlyWhen('Add rule', 'look', 'Add rule');
    await notice(page, 'This rule restricts nothing').waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);
    await button(page, 'Block the other calls').click();
    await expectRules(['allow pay', 'review pay', 'allow look', 'block look']);
  },
  WALK_MS,
);

test(
  "a manager governs a per-person server without an account, and a member is offered their tools' names",
  async () => {
    const [manager, person] = await Promise.all([workspace.invite('admin'), workspace.invite('power_user')]);
    await workspace.api('PATCH', { tokenForwardingOrigins: [new URL(upstream.url).origin] });
    await workspace.api('POST /servers', {
      label: 'own',
      url: upstream.url,
      auth: { type: 'forward_user_token' },
    });
    const credentials = { cookie: person.cookie, 'x-toolgate-user-token': 'their-token' };
    await workspace.api('POST /servers/own/discover', undefined, credentials);
    await setEffect(await browser.openAs(manager, '/servers/own'), 'pay', 'Block');
    await expectRules(['block pay']);

    await workspace.api(`PATCH /people/${person.email}`, { role: 'member' });
    const page = await browser.openAs(person, '/capabilities?tab=limits', PHONE);
    const dialog = await openDialog(page, 'Add rule');
    await choose(page, 'Server or account', 'bank');
    await choose(page, 'Target', 'pay');
    await button(dialog, 'Add rule').click();
    await row(page, /pay.*Only you/).waitFor();
  },
  WALK_MS,
);

test('explain works by keyboard, and answers a new question while the last is still under way', async () => {
  const page = await browser.openAs(await workspace.invite('admin'), '/policy?tab=explain');
  const answer = Promise.withResolvers();
  await page.route('**/explain', (route) => answer.promise.then(() => route.continue()));
  await settled(page);
  await page.getByLabel('Server or account').and(page.locator('input')).pressSequentially('bank');
  await page.getByRole('option', { name: 'bank' }).waitFor();
  for (const key of ['ArrowDown', 'Enter', 'Tab']) await page.keyboard.press(key);
  await page.keyboard.type('pa\n');
  await page.keyboard.type('y\n');
  answer.resolve();
  await page.getByRole('heading', { name: 'Decision', exact: true }).waitFor({ timeout: 15_000 });
});
