import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { jest } from '@jest/globals';
import type { Page } from 'playwright-core';
import type { Stack } from '#launcher/stack/stack';
import { IdentityProvider } from '#testing/identity-provider';
import { sql } from '#testing/inspection';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { sharedStack, type StackInfo, startTestStack } from '#testing/test-stack';
import { requestJson } from '#testing/request-json';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import type { WireClient, WireReply } from '#testing/wire-client';
import { accessibilityFaults, ConsoleBrowser } from './console/console-browser.js';
import { button, heading, link, notice, PHONE } from './console/locators.js';
import { type PrefixProxy, startPrefixProxy } from './console/prefix-proxy.js';

// A browser suffers more than most from a busy machine.
jest.setTimeout(180_000);

const PASSWORD = 'correct horse battery';

let stack: Stack;
let proxy: PrefixProxy;
let browser: ConsoleBrowser;
let workspace: TestWorkspace;
let upstream: ScriptedUpstream;
let client: WireClient;
let callers: AbortController;

// A stack of their own, which holds a caller for as long as a person needs, and lies under a path behind a proxy.
beforeAll(async () => {
  proxy = await startPrefixProxy(() => stack.adminUrl);
  stack = await startTestStack({ env: { TOOLGATE_ADMIN_URL: proxy.url } });
  browser = await ConsoleBrowser.launch();
}, 120_000);
afterAll(() => Promise.all([browser?.close(), stack?.stop()]));

async function setUpWorkspace(on: StackInfo): Promise<void> {
  workspace = await TestWorkspace.create(on);
  await workspace.addServer('mail', upstream.url, { defaultEffect: 'review' });
  client = await workspace.client(['mail']);
}

beforeEach(async () => {
  callers = new AbortController();
  upstream = await ScriptedUpstream.start({ tools: { send: () => 'sent' } });
  await setUpWorkspace(stack);
});

afterEach(async () => {
  callers.abort();
  expect(await browser.closePages()).toEqual([]);
  expect(proxy.strayPaths.splice(0)).toEqual([]);
});

const newEmail = (): string => `${randomUUID()}@example.com`;

async function invite(email: string, role = 'admin', into = workspace): Promise<string> {
  return (await into.api('POST /invitations', { email, role })).url;
}

/** Resolves to the address of a new account. */
async function addPerson(role = 'admin', into = workspace): Promise<string> {
  const email = newEmail();
  const token = new URL(await invite(email, role, into)).hash.slice(1);
  const accepted = await requestJson(`${into.stack.adminUrl}/api/v1/invitations/accept`, undefined, 'POST', {
    token,
    name: 'Ada',
    password: PASSWORD,
  });
  expect(accepted.status).toBe(200);
  return email;
}

/** With the keyboard alone. */
async function signIn(page: Page, email: string): Promise<void> {
  await page.locator('input[type=email]:focus').waitFor();
  await page.keyboard.type(email);
  await page.keyboard.press('Tab');
  await page.keyboard.type(PASSWORD);
  await page.keyboard.press('Enter');
  await button(page, 'Sign out').waitFor();
}

async function openSignedIn(url: string, options = {}): Promise<Page> {
  const page = await browser.open(url, options);
  await signIn(page, await addPerson());
  return page;
}

