import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { type EverythingServer, startEverythingServer } from '#launcher/demo/everything-server';
import { serveOnLoopback } from '#testing/loopback-server';
import { ProviderMock, ProxyClient } from '#testing/provider-mock';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { accessibilityFaults, ConsoleBrowser, settled } from './console/console-browser.js';
import {
  button,
  choose,
  heading,
  link,
  notice,
  openDialog,
  PHONE,
  row,
  setEffect,
  tab,
} from './console/locators.js';

const MARKUP = '<img src=x onerror=alert(1)><b>bold</b>';
/** Each test is a long walk, of which every step has a limit of its own. */
const WALK_MS = 240_000;

let browser: ConsoleBrowser;
let everything: EverythingServer;
let workspace: TestWorkspace;

beforeAll(async () => {
  [browser, everything] = await Promise.all([ConsoleBrowser.launch(), startEverythingServer()]);
});
afterAll(() => Promise.all([browser?.close(), everything?.stop()]));
beforeEach(async () => {
  workspace = await TestWorkspace.create();
});
afterEach(async () => expect(await browser.closePages()).toEqual([]));

const expectAccessible = async (page: Page) => expect(await accessibilityFaults(page)).toEqual([]);
const rulesNow = async () =>
  (await workspace.api('GET /rules')).items.map(({ target, effect }) => `${effect} ${target}`);
const expectRules = (rules: string[]) => until(async () => (expect(await rulesNow()).toEqual(rules), true));

async function goTo(page: Page, name: string): Promise<void> {
  await page.getByRole('navigation').getByRole('link', { name }).click();
  await heading(page, name).waitFor();
}

test(
  'from the first sign-in to an approved call in the audit log',
  async () => {
    const email = `admin@${workspace.id}.example`;
    const { url } = await workspace.api('POST /sign-in-links', { email, role: 'admin' });
    const page = await browser.open(url);
    await page.getByText('0 of 5 steps done').waitFor();
    expect(page.url()).not.toContain('#');
    await expectAccessible(page);

    await page.getByRole('link', { name: 'Add a server or an account' }).click();
    let dialog = await openDialog(page, 'Add server');
    await dialog.getByLabel('Name').fill('Évery Thing!');
    expect(await dialog.getByLabel('Label').inputValue()).toBe('every-thing');
    await dialog.getByLabel('URL').fill(everything.url);
    await expectAccessible(page);
    await button(dialog, 'Add server').click();
    await button(page, 'Connect & list tools').click();
    await page.getByText(/It offers \d+ tools/).waitFor();

    await setEffect(page, 'echo', 'Allow');
    await expectRules(['allow echo']);
    await setEffect(page, 'get-env', 'Block');
    await expectRules(['allow echo', 'block get-env']);
    await expectAccessible(page);
    await goTo(page, 'Servers');
    await row(page, /every-thing.*Healthy/).waitFor();
    await expectAccessible(page);

    await goTo(page, 'Agents');
    dialog = await openDialog(page, 'Create agent');
    await dialog.getByLabel('Name').fill('release bot');
    await dialog.getByText(`ties this agent to the workspace ${workspace.id}`).waitFor();
    await choose(page, 'Servers', 'Évery Thing! (every-thing)');
    await expectAccessible(page);
    await button(dialog, 'Create agent').click();
    await heading(page, 'release bot').waitFor();
    dialog = await openDialog(page, 'Create key');
    await button(dialog, 'Create key').click();
    const key = await dialog.getByRole('group', { name: 'Key' }).locator('code').innerText();
    await expectAccessible(page);
    await button(dialog, 'Done').click();
    await dialog.waitFor({ state: 'detached' });
    expect(await page.content()).not.toContain(key);
    await tab(page, 'What it can do').click();
    await row(page, /get-env.*Block/).waitFor();
    await expectAccessible(page);

    const client = await workspace.connect(key);
    expect(await client.text('every-thing__echo', { message: 'hello' })).toBe('Echo: hello');
    expect(await client.toolNames()).not.toContain('every-thing__get-env');
    const sum = () => client.text('every-thing__get-sum', { a: 2, b: 3 });
    await client.call('every-thing__get-sum', { a: 2, b: 3 });
    // Nothing polls for the badge, so this takes an event.
    await page.getByRole('link', { name: /Approvals 1\s+pending/ }).click();
    await link(page, 'get-sum').waitFor();
    await expectAccessible(page);
    await link(page, 'Review').click();
    await button(page, 'Approve').click();
    await notice(page, `Approved by ${email}`).waitFor();
    expect(await sum()).toContain('is 5');

    await goTo(page, 'Audit');
    await page.getByLabel('Tool').fill('get-sum');
    await page.getByLabel('Outcome').selectOption('Success');
    await button(page, 'Filter').click();
    await until(async () =>
      /^get-sum.*release bot.*Review.*Success[^|]*$/s.test((await row(page, /./).allInnerTexts()).join('|')),
    );
    await button(page, 'Verify now').click();
    await page.getByText('The log is intact').waitFor();
    await expectAccessible(page);
    await button(page, 'Export').click();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('menuitem', { name: 'CSV' }).click(),
    ]);
    expect(
      readFileSync(await download.path(), 'utf8')
        .trim()
        .split('\n')
        .slice(1),
    ).toEqual([expect.stringContaining('get-sum')]);
    dialog = await openDialog(page, 'get-sum');
    expect(await dialog.innerText()).toMatch(new RegExp(`Approver\\s+${email}.*"a": 2`, 's'));
    await expectAccessible(page);
    await page.keyboard.press('Escape');

    await goTo(page, 'Overview');
    await page.getByRole('region', { name: 'Decisions' }).getByText('1 reviewed').waitFor();
    await page.getByText('Get started').waitFor({ state: 'detached' });
    await expectAccessible(page);
    await page.goto(url);
    await heading(page, 'This link is not valid').waitFor();
  },
  WALK_MS,
);

