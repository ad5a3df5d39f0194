import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { accessibilityFaults, ConsoleBrowser } from './console/console-browser.js';
import { button, openDialog, tab } from './console/locators.js';

let browser;
beforeAll(async () => {
  browser = await ConsoleBrowser.launch();
});
afterAll(() => browser?.close());
afterEach(async () => expect(await browser.closePages()).toEqual([]));

test("a server's tool is shaped, tried as models see it, and unshaped", async () => {
  const workspace = await TestWorkspace.create();
  const inputSchema = {
    type: 'object',
    properties: { id: { type: 'integer' }, title: { type: 'string' } },
    required: ['id'],
  };
  const upstream = await ScriptedUpstream.start({
    methods: {
      'tools/list': () => ({ tools: [{ name: 'create', inputSchema }] }),
      'tools/call': () => 'It is filed',
    },
  });
  await workspace.addServer('up', upstream.url, { availability: 'everyone' });
  const page = await browser.openAs(await workspace.invite('admin'), '/servers/up');
  await button(page, 'create').click();
  const drawer = page.getByRole('dialog');
  await tab(drawer, 'Shape').click();
  await drawer.getByLabel('Name for models').fill('file_bug');
  await drawer.getByLabel('Fixed arguments').fill('{"idd": 1}');
  await button(drawer, 'Save shape').click();
  await drawer.getByText('Did you mean "id"?').waitFor();
  await drawer.getByLabel('Save it although').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await drawer.getByLabel('Fixed arguments').fill('{"id": 9007199254740993}');
  await button(drawer, 'Save shape').click();
  await button(drawer, 'Remove shape').waitFor();
  expect(await drawer.getByLabel('Fixed arguments').inputValue()).toContain('9007199254740993');

  await tab(drawer, 'Try it').click();
  await drawer.getByText('up__file_bug').first().waitFor();
  await button(drawer, 'Call tool').click();
  await drawer.getByText('It is filed').first().waitFor();
  expect(upstream.requests()[0].raw).toContain('{"id":9007199254740993}');
  await page.keyboard.press('Escape');

  await button(await openDialog(page, 'Edit the shape of create'), 'Remove shape').click();
  await button(page.getByRole('dialog', { name: 'Remove this shape?' }), 'Remove shape').click();
  await page.getByText('Shaped tools').waitFor({ state: 'detached' });
});

test("an account's operation is shaped", async () => {
  const workspace = await TestWorkspace.create();
  await workspace.api('POST /providers', {
    ...{ id: 'hub', name: 'Hub', hosts: ['hub.example'], scopes: { issues: { risk: 'read' } } },
    endpoints: {
      'GET /{owner}/issues': {
        scope: 'issues',
        name: 'issues/list',
        operation: { parameters: [{ name: 'owner', in: 'path', schema: {} }] },
      },
    },
  });
  await workspace.api('POST /accounts', { provider: 'hub', label: 'hub', auth: { type: 'none' } });
  const page = await browser.openAs(await workspace.invite('admin'), '/accounts/hub');
  await tab(page, 'Operations').click();
  const dialog = await openDialog(page, 'Shape issues/list');
  await dialog.getByLabel('Fixed arguments').fill('{"owner": "acme"}');
  await button(dialog, 'Save shape').click();
  await page.getByText('{"owner":"acme"}').waitFor();
  await dialog.waitFor({ state: 'detached' });
  expect(await accessibilityFaults(page)).toEqual([]);
});
