import { jest } from '@jest/globals';
import { requestJson } from '#testing/request-json';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { accessibilityFaults, ConsoleBrowser } from './console/console-browser.js';
import { button, notice, openDialog, PHONE, row, tab } from './console/locators.js';

jest.setTimeout(120_000);

let browser, workspace, agent;

beforeAll(async () => {
  browser = await ConsoleBrowser.launch();
});
afterAll(() => browser?.close());
beforeEach(async () => {
  workspace = await TestWorkspace.create();
  const upstream = await ScriptedUpstream.start({ tools: { refund: () => 'refunded', look: () => 'seen' } });
  await workspace.addServer('pay', upstream.url, { defaultEffect: 'review' });
  await workspace.api('POST /groups', { name: 'Finance' });
  await workspace.api('POST /rules', {
    ...{ connection: 'pay', target: 'refund', effect: 'review', approvers: { group: 'Finance', count: 2 } },
    ...{ name: 'Large refunds', message: 'Check the order first.' },
  });
  agent = await workspace.addAgent(['pay']);
});
afterEach(async () => expect(await browser.closePages()).toEqual([]));

async function ask(tool) {
  const call = { tool: `pay__${tool}`, arguments: { order: crypto.randomUUID() }, async: true };
  return (await requestJson(`${workspace.stack.edgeUrl}/v1/calls`, agent.key, 'POST', call)).body.id;
}

test('a member of the group reads the rule, approves, and sees the second approval come', async () => {
  const ann = await workspace.invite('member', ['Finance']);
  const id = await ask('refund');
  const page = await browser.openAs(ann, `/approvals/${id}`, PHONE);
  await page
    .getByRole('note')
    .filter({ hasText: /Large refunds.*Check the order first/ })
    .waitFor();
  await notice(page, 'This group has too few people').waitFor();
  await button(page, 'Approve').click();
  await notice(page, 'You have approved this call already').waitFor();
  await page.getByText('1 missing').waitFor();
  expect([await button(page, 'Approve').count(), await accessibilityFaults(page)]).toEqual([0, []]);

  const bob = await workspace.invite('member', ['Finance']);
  await bob.api(`POST /approvals/${id}/decision`, { decision: 'approve' });
  await notice(page, `Approved by ${ann.email}, ${bob.email}`).waitFor();
});

test('the inbox is filtered, and what is selected is denied at once', async () => {
  const admin = await workspace.invite('admin');
  const [refund] = [await ask('refund'), await ask('look'), await ask('look')];
  const page = await browser.openAs(admin, '/approvals');
  await row(page, '2 of Finance (too few people)').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await tab(page, 'Waiting for me').click();
  await until(async () => (await row(page, 'pay').count()) === 2);
  await tab(page, 'Pending').click();
  await row(page, 'refund').getByRole('checkbox').check();
  await page.getByLabel('Tool').fill('look');
  await button(page, 'Filter').click();
  await row(page, 'refund').waitFor({ state: 'detached' });
  await page.getByLabel('Select this page').check();
  const dialog = await openDialog(page, 'Deny selected');
  await dialog.getByLabel('Reason').fill('A loop.');
  await button(dialog, 'Deny 2 calls').click();
  await page.getByText('No approval matches').waitFor();
  expect((await workspace.api('GET /approvals?status=pending')).items).toMatchObject([{ id: refund }]);
});

test('a call is allowed for a time, and an agent is given its own times', async () => {
  const admin = await workspace.invite('admin');
  const id = await ask('look');
  const page = await browser.openAs(admin, `/approvals/${id}`);
  const dialog = await openDialog(page, 'Allow for a time');
  await dialog.getByLabel('15 minutes').check();
  await button(dialog, 'Approve and save rule').click();
  await notice(page, 'for the time that you chose').waitFor();
  const { expiresAt } = (await workspace.api('GET /rules')).items.find(({ fromApproval }) => fromApproval);
  expect(Math.round((Date.parse(expiresAt) - Date.now()) / 300_000)).toBe(3);

  await page.goto(page.url().replace(`approvals/${id}`, `agents/${agent.name}`));
  await page.getByLabel('Seconds that a caller is held').fill('0');
  await page.getByLabel('Seconds until an approval expires').fill('600');
  await button(page, 'Save').click();
  await page.getByText('Agent saved').waitFor();
  expect(await workspace.api(`GET /agents/${agent.name}`)).toMatchObject({
    holdSeconds: 0,
    approvalExpirySeconds: 600,
  });
});