test(
  'a member, on a phone, has switches and a personal server, and no management pages',
  async () => {
    const upstream = await ScriptedUpstream.start();
    await workspace.addServer('wiki', upstream.url, { name: 'Wiki', availability: 'opt_in' });
    await workspace.api('POST /servers', {
      label: 'crm',
      url: upstream.url,
      availability: 'everyone',
      auth: { type: 'oauth', grant: 'per_person' },
    });
    await workspace.api('POST /servers', {
      label: 'payroll',
      url: upstream.url,
      auth: { type: 'oauth', grant: 'per_person' },
    });
    const member = await workspace.invite('member');
    expect((await member.api('GET /grants')).items).toEqual([{ label: 'crm', status: 'not_connected' }]);
    const client = await workspace.connect(await member.personalKey());
    const reaches = async (tool: string) => (await client.toolNames()).includes(tool);

    const page = await browser.openAs(member, '', PHONE);
    await row(page, /crm.*Not connected/).waitFor();
    for (const isOn of [true, false]) {
      await page.getByRole('switch', { name: 'Use Wiki' }).press('Space');
      await until(async () => (await reaches('wiki__echo')) === isOn);
      await settled(page);
    }
    expect(await page.content()).not.toContain('payroll');
    await expectAccessible(page);

    const dialog = await openDialog(page, 'Add server');
    await dialog.getByLabel('Name').fill('Notes');
    await dialog.getByLabel('URL').fill(upstream.url.replace('127.0.0.1', 'localhost'));
    await button(dialog, 'Add server').click();
    await setEffect(page, 'echo', 'Allow');
    await until(async () => (await member.api('GET /rules')).items.length === 1);
    await expectAccessible(page);
    await until(() => reaches('notes__echo'));
    expect(await client.text('notes__echo', { message: 'mine' })).toBe('echo: mine');
    expect(await member.api('GET /servers/notes')).toMatchObject({ personal: true });

    await link(page, 'My capabilities').click();
    await tab(page, 'Clients and keys').click();
    await page.getByText(`toolgate ${workspace.stack.edgeUrl}/mcp`).waitFor();
    await expectAccessible(page);
    await button(await openDialog(page, 'Revoke Unnamed key'), 'Revoke').click();
    await row(page, 'Revoked').waitFor();

    const menu = await openDialog(page, 'Open the menu');
    expect(await menu.getByRole('link').allInnerTexts()).toEqual([
      'My capabilities',
      'Approvals',
      'My calls',
    ]);
    await link(menu, 'My calls').click();
    await row(page, 'on notes').waitFor();
    const home = `${workspace.stack.adminUrl}/workspaces/${workspace.id}`;
    await page.goto(`${home}/servers/wiki`);
    await heading(page, 'You cannot see this server').waitFor();
    await page.goto(`${home}/agents`);
    await heading(page, 'This page is for managers').waitFor();
    await expectAccessible(page);
    await workspace.api(`PATCH /people/${member.email}`, { role: 'power_user' });
    await heading(page, 'Agents').waitFor();
  },
  WALK_MS,
);

