// node tools/run.mjs tools/providers/generate.mjs ID FILE...
// Rewrites the endpoints of providers/ID.json from the vendor's API description, which its `sources` name.
//
// recipes/ID.mjs exports `classify(operation)`: the governing scope, `{ scope, risk, description }` for one that is
// not in the file yet, or nothing to leave the operation unmapped. It may export `operations(files)` to read another
// format than OpenAPI or to adjust paths, and `additions`, endpoints that the description lacks.
//
// Labels are kept in the file. A new scope gets all three, until somebody narrows them there.
import { readFileSync, writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { shapeOf } from '#contracts/endpoint';
import { BUILT_IN_LABELS } from '#contracts/marks';
import { faultsOfProviderFile } from '#testing/provider-checks';
import { openApiOperations } from './formats/openapi.mjs';

const [id, ...files] = process.argv.slice(2);
const target = new URL(`../../providers/${id}.json`, import.meta.url);
const { classify, operations = openApiOperations, additions = {} } = await import(`./recipes/${id}.mjs`);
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
  if (!found.has(shape)) found.set(shape, [`${method} ${path}`, { scope, name }]);
}

const sorted = [...found.keys()].sort().map((shape) => found.get(shape));
provider.endpoints = { ...Object.fromEntries(sorted), ...additions };
const used = new Set(Object.values(provider.endpoints).map(({ scope }) => scope));
provider.scopes = Object.fromEntries(Object.entries(provider.scopes).filter(([scope]) => used.has(scope)));

const text = await format(JSON.stringify(provider), { ...(await resolveConfig(target)), parser: 'json' });
writeFileSync(target, text);
const faults = faultsOfProviderFile(id, text);
console.log([`${id}: ${found.size} endpoints from ${all.length} operations`, ...faults].join('\n'));
process.exitCode = faults.length > 0 ? 1 : 0;
