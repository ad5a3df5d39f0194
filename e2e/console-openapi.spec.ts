import { serveOnLoopback } from '#testing/loopback-server';
import { TestWorkspace } from '#testing/test-workspace';
import { accessibilityFaults, ConsoleBrowser } from './console/console-browser.js';
import { button, choose, notice, openDialog, row, tab } from './console/locators.js';
import { largeApi, petApi } from './providers/pet-api.js';

const ORIGIN = 'https://pets.example.com';
let browser, workspace, ann;

beforeAll(async () => {
  browser = await ConsoleBrowser.launch();
});
afterAll(() => browser?.close());
beforeEach(async () => {
  workspace = await TestWorkspace.create();
  ann = await workspace.invite('admin');
});
afterEach(async () => expect(await browser.closePages()).toEqual([]));

test('an API is imported from its URL with another class, imported again, and its changes accepted', async () => {
  let version = 1;
  const { origin } = await serveOnLoopback((_request, response) => {
    const document = petApi(ORIGIN, version);
    document.paths['/broken'] = { $ref: '#/nowhere' };
    response.end(JSON.stringify(document));
  });
  const page = await browser.openAs(ann, '/providers');
  const gallery = page.url();
  let dialog = await openDialog(page, 'Import OpenAPI');
  await dialog.getByText('URL', { exact: true }).click();
  await dialog.getByLabel('Document URL').fill(`${origin}/openapi.json`);
  await button(dialog, 'Preview').click();
  await dialog.getByLabel('Risk class of addPet').selectOption('destructive');
  expect(await accessibilityFaults(page)).toEqual([]);
  await tab(dialog, 'Left out').click();
  await row(dialog, 'leads nowhere').waitFor();
  await button(dialog, 'Add provider').click();

  dialog = await openDialog(page, 'Pet store');
  await dialog.getByLabel('Authentication').selectOption('none');
  await button(dialog, 'Add account').click();
  await tab(page, 'Operations').click();
  await row(page, 'addPet').waitFor();
  const { items } = await workspace.api('GET /accounts/pet-store/operations?search=addPet');
  expect(items).toMatchObject([{ risk: 'destructive' }]);

  version = 2;
  await workspace.api('POST /rules', { connection: 'pet-store', target: 'destructive', effect: 'block' });
  await workspace.api('PATCH /accounts/pet-store/risks', { 'operation:deletePet': 'write' });
  await page.goto(gallery);
  dialog = await openDialog(page, 'Import again: Pet store');
  await button(dialog, 'Preview').click();
  await notice(dialog, 'the changes are held').waitFor();
  await button(dialog, 'Import again').click();
  await button(dialog.getByRole('region', { name: 'listToys' }), 'Accept').click();
  await button(dialog, 'Accept all 2').waitFor();
  await page.keyboard.press('Escape');

  await page.getByRole('link', { name: 'Overview' }).click();
  await page.getByText('Pet store has changed 2 operations').click();
  await page.getByRole('group', { name: 'After' }).getByText('List all pets').waitFor();
  dialog = await openDialog(page, 'Accept all 2');
  await dialog.getByText('a risk class names operation:deletePet').waitFor();
  await button(dialog, 'Accept anyway').click();
  await page.getByText('No changes are waiting').waitFor();
});

test('of a thousand operations, some are picked by tag and by name', async () => {
  await workspace.api('POST /providers/import?operations=false', { document: largeApi(ORIGIN, 1000) });
  await workspace.api('POST /accounts', { provider: 'things', auth: { type: 'none' } });
  const page = await browser.openAs(ann, '/accounts/things?tab=operations');
  await page.getByText('Listed as tools: 0 of 1,000').waitFor();
  const dialog = await openDialog(page, 'Choose tools');
  await choose(page, 'By tag', 'area99 (10)');
  await choose(page, 'By name', 'getThing500');
  await dialog.getByText('11 operations picked').waitFor();
  await button(dialog, 'Save').click();
  await page.getByText('Listed as tools: 11 of 1,000').waitFor();
  await page.getByLabel('Show only').selectOption('listed');
  const thing = row(page, 'getThing500');
  await thing.getByLabel('Risk class of getThing500').selectOption('destructive');
  await thing.getByText('Suggested: read').waitFor();
  await thing.getByText('Block', { exact: true }).click();
  await thing.getByText('Its own rule').waitFor();
  const asked = { connection: 'things', target: 'operation:getThing500', person: ann.email };
  await workspace.api('PATCH /accounts/things', { availability: 'everyone' });
  expect(await workspace.api('POST /policy/explain', asked)).toMatchObject({
    effect: 'block',
    risk: 'destructive',
    operation: 'getThing500',
  });
});