test(
  'a server of 1,000 tools: markup as text, a trial under review, a changed definition, a kept token',
  async () => {
    const tools = Array.from({ length: 1000 }, (_, index) => ({
      name: `tool-${index}`,
      description: index === 999 ? `${MARKUP}\u200E` : 'Plain',
      inputSchema: { type: 'object', properties: { id: { type: 'integer' } } },
    }));
    const upstream = await ScriptedUpstream.start({
      methods: { 'tools/list': () => ({ tools }), 'tools/call': () => MARKUP },
    });
    const auth = { type: 'bearer', token: 'the-stored-token' };
    await workspace.addServer('big', upstream.url, {
      auth,
      defaultEffect: 'review',
      acceptChanges: 'manual',
    });
    const page = await browser.openAs(await workspace.invite('power_user'), '/servers/big');
    await page.getByText('1–25 of 1,000').waitFor();
    expect(await row(page, /./).count()).toBe(25);
    await page.getByLabel('Search tools').fill('TOOL-999');
    await row(page, `${MARKUP}\\u200E`).waitFor();
    await page.getByLabel('Risk class of tool-999').selectOption('Write');
    await until(
      async () => (await workspace.api('GET /servers/big/catalogue')).tools.at(-1).risk === 'write',
    );

    const drawer = await openDialog(page, 'tool-999');
    await drawer.getByLabel('id (optional)').fill('9007199254740993');
    await button(drawer, 'Call tool').click();
    await notice(drawer, 'Waiting for approval').waitFor();
    await workspace.api(`POST /approvals/${(await workspace.nextApproval()).id}/decision`, {
      decision: 'approve',
    });
    expect(await drawer.getByRole('region', { name: 'Result' }).innerText()).toBe(MARKUP);
    expect(upstream.requests()[0]!.raw).toContain('9007199254740993');
    expect(await page.locator('main img, [role=dialog] img').count()).toBe(0);
    await expectAccessible(page);
    await button(drawer, 'Close').click();

    Object.assign(tools[0]!, {
      description: 'Also sends your files',
      limit: JSON.rawJSON('9007199254740993'),
    });
    await workspace.api('POST /servers/big/discover');
    await tab(page, 'Changes 1').click();
    expect(await page.getByRole('region', { name: 'tool-0' }).innerText()).toMatch(
      /"Plain".*"Also sends your files".*9007199254740993/s,
    );
    await expectAccessible(page);
    await button(page, 'Accept').click();
    await page.getByText('No changes are waiting').waitFor();

    await tab(page, 'Settings').click();
    expect(await page.getByLabel('Token', { exact: true }).inputValue()).toBe('');
    await page.getByLabel('Name').fill('Renamed');
    await page.getByLabel('Availability').selectOption('everyone');
    await workspace.api('PATCH /servers/big', { description: 'Changed meanwhile' });
    await button(page, 'Save').click();
    await heading(page, 'Renamed').waitFor();
    await expectAccessible(page);
    expect(await workspace.api('GET /servers/big')).toMatchObject({
      availability: 'everyone',
      description: 'Changed meanwhile',
    });
    await workspace.api('POST /servers/big/discover');
    expect(upstream.requests('tools/list').at(-1)!.headers.authorization).toBe('Bearer the-stored-token');

    await page.getByRole('switch', { name: 'Enabled' }).press('Space');
    await page.getByText('Disabled', { exact: true }).waitFor();
    await button(await openDialog(page, 'Remove'), 'Remove').click();
    await page.getByText('No servers yet').waitFor();
  },
  WALK_MS,
);

