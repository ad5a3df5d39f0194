import { spawnSync } from 'node:child_process';
import { globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { packageRoot } from '#bootstrap/paths';

/** Checks a small repository against the project's own rules. Each file imports a type from the files listed for it. */
function brokenRules(imports) {
  const root = mkdtempSync(path.join(tmpdir(), 'toolgate-layout-'));
  const write = (file, text) => {
    mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    writeFileSync(path.join(root, file), text);
  };
  try {
    write('tsconfig.json', '{}');
    for (const project of ['apps/cli', 'libs/policy', 'services/audit', 'services/executor'])
      write(`${project}/project.json`, '{"implicitDependencies": []}');
    for (const file of new Set([...Object.keys(imports), ...Object.values(imports).flat()])) {
      const lines = (imports[file] ?? []).map(
        (other, index) =>
          `import type { T as T${index} } from './${path.relative(path.dirname(file), other)}.js';`,
      );
      write(`${file}.ts`, `${lines.join('\n')}\nexport type T = 1;\n`);
    }
    const command = [path.join(packageRoot, 'node_modules/.bin/depcruise'), 'apps', 'libs', 'services'];
    const config = ['--config', path.join(packageRoot, '.dependency-cruiser.mjs')];
    const { stdout, status } = spawnSync(process.execPath, [...command, ...config], {
      cwd: root,
      encoding: 'utf8',
    });
    const rules = [...new Set([...stdout.matchAll(/error ([a-z-]+):/g)].map(([, rule]) => rule))];
    expect(status === 0).toBe(rules.length === 0);
    return rules;
  } finally {
    rmSync(root, { recursive: true });
  }
}

const executor = (file) => `services/executor/src/${file}`;

test.each([
  ['imports that point down', { [executor('pipeline/a')]: [executor('calls/b')] }, []],
  [
    'a circle of folders in which no file comes back to itself',
    { [executor('sessions/a')]: [executor('stored/b')], [executor('stored/c')]: [executor('sessions/d')] },
    ['no-circle-of-folders'],
  ],
  [
    'a circle of files',
    { [executor('calls/a')]: [executor('calls/b')], [executor('calls/b')]: [executor('calls/a')] },
    ['no-circle-of-files'],
  ],
  [
    'an import from a higher layer',
    { [executor('calls/a')]: [executor('pipeline/b')] },
    ['no-import-from-above'],
  ],
  [
    'a folder that has no layer',
    { [executor('newcomers/a')]: [executor('calls/b')] },
    ['folder-has-a-layer'],
  ],
  [
    'an import from another service',
    { [executor('calls/a')]: ['services/audit/src/chain/b'] },
    ['declared-projects-only'],
  ],
  [
    'a library that is not declared',
    { [executor('calls/a')]: ['libs/policy/src/b'] },
    ['declared-projects-only'],
  ],
])('the check of imports, given %s', (_what, imports, rules) => {
  expect(brokenRules(imports)).toEqual(rules);
});

test('source files have only the suffixes that CONTRIBUTING.md lists', () => {
  const allowed = [
    ...readFileSync(path.join(packageRoot, 'CONTRIBUTING.md'), 'utf8').matchAll(/^\| `\.([a-z]+)`/gm),
  ].map(([, suffix]) => suffix);
  const files = globSync('{apps,libs,services}/*/src/**/*.{ts,tsx}', { cwd: packageRoot });
  const hasOther = (file) =>
    path
      .basename(file)
      .split('.')
      .slice(1, -1)
      .some((suffix) => !allowed.includes(suffix));
  expect(files.length).toBeGreaterThan(0);
  expect(files.filter(hasOther)).toEqual([]);
});
