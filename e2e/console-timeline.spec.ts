import { randomUUID } from 'node:crypto';
import { jetstream } from '@nats-io/jetstream';
import { subjects } from '#contracts/subjects';
import { connectNats } from '#testing/inspection';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { accessibilityFaults, ConsoleBrowser } from './console/console-browser.js';
import { button, heading, link, notice, openDialog, PHONE, row } from './console/locators.js';

let browser: ConsoleBrowser;
let workspace: TestWorkspace;

beforeAll(async () => {
  browser = await ConsoleBrowser.launch();
});
afterAll(() => browser?.close());
beforeEach(async () => {
  workspace = await TestWorkspace.create();
  const tools = { read: () => 'the secret plan', dump: () => 'word '.repeat(20_000), post: () => 'posted' };
  await workspace.addServer('docs', (await ScriptedUpstream.start({ tools })).url, {
    availability: 'everyone',
  });
});
afterEach(async () => expect(await browser.closePages()).toEqual([]));

const readings = async () =>
  (await workspace.audit('kind=change')).filter(({ action }) => action === 'payload.read');

test("an admin has results kept, reads them from a person's timeline, and erases them", async () => {
  const [admin, ann] = await Promise.all([workspace.invite('admin'), workspace.invite('member')]);
  const page = await browser.openAs(admin, '/servers/docs?tab=settings');
  await page.getByLabel('Results in the audit log').selectOption('Of every call');
  await button(page, 'Save').click();
  await page.getByText('Server saved').waitFor();
  const client = await workspace.connect(await ann.personalKey());
  for (const tool of ['docs__read', 'docs__dump']) await client.call(tool);

  await link(page, 'Settings').click();
  await link(page, `Timeline of ${ann.email}`).waitFor();
  await link(page, `Timeline of ${ann.email}`).click();
  let details = await openDialog(page, 'read');
  expect(await readings()).toEqual([]);
  await button(details, 'Show the result').click();
  await details.getByText('the secret plan').waitFor();
  await page.keyboard.press('Escape');
  details = await openDialog(page, 'dump');
  await button(details, 'Show the result').click();
  await details.getByText(/only the beginning of 100,0\d\d bytes/).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.keyboard.press('Escape');

  const question = await openDialog(page, 'Erase payloads');
  await button(question, 'Erase payloads').click();
  await page.getByText('Of 2 audit records and 0 stored calls.').waitFor();
  await row(page, 'payloads.erased').waitFor();
  expect(await readings()).toHaveLength(2);
  details = await openDialog(page, 'read');
  await button(details, 'Show the result').click();
  await details.getByText('have been erased').waitFor();
}, 120_000);

test("on a phone, an approval leads to its agent's findings and marks, a page at a time", async () => {
  await workspace.api('POST /rules', {
    connection: 'docs',
    target: 'post',
    effect: 'review',
    name: 'Outbound',
  });
  const { name, key } = await workspace.addAgent(['docs'], { holdSeconds: 0 });
  const facts = { kind: 'call', phase: 'whole', workspace: workspace.id, agent: name, connection: 'docs' };
  const call = (more: object) => ({
    ...{ ...facts, id: randomUUID(), time: new Date().toISOString(), decision: 'allow', outcome: 'success' },
    ...more,
  });
  const finding = {
    inspectionId: randomUUID(),
    on: 'results',
    detector: 'secrets',
    count: 1,
    action: 'redact',
  };
  const records = [
    call({ tool: 'first' }),
    ...Array.from({ length: 50 }, () => call({ tool: 'read' })),
    call({
      ...{ tool: 'issue', labels: ['untrusted'], seen: ['private'], marked: ['untrusted'] },
      ...{ findings: [{ ...finding, place: 'content[0].text' }], resultDigest: '0' },
    }),
  ];
  const nats = await connectNats(workspace.stack.internals.natsUrl);
  await jetstream(nats).publish(subjects.audit, JSON.stringify(records));
  await nats.close();
  await (await workspace.connect(key)).call('docs__post');

  const { id } = await workspace.nextApproval();
  const page = await browser.openAs(await workspace.invite('power_user'), `/approvals/${id}`, PHONE);
  await link(page, `Timeline of ${name}`).click();
  await row(page, /issue.*Secrets.*Had seen private.*Marked the caller untrusted/).waitFor();
  await (
    await openDialog(page, 'issue')
  )
    .getByText('Only admins and auditors can read its result.')
    .waitFor();
  await page.keyboard.press('Escape');
  await button(page, 'Older').click();
  await row(page, 'first').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
}, 120_000);

test('a timeline can be denied, fail and be empty', async () => {
  const ann = await workspace.invite('member');
  const page = await browser.openAs(ann, '/timeline?person=bob@example.com');
  await heading(page, 'You cannot see this timeline').waitFor();
  await page.route('**/audit?*', (route) => route.fulfill({ status: 422, json: { detail: 'Not now.' } }));
  await page.goto(page.url().split('?')[0]!);
  await notice(page, 'This could not be loaded').waitFor();
  await page.unrouteAll();
  await button(page, 'Try again').click();
  await page.getByText('No calls are recorded').waitFor();
}, 120_000);