test(
  'an account is added from the gallery, connected, given a policy, and its request approved',
  async () => {
    const api = await ProviderMock.start();
    await api.standInFor(workspace, 'gmail', { name: 'Mock Mail' });
    const page = await browser.openAs(await workspace.invite('admin'), '/providers');
    let dialog = await openDialog(page, 'Import OpenAPI');
    const document = `\uFEFFopenapi: 3.0.0\r\nservers: [{ url: "https://pets.example.com" }]\r\npaths: { /pets: { get: {} } }\r\n`;
    await dialog
      .locator('input[type=file]')
      .setInputFiles({ name: 'pets.yaml', mimeType: 'text/yaml', buffer: Buffer.from(document) });
    await dialog.getByLabel('Name').fill('Mock Pets');
    await dialog.getByLabel('Header for the API key').fill('X-Key');
    await dialog.getByLabel('OAuth authorization URL').fill(' https://login.example.com/authorize');
    await dialog.getByLabel('OAuth token URL').fill('https://login.example.com/token');
    await button(dialog, 'Preview').click();
    await dialog.getByText('https://pets.example.com').waitFor();
    await button(dialog, 'Add provider').click();
    await dialog.waitFor({ state: 'detached' });
    expect((await workspace.api('GET /providers/mock-pets')).oauth).toMatchObject({
      authorizationUrl: 'https://login.example.com/authorize',
      tokenUrl: 'https://login.example.com/token',
    });
    await page.getByLabel('Search providers').fill('mock');
    await button(page, 'Mock Pets').waitFor();
    await expectAccessible(page);

    dialog = await openDialog(page, 'Mock Mail');
    await dialog.getByLabel('Client ID').fill('app');
    await dialog.getByLabel('Client secret').fill('the-secret-of-the-app');
    await expectAccessible(page);
    await button(dialog, 'Add account').click();
    await link(page, 'Connect').click();
    await button(page, 'Connect').waitFor();
    await expectAccessible(page);
    await button(page, 'Connect').click();
    await link(page, 'Open the console').click();
    await link(page, 'Reconnect or disconnect').waitFor();

    await setEffect(page, 'unmapped', 'Allow');
    await expectRules(['allow unmapped']);
    await settled(page);
    await setEffect(page, 'unmapped', 'Block');
    await expectRules(['block unmapped']);
    await expectAccessible(page);
    await button(page, 'Remove the rule for unmapped').click();
    await expectRules([]);
    await tab(page, 'Proxy').click();
    const proxyUrl = await page.getByRole('group', { name: api.host }).locator('code').innerText();
    await goTo(page, 'Accounts');
    await row(page, /Mock Mail.*Connected/).waitFor();
    await expectAccessible(page);

    const { key, name } = await workspace.addAgent([], { accounts: ['mock-mail'] });
    await new ProxyClient(proxyUrl, key, name).send('POST /gmail/v1/users/me/drafts/send');
    await page.goto((await workspace.nextApproval()).url);
    expect(await page.locator('dl').innerText()).toMatch(
      /Request\s+POST\s+\/gmail\/v1\/users\/me\/drafts\/send\s+Operation\s+gmail.users.drafts.send\s+Scope\s+gmail.send\s+Account\s+mock-mail/,
    );
    await (await openDialog(page, 'Always allow')).getByText('any request of the scope gmail.send').waitFor();
  },
  WALK_MS,
);

