// node tools/run.mjs tools/providers/generate.mjs [--keep-map] ID FILE...
// Rewrites the endpoints of providers/ID.json from the vendor's API description, which its `sources` name.
// With --keep-map no endpoint comes, goes or changes its scope: for a description of another date than the map's.
//
// recipes/ID.mjs exports `classify(operation)`: the governing scope, `{ scope, risk, description }` for one that is
// not in the file yet, or nothing to leave the operation unmapped. It may export `operations(files)` to read another
// format than OpenAPI or to adjust paths, and `additions`, endpoints that the description lacks.
// If it exports `typed(operation)`, those that pass get their parameters, in providers/operations/ID.json.
//
// Labels are kept in the file. A new scope gets all three, until somebody narrows them there.
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { format, resolveConfig } from 'prettier';
import { shapeOf, splitEndpoint } from '#contracts/endpoint';
import { BUILT_IN_LABELS } from '#contracts/marks';
import { faultsOfProviderFile } from '#testing/provider-checks';
import { openApiOperations } from './formats/openapi.mjs';
import { writeOperations } from './operations-file.mjs';

const { values, positionals } = parseArgs({
  options: { 'keep-map': { type: 'boolean' } },
  allowPositionals: true,
});
const [id, ...files] = positionals;
const target = new URL(`../../providers/${id}.json`, import.meta.url);
const {
  classify,
  operations = openApiOperations,
  additions = {},
  typed,
} = await import(`./recipes/${id}.mjs`);
const provider = JSON.parse(readFileSync(target, 'utf8'));

const found = new Map();
const all = await operations(files);
for (const operation of all) {
  const verdict = classify(operation);
  if (!verdict) continue;
  const { scope, ...facts } = typeof verdict === 'string' ? { scope: verdict } : verdict;
  if (facts.risk)
    provider.scopes[scope] ??= { risk: facts.risk, labels: BUILT_IN_LABELS.toSorted(), ...facts };
  if (facts.risk && facts.risk !== provider.scopes[scope].risk)
    throw new Error(`${scope} has two risk classes`);
  const { method, path, name } = operation;
  const shape = `${shapeOf(path)} ${method}`;
  if (found.has(shape) && found.get(shape)[1].scope !== scope) throw new Error(`${shape} has two scopes`);
  if (!found.has(shape)) found.set(shape, [`${method} ${path}`, { scope, name }, operation]);
}

const sorted = [...found.keys()].sort().map((shape) => found.get(shape));
const foundAt = (key) => found.get(`${shapeOf(splitEndpoint(key).path)} ${splitEndpoint(key).methods}`)?.[2];
if (!values['keep-map']) provider.endpoints = { ...Object.fromEntries(sorted), ...additions };
else
  for (const [key, endpoint] of Object.entries(provider.endpoints))
    endpoint.name = foundAt(key)?.name ?? endpoint.name;
const used = new Set(Object.values(provider.endpoints).map(({ scope }) => scope));
provider.scopes = Object.fromEntries(Object.entries(provider.scopes).filter(([scope]) => used.has(scope)));

const text = await format(JSON.stringify(provider), { ...(await resolveConfig(target)), parser: 'json' });
writeFileSync(target, text);
const described = Object.keys(provider.endpoints)
  .map((key) => [key, foundAt(key)])
  .filter(([, operation]) => operation?.describe && typed?.(operation));
if (typed) await writeOperations(provider, described);
const faults = faultsOfProviderFile(id, text);
const counts = `${Object.keys(provider.endpoints).length} endpoints from ${all.length} operations, ${described.length} with parameters`;
console.log([`${id}: ${counts}`, ...faults].join('\n'));
process.exitCode = faults.length > 0 ? 1 : 0;