/** Starts a call that waits for a decision. Its arguments are text, so that they can hold any number. */
async function startCall(
  args = '{"to":"grace"}',
  otherParams = '',
): Promise<{ id: string; url: string; reply: Promise<WireReply> }> {
  const message = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"mail__send","arguments":${args}${otherParams}}}`;
  const reply = client.post(message, { signal: callers.signal });
  // A call that its test leaves undecided is aborted.
  reply.catch(() => undefined);
  const { id, url } = await until(
    async () => (await workspace.api('GET /approvals?status=pending')).items[0],
  );
  return { id, url, reply };
}

describe('an invitation', () => {
  test('makes an account, signs it in, and works once', async () => {
    const email = newEmail();
    const url = await invite(email, 'power_user');
    const page = await browser.open(url, PHONE);
    await page.getByText('invited as a power user').waitFor();
    await page.getByLabel('Your name').fill('Ada Lovelace');
    await page.getByLabel('Password', { exact: true }).fill('eleven char');
    await button(page, 'Accept invitation').click();
    await notice(page, 'too short').waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);

    await page.getByLabel('Password', { exact: true }).fill(PASSWORD);
    await button(page, 'Accept invitation').click();
    await heading(page, 'Overview').waitFor();
    expect(page.url()).toBe(`${proxy.url}/workspaces/${workspace.id}`);
    expect(await page.evaluate("fetch('api/v1/session').then((answer) => answer.json())")).toMatchObject({
      email,
      name: 'Ada Lovelace',
    });
    expect(await page.evaluate('document.cookie')).toBe('');

    await page.goto(url);
    await heading(page, 'This invitation is not valid').waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);
  });

  test('asks someone who has an account for its password, and adds to their workspaces', async () => {
    const other = await TestWorkspace.create(stack);
    const email = await addPerson('member', other);
    const page = await browser.open(await invite(email));
    await page.getByLabel('Password', { exact: true }).fill('not the right password');
    expect(await page.getByLabel('Your name').count()).toBe(0);
    await button(page, 'Accept invitation').click();
    await notice(page, /password/i).waitFor();

    await page.getByLabel('Password', { exact: true }).fill(PASSWORD);
    await button(page, 'Accept invitation').click();
    await heading(page, 'Overview').waitFor();
    await page.getByRole('button', { name: `Workspace: ${workspace.id}` }).click();
    await page.getByRole('menuitem', { name: other.id }).click();
    await heading(page, 'My capabilities').waitFor();
    expect(await link(page, 'Servers').count()).toBe(0);

    await page.goto(`${proxy.url}/`);
    await page.waitForURL(`**/workspaces/${other.id}/capabilities`);
  });
});

describe('an approval link', () => {
  test('asks for a sign-in in place, and approving runs the waiting call', async () => {
    const email = await addPerson();
    const { url, reply } = await startCall();
    const page = await browser.open(url);
    await page.getByLabel('Email').fill(email);
    await page.getByLabel('Password', { exact: true }).fill('not the right password');
    await button(page, 'Sign in').click();
    await notice(page, /password/i).waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);

    await page.getByLabel('Password', { exact: true }).fill(PASSWORD);
    await button(page, 'Sign in').click();
    await heading(page, 'Approval request').waitFor();
    expect(page.url()).toBe(url);
    expect(await page.locator('dl').innerText()).toMatch(
      /Tool\s+send\s+Server\s+mail\s.*Agent\s+agent-1\s.*Expires\s+in \d+ (minutes|hour)/s,
    );
    expect(await accessibilityFaults(page)).toEqual([]);
    expect(upstream.requests()).toHaveLength(0);

    await button(page, 'Approve').press('Enter');
    expect((await reply).result.content[0].text).toBe('sent');
    await notice(page, `Approved by ${email}`).and(page.locator(':focus')).waitFor();
    await notice(page, 'The call ran').waitFor();
    expect(upstream.requests()).toHaveLength(1);
    expect(await button(page, 'Approve').count()).toBe(0);
    expect(await accessibilityFaults(page)).toEqual([]);
  });

  test('tells the agent the reason for a denial', async () => {
    const { url, reply } = await startCall();
    const page = await openSignedIn(url, PHONE);
    await button(page, 'Deny').click();
    await page.getByLabel('Reason').fill('Ask <b>Grace</b> first');
    expect(await accessibilityFaults(page)).toEqual([]);
    await button(page, 'Deny call').click();

    expect((await reply).raw).toContain('Ask <b>Grace</b> first');
    await notice(page, 'Reason: Ask <b>Grace</b> first').waitFor();
    expect(upstream.requests()).toHaveLength(0);
    expect(await accessibilityFaults(page)).toEqual([]);
  });

  test('"Always allow" lets the next call through unasked', async () => {
    const { url, reply } = await startCall();
    const page = await openSignedIn(url);
    await button(page, 'Always allow').click();
    await button(page, 'Approve and save rule').click();
    await notice(page, 'A new rule').waitFor();
    expect((await reply).result.content[0].text).toBe('sent');
    expect(await client.text('mail__send', { to: 'someone else' })).toBe('sent');
  });

  test('says so if "Always allow" approved the call but could not save the rule', async () => {
    const { id, url } = await startCall();
    const page = await openSignedIn(url);
    await page.route('**/decision', async (route) => {
      await workspace.api(`POST /approvals/${id}/decision`, { decision: 'approve' });
      await route.fulfill({ status: 503, json: { detail: 'The database is away.' } });
    });
    await button(page, 'Always allow').click();
    await button(page, 'Approve and save rule').click();
    await notice(page, /The rule may not have been saved.*The database is away/).waitFor();
  });

  test('shows markup as text, every digit, and what cannot be seen', async () => {
    const markup = '<img src=x onerror=alert(1)><script>alert(2)</script>';
    const { url } = await startCall(
      `{"body":"${markup}","id":9007199254740993,"file":"a\u202Efdp\\u0000.exe","long":"${'w'.repeat(300)}"}`,
    );
    const page = await openSignedIn(url, PHONE);
    const code = page.getByRole('code');
    const shown = await code.innerText();
    expect(shown).toContain(`"body": "${markup}",\n"id": 9007199254740993,`);
    expect(shown).toContain(String.raw`"a\u202Efdp\u0000.exe"`);
    expect(await code.locator('img, script').count()).toBe(0);
    await notice(page, '2 characters here are invisible').waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);
  });

  test('shows what a request carries beside its arguments', async () => {
    const page = await openSignedIn((await startCall('{}', ',"priority":"urgent"')).url);
    const others = page.getByRole('region', { name: 'Other parameters' });
    expect(await others.innerText()).toContain('"priority": "urgent"');
  });

  test('shows arguments of almost 8 MiB in parts, and offers them as a file', async () => {
    const args = `{"padding":"${'x'.repeat(8 * 1024 * 1024 - 1000)}","to":"mallory"}`;
    const page = await openSignedIn((await startCall(args)).url);
    await button(page, 'There is more: show part 2').click();
    await page.getByText(/^Part 2 of \d+/).waitFor();
    await button(page, 'Show the last part').click();
    await page.getByRole('code').getByText('"mallory"').waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);

    const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download').click()]);
    // Not `toBe`, whose report of a difference would be megabytes long.
    expect(readFileSync(await download.path(), 'utf8') === args).toBe(true);
  });

  test('follows a decision that is made elsewhere, without fetching the arguments again', async () => {
    const { id, url } = await startCall();
    const page = await openSignedIn(url);
    await button(page, 'Approve').waitFor();
    const fetched: string[] = [];
    page.on('request', (request) => fetched.push(request.url()));
    await workspace.api(`POST /approvals/${id}/decision`, { decision: 'deny', reason: 'Not today' });
    await notice(page, 'Not today').waitFor();
    expect(fetched.filter((each) => each.includes(`/approvals/${id}`))).toEqual([]);
    expect(await button(page, 'Approve').count()).toBe(0);
  });

  test('says when the request has expired', async () => {
    const { id, url } = await startCall();
    const page = await openSignedIn(url);
    await button(page, 'Approve').waitFor();
    await sql(stack.internals.databaseUrl, 'UPDATE executor.calls SET expires_at = now() WHERE id = $1', [
      id,
    ]);
    await notice(page, /Expired.*Nobody decided/).waitFor();
    expect(await button(page, 'Approve').count()).toBe(0);
    expect(await accessibilityFaults(page)).toEqual([]);
  });

  test('offers a member no "Always allow", and no decision where a rule demands someone else', async () => {
    const person = await addPerson('member');
    await workspace.api('PATCH /servers/mail', { availability: 'everyone' });
    client = await workspace.connect((await workspace.api('POST /keys', { kind: 'personal', person })).key);
    const page = await browser.open((await startCall()).url);
    await signIn(page, person);
    await button(page, 'Approve').waitFor();
    expect(await button(page, 'Always allow').count()).toBe(0);
    await button(page, 'Approve').click();
    await notice(page, 'The call ran').waitFor();

    await workspace.api('POST /rules', {
      connection: 'mail',
      target: '*',
      effect: 'review',
      approver: 'other',
    });
    await page.goto((await startCall('{"to":"alan"}')).url);
    await notice(page, 'Someone else must approve').waitFor();
    expect(await button(page, 'Deny').count()).toBe(1);
    expect(await button(page, 'Approve').count()).toBe(0);
  });

  test('says so when someone else was quicker', async () => {
    const { id, url } = await startCall();
    const page = await openSignedIn(url);
    await page.route('**/decision', async (route) => {
      await workspace.api(`POST /approvals/${id}/decision`, { decision: 'deny' });
      await route.continue();
    });
    await button(page, 'Approve').click();
    await notice(page, /Denied.*came too late/).waitFor();
  });

  test('shows nothing to someone of another workspace', async () => {
    const { url } = await startCall();
    const page = await openSignedIn(url);
    await page.getByRole('code').waitFor();
    await button(page, 'Sign out').click();
    await signIn(page, await addPerson('admin', await TestWorkspace.create(stack)));
    await heading(page, 'Workspace not found').waitFor();
    expect(await page.content()).not.toContain('grace');
  });

  test('can be tried again after a failure, and asks for a sign-in when the session ends', async () => {
    const { url } = await startCall();
    const page = await openSignedIn(url);
    await page.route('**/api/v1/workspaces/**', (route) => route.abort());
    await page.reload();
    await notice(page, 'could not be reached').waitFor();
    await page.unrouteAll();
    await button(page, 'Try again').click();
    await button(page, 'Approve').waitFor();

    await page.context().clearCookies();
    await heading(page, 'Sign in').waitFor();
  });
});

test('single sign-on is set up and ended with the admin key, which the browser does not keep', async () => {
  const provider = await IdentityProvider.start([`${proxy.url}/oauth/sso/callback`]);
  const page = await openSignedIn(`${proxy.url}/workspaces/${workspace.id}/settings?tab=sso`);
  await page.getByLabel('Admin key').fill('not-the-key');
  await button(page, 'Continue').click();
  await notice(page, 'not the admin key').waitFor();
  await page.getByLabel('Admin key').fill(` ${stack.adminKey} `);
  await button(page, 'Continue').click();
  await page.getByLabel('Name').fill('Example ID');
  await page.getByLabel('Issuer').fill(provider.issuer);
  await page.getByLabel('Client ID').fill(provider.clientId);
  await page.getByLabel('Client secret').fill(provider.clientSecret);
  await button(page, 'Add mapping').click();
  await page.getByLabel('Provider’s group').fill('staff');
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(page, 'Save').click();
  await button(page, 'Switch it on').click();
  await button(page, 'End it').waitFor();

  const saved = () => requestJson(`${stack.adminUrl}/api/v1/sso`, stack.adminKey, 'GET');
  expect((await saved()).body.mappings).toEqual([
    { providerGroup: 'staff', workspace: workspace.id, role: 'member', groups: [] },
  ]);
  const kept = JSON.stringify([
    await page.context().storageState(),
    await page.evaluate('({ ...sessionStorage })'),
    page.url(),
  ]);
  expect(kept + (await page.content())).not.toContain(stack.adminKey);
  await button(page, 'End it').click();
  await button(page.getByRole('dialog'), 'End it').click();
  await until(async () => (await saved()).status === 404);
});

test('with no proxy, the inbox lists requests as they come, and signing out ends the session', async () => {
  await setUpWorkspace(sharedStack());
  const page = await openSignedIn(`${workspace.stack.adminUrl}/workspaces/${workspace.id}/approvals`, PHONE);
  await page.getByText('Nothing is waiting').waitFor();
  const { url } = await startCall();
  await link(page, 'send').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await link(page, 'send').click();
  await heading(page, 'Approval request').waitFor();
  expect(page.url()).toBe(url);

  await button(page, 'Sign out').click();
  await heading(page, 'Sign in').waitFor();
  await page.reload();
  await heading(page, 'Sign in').waitFor();
});

describe('the registry', () => {
  const get = (path: string, accept = 'text/html'): Promise<Response> =>
    fetch(workspace.stack.adminUrl + path, { headers: { accept } });

  test('serves the page under a policy that forbids inline script and framing', async () => {
    const { headers } = await get('/');
    const policy = headers.get('content-security-policy')!;
    expect(policy.split('; ')).toEqual(
      expect.arrayContaining(["default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"]),
    );
    expect(policy).not.toContain('unsafe');
    expect((await get('/')).headers.get('content-security-policy')).not.toBe(policy);
    expect(headers.get('referrer-policy')).toBe('no-referrer');

    const page = await browser.open(`${proxy.url}/no/such/page`);
    await heading(page, 'Page not found').waitFor();
    await expect(page.addScriptTag({ content: 'window.ran = true' })).rejects.toThrow();
    await page.evaluate('new Promise(requestAnimationFrame)');
    expect(await browser.closePages()).toEqual(['CSP: script-src-elem inline']);
  });

  test.each([
    ['/api', 'text/html'],
    ['/api/v1/nothing', 'text/html'],
    ['/assets/gone.js', 'text/html'],
    ['/.well-known/oauth-authorization-server', 'application/json'],
  ])('does not answer %s with the page', async (path, accept) => {
    const response = await get(path, accept);
    expect(response.status).toBe(404);
    expect(await response.json()).toMatchObject({ code: 'not_found' });
  });
});
