import { serveOnLoopback } from '#testing/loopback-server';
import { TestWorkspace } from '#testing/test-workspace';
import { cliOf, saved } from './cli/cli-runner.js';
import { petApi } from './providers/pet-api.js';

let workspace, run, ok, json;

beforeEach(async () => {
  workspace = await TestWorkspace.create();
  ({ run, ok, json } = cliOf(workspace));
});

const pets = (version) => JSON.stringify(petApi('https://pets.example.com', version));
const fileWith = (openapi, picked = 'getPet') => `
providers:
  pets: { openapi: '${openapi}', risks: { addPet: destructive }, apiKey: { basic: false } }
accounts:
  pets: { provider: pets, auth: none, availability: everyone, listedOperations: { names: [${picked}] } }
agents:
  bot: { accounts: [pets] }
rules:
  - { connection: pets, target: 'risk:destructive', effect: block }
tests:
  - { caller: { agent: bot }, connection: pets, tool: 'POST /pets', expect: block }
`;

test('a document in a workspace file is tested, applied once, and replaces its provider when it changes', async () => {
  saved('pets.json', pets(1));
  const file = saved('pets.yaml', fileWith('pets.json'));
  await ok(`test ${file}`, { env: { TOOLGATE_KEY: 'unused' } });
  await ok(`apply ${file}`);
  expect(await ok(`apply ${file}`)).toContain('Nothing to change');

  saved('pets.yaml', fileWith('pets.json', 'listToys'));
  expect((await run(`apply ${file}`)).stderr).toContain('the provider has no operation "listToys"');
  saved('pets.json', pets(2));
  expect(await ok(`apply ${file} --force`)).toMatch(/DELETE \/pets\/\{id\}: .* -> undefined/);
  expect(await json('accounts operations pets --listed')).toMatchObject([{ id: 'listToys' }]);
  expect(await ok(`apply ${saved('export.yaml', await ok('export'))}`)).toContain('Nothing to change');
});

test('a URL in a workspace file is exported as such, and what it changes is held', async () => {
  let version = 1;
  const { origin } = await serveOnLoopback((_request, response) => response.end(pets(version)));
  const file = saved('url.yaml', fileWith(`${origin}/openapi.json`));
  await ok(`apply ${file}`);
  const exported = await ok('export');
  expect(exported).toContain(`openapi: ${origin}/openapi.json`);
  expect(await ok(`apply ${saved('export.yaml', exported)}`)).toContain('Nothing to change');

  version = 2;
  expect(await ok(`apply ${file}`)).toContain('3 changes held');
  expect(await ok(`apply ${file}`)).toMatch(/toolgate providers changes pets[^]*Nothing to change/);
  expect(await json('providers changes pets')).toHaveLength(3);
});

test("an import's notes name options, and not the API's fields", async () => {
  const document = { ...petApi('https://pets.example.com', 1), components: undefined };
  const file = saved('open.json', JSON.stringify(document));
  expect(await ok(`providers import ${file} --dry-run`)).toContain('Give --key-header');
});