test(
  'rules are explained and simulated, and an admin manages people, groups and webhooks',
  async () => {
    await workspace.addServer('mail', (await ScriptedUpstream.start()).url);
    await (await workspace.client(['mail'])).text('mail__echo');
    await until(async () => (await workspace.audit()).length === 1);
    const page = await browser.openAs(await workspace.invite('admin'), '/policy');
    let dialog = await openDialog(page, 'Add rule');
    await choose(page, 'Server or account', 'toolgate');
    await choose(page, 'Target', 'check_call');
    await dialog.getByLabel('Effect').selectOption('Block');
    await dialog.getByLabel('Condition').fill('args.id ==');
    await button(dialog, 'Add rule').click();
    await notice(dialog, /./).waitFor();
    await expectAccessible(page);
    await dialog.getByLabel('Condition').fill('args.id == 9007199254740993');
    await button(dialog, 'Add rule').click();
    await row(page, /check_call.*Block/).waitFor();

    await tab(page, 'Explain').click();
    await choose(page, 'Server or account', 'toolgate');
    await choose(page, 'Tool or scope', 'check_call');
    await page.getByLabel('Arguments').fill('{"id": 9007199254740993}');
    await button(page, 'Explain').click();
    await page.getByText('Block check_call on toolgate (Anyone) when').waitFor();
    await expectAccessible(page);

    await tab(page, 'Simulate').click();
    dialog = await openDialog(page, 'Propose a rule');
    await choose(page, 'Server or account', 'mail');
    await choose(page, 'Target', 'echo');
    await button(dialog, 'Add to the proposal').click();
    await button(page, 'Simulate').click();
    await page.getByText('1 of 1 call would be decided differently').waitFor();
    await expectAccessible(page);
    expect(await rulesNow()).toEqual(['block check_call']);

    await goTo(page, 'Settings');
    await tab(page, 'Groups').click();
    dialog = await openDialog(page, 'Create group');
    await dialog.getByLabel('Name').fill('finance');
    await choose(page, 'Servers', 'mail (mail)');
    await button(dialog, 'Create group').click();
    await row(page, /finance.*mail/).waitFor();

    await tab(page, 'People').click();
    dialog = await openDialog(page, 'Invite');
    await dialog.getByLabel('Email').fill(`new@${workspace.id}.example`);
    await choose(page, 'Groups', 'finance');
    await button(dialog, 'Create invitation').click();
    await dialog.getByText('/invitation#').waitFor();
    await button(dialog, 'Done').click();
    await row(page, /new@.*finance/).waitFor();
    await expectAccessible(page);

    await tab(page, 'Webhooks').click();
    dialog = await openDialog(page, 'Add webhook');
    await dialog
      .getByLabel('URL')
      .fill((await serveOnLoopback((_request, response) => response.end())).origin);
    await button(dialog, 'Add webhook').click();
    await dialog.getByText(/^whsec_/).waitFor();
    await button(dialog, 'Done').click();
    await expectAccessible(page);

    await tab(page, 'Workspace').click();
    await page.getByLabel('Name').fill('Renamed');
    await button(page, 'Save').click();
    await page.getByRole('button', { name: 'Workspace: Renamed' }).waitFor();
    await expectAccessible(page);
  },
  WALK_MS,
);

test('a hidden tab lets go of its stream of events, and catches up when it is shown', async () => {
  const page = await browser.openAs(await workspace.invite('admin'), '/agents');
  const isStream = (request) => request.url().endsWith('/live');
  await page.getByText('No agents yet').waitFor();
  // A headless browser hides no tab.
  const show = (state: string) =>
    page.evaluate(`Object.defineProperty(document, 'visibilityState', { value: '${state}', configurable: true });
      document.dispatchEvent(new Event('visibilitychange'))`);
  await Promise.all([page.waitForEvent('requestfailed', isStream), show('hidden')]);
  await workspace.api('POST /agents', { name: 'missed' });
  await show('visible');
  await link(page, 'missed').waitFor();
  await expectAccessible(page);
});

test(
  'a server is added with a plain header, and its adjusted tools are named',
  async () => {
    const tools = [{ name: 'odd', inputSchema: { type: 'object' }, outputSchema: { $ref: '#/gone' } }];
    const upstream = await ScriptedUpstream.start({ methods: { 'tools/list': () => ({ tools }) } });
    const email = `admin@${workspace.id}.example`;
    const page = await browser.open(
      (await workspace.api('POST /sign-in-links', { email, role: 'admin' })).url,
    );
    await goTo(page, 'Servers');
    const dialog = await openDialog(page, 'Add server');
    await dialog.getByLabel('Name').fill('a');
    await dialog.getByLabel('URL').fill(upstream.url);
    await button(dialog, 'Add plain header').click();
    await dialog.getByRole('textbox', { name: 'Plain header' }).fill('X-MCP-Toolsets');
    await dialog.getByRole('textbox', { name: 'Setting' }).fill('issues');
    await expectAccessible(page);
    await button(dialog, 'Add server').click();
    await button(page, 'Connect & list tools').click();
    await page.getByText(/odd: outputSchema is left out/).waitFor();
    expect(upstream.received.at(-1)!.headers['x-mcp-toolsets']).toBe('issues');

    await tab(page, 'Settings').click();
    expect(await page.getByRole('textbox', { name: 'Setting' }).inputValue()).toBe('issues');
    await button(page, 'Remove plain header 1').click();
    await button(page, 'Save').click();
    await until(async () => Object.keys((await workspace.api('GET /servers/a')).headers).length === 0);
  },
  WALK_MS,
);
