import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { isGraphqlEndpoint, splitEndpoint, VARIABLE } from '#contracts/endpoint';
import { providerSchema } from '#contracts/provider';
import { EndpointMap } from '#policy/http/endpoint-map';
import { readPath } from '#policy/request-path';
import { faultsOfProviderFile } from '#testing/provider-checks';

const read = (file) => readFileSync(new URL(`../../${file}`, import.meta.url), 'utf8');
const ids = readdirSync(new URL('../../providers', import.meta.url))
  .filter((file) => file.endsWith('.json'))
  .map((file) => file.replace(/\.json$/, ''));
const documented = read('docs/reference/providers.md').replace(/ +/g, ' ');

function countOfOperations(id) {
  const file = `providers/operations/${id}.json`;
  return existsSync(new URL(`../../${file}`, import.meta.url))
    ? Object.keys(JSON.parse(read(file))).length
    : 0;
}

test.each(ids)('%s is valid and consistent, and the manual counts it rightly', (id) => {
  const text = read(`providers/${id}.json`);
  expect(faultsOfProviderFile(id, text)).toEqual([]);

  const provider = providerSchema.parse(JSON.parse(text));
  const entries = Object.entries(provider.endpoints);
  const ungoverned = entries.filter(([key, { scope }]) => {
    if (isGraphqlEndpoint(key)) return false;
    const { methods, path } = splitEndpoint(key);
    const request = {
      method: methods[0],
      path: readPath(path.replace(VARIABLE, '17')),
      query: new URLSearchParams(),
    };
    const governing = EndpointMap.of(provider).scopesOf(request);
    return governing.length === 0 || governing.some(({ name }) => name !== scope);
  });
  expect(ungoverned).toEqual([]);
  expect(documented).toContain(
    `| ${provider.name} | \`${id}\` | ${entries.length} | ${Object.keys(provider.scopes).length} | ${countOfOperations(id)} |`,
  );
});

test('the check of a file can fail', () => {
  const file = JSON.parse(read('providers/gmail.json'));
  const faultsWith = (endpoints) =>
    faultsOfProviderFile(
      'gmail',
      JSON.stringify({ ...file, endpoints: { ...file.endpoints, ...endpoints } }),
    );
  expect(faultsWith({ 'DELETE /x': { scope: 'gmail.readonly' } })).toEqual([
    'DELETE /x: must be destructive',
  ]);
  expect(faultsWith({ 'GET /gmail/v1/users/{x}/profile': { scope: 'gmail.send' } })).toEqual([
    expect.stringContaining('matches the same'),
  ]);
});
